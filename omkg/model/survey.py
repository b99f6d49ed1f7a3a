"""Experts' preferences among criteria, as the best-worst method asks for them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from omkg.model import limits
from omkg.model.errors import LimitError, OmkgError
from omkg.model.names import check_name

# 1 means equally important and 9 extremely more important.
SCALE = range(1, 10)
# The fewest experts whose weights may be public. Of two, each could work out the other's answer.
ANONYMOUS_GROUP = 3


@dataclass(frozen=True)
class Answer:
    """One expert's two comparisons of each criterion, in the order of the survey's criteria."""

    expert: str
    best_to_other: tuple[int, ...]
    other_to_worst: tuple[int, ...]
    # Relative to the other experts: 2 counts twice as much as 1.
    importance: float = 1.0
    # False where the answer's place in a file stands in for a name.
    named: bool = field(default=True, compare=False)
    # The criteria that the expert chose as the most and the least important, if known. Ties hide that in the numbers.
    best: str | None = None
    worst: str | None = None

    def __post_init__(self) -> None:
        for value in (*self.best_to_other, *self.other_to_worst):
            if value not in SCALE:
                raise OmkgError(f"{self.expert}: {value!r} is not a whole number from 1 to 9")
        if not 0 < self.importance < math.inf:
            raise OmkgError(f"{self.expert}: importance must be a number above 0, not {self.importance}")


@dataclass(frozen=True)
class Survey:
    name: str
    criteria: tuple[str, ...]
    answers: tuple[Answer, ...] = ()
    description: str = ""

    def __post_init__(self) -> None:
        check_name("survey", self.name)
        check_criteria(self.criteria)
        if len(self.answers) > limits.EXPERTS:
            raise LimitError(f"a survey may have {limits.EXPERTS:,} answers, not {len(self.answers):,}")
        for answer in self.answers:
            if not len(answer.best_to_other) == len(answer.other_to_worst) == len(self.criteria):
                raise OmkgError(f"{answer.expert} must compare each of {', '.join(self.criteria)} twice")
        for expert, count in Counter(answer.expert for answer in self.answers).items():
            if count > 1:
                raise OmkgError(f"{expert} answers the survey {self.name} more than once")

    def with_importance(self, importance: Mapping[str, float]) -> "Survey":
        """The same survey, in which the named experts count this much."""
        answers = (
            replace(each, importance=importance.get(each.expert, each.importance)) for each in self.answers
        )
        return replace(self, answers=tuple(answers))


def check_criteria(criteria: Sequence[str]) -> None:
    if not 2 <= len(criteria) <= limits.CRITERIA:
        raise OmkgError(f"a survey compares 2 to {limits.CRITERIA} criteria, not {len(criteria):,}")
    for criterion, count in Counter(name.strip().casefold() for name in criteria).items():
        check_name("criterion", criterion)
        if count > 1:
            raise OmkgError(f"the criterion {criterion!r} is named twice")


# By criterion: how much more the best matters than it, and how much more it matters than the worst.
Comparisons = Mapping[str, tuple[int, int]]


def single_answer(
    comparisons: Comparisons, name: str = "you", expert: str = "you", importance: float = 1.0
) -> Survey:
    best, worst = (tuple(pair[half] for pair in comparisons.values()) for half in (0, 1))
    return Survey(name, tuple(comparisons), (Answer(expert, best, worst, importance),))
