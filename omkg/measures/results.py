"""One system's results on some test cases, whether they come from files or from a store."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from omkg.measures.aggregation import HEADLINE, Cubes, Repeats, bound_of, home_of, is_macro, is_unknown, total
from omkg.measures.families.efficiency import EFFICIENCY, USAGE
from omkg.model.alignment import EQUIVALENT, Cell
from omkg.model.measure import Measure
from omkg.model.ontology import ALL
from omkg.model.profile import Headline
from omkg.model.run import Run
from omkg.model.track import FAILURES, OK, UNREADABLE, Submission

# A matcher that crashes early has not been quick, or cheap.
_SPOILT_BY_FAILURE = {family.id for family in (*EFFICIENCY, *USAGE)}


@dataclass(frozen=True)
class Errors:
    """Where a system departs from one case's reference."""

    missed: Set[Cell]
    wrong: Set[Cell]

    @classmethod
    def of(cls, missed: Iterable[Cell], wrong: Iterable[Cell], compare_relations: bool) -> "Errors":
        """Where the profile ignores relations, two cells on the same entities are the same error."""
        return cls(
            set(missed), set(wrong) if compare_relations else {(*cell[:2], EQUIVALENT) for cell in wrong}
        )


class SystemResults(ABC):
    """Totals, bounds and failures mean the same here as in a view. `tests=None` stands for all its cases."""

    name: str
    kind: str = ALL

    @property
    @abstractmethod
    def headline(self) -> Headline:
        """How its campaign totals a quotient."""

    @property
    @abstractmethod
    def submissions(self) -> Sequence[Submission]:
        """How each of its runs ended."""

    @property
    @abstractmethod
    def runs(self) -> Sequence[Run]:
        """The same, with their scores."""

    @property
    @abstractmethod
    def cubes(self) -> Cubes:
        """Those of the whole campaign."""

    @property
    @abstractmethod
    def has_cells(self) -> bool:
        """Whether its errors can be seen. They cannot for published figures, or on a blind case."""

    @abstractmethod
    def errors(self, test: str) -> Errors:
        """Those of its first run on the case."""

    @abstractmethod
    def labels(self, test: str) -> Mapping[str, str]:
        """The labels of the entities in those errors."""

    @cached_property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(submission.test for submission in self.submissions))

    @cached_property
    def repeats(self) -> list[int]:
        return sorted({submission.repeat for submission in self.submissions})

    @cached_property
    def unreadable(self) -> list[str]:
        """The case of each run whose file could not be read."""
        return [each.test for each in self.submissions if each.status == UNREADABLE]

    @cached_property
    def absent(self) -> list[str]:
        """The case of each run that is missing or failed, and counts as an empty alignment."""
        return [each.test for each in self.submissions if each.status not in (OK, UNREADABLE)]

    @cached_property
    def _runs(self) -> Mapping[tuple[str, int], Run]:
        return {run.submission.key[1:]: run for run in self.runs}

    def observations(self, measure: Measure, tests: Sequence[str] | None = None) -> Repeats:
        cube, cases = home_of(measure, self.cubes), self.tests if tests is None else tests
        runs = ([self._runs.get((test, repeat)) for test in cases] for repeat in self.repeats)
        return [[run.scores(cube, self.kind) if run else None for run in repeat] for repeat in runs]

    def total(
        self, measure: Measure, tests: Sequence[str] | None = None, aggregate: str = HEADLINE
    ) -> float | None:
        if self.undecided(measure, tests):
            return None
        return total(
            measure, self.observations(measure, tests), macro=is_macro(measure, aggregate, self.headline)
        )

    def undecided(self, measure: Measure, tests: Sequence[str] | None = None) -> list[str]:
        """The case of each run in which the measure is unknown."""
        cases = [run.submission.test for run in self.runs if measure.unknown_if and is_unknown(measure, run)]
        return [test for test in cases if tests is None or test in tests]

    def bound(self, measure: Measure, tests: Sequence[str] | None = None) -> str | None:
        return bound_of(measure, self.observations(measure, tests))

    def score(self, measure: Measure, tests: Sequence[str]) -> float:
        """The total of a system that has no shortfall."""
        return float(self.total(measure, tests) or 0)

    def measured(self, measure: Measure, tests: Sequence[str] | None = None) -> list[str]:
        """The cases on which it has a value."""
        cases = self.tests if tests is None else tests
        repeats = self.observations(measure, cases)
        return [test for index, test in enumerate(cases) if any(repeat[index] for repeat in repeats)]

    def shortfall(self, measure: Measure, tests: Collection[str]) -> str | None:
        """Why its total over these cases cannot be set against another system's, if it cannot."""
        cases, wanted = list(tests), set(tests)
        if unread := wanted.intersection(self.unreadable):
            return f"it has an unreadable result for {min(unread)}"
        if undecided := self.undecided(measure):
            why = "unreported" if measure.id in _SPOILT_BY_FAILURE else "undecided"
            return f"its {measure.id} is {why} for {min(undecided)}"
        if not (measured := self.measured(measure, cases)):
            return f"it has no {measure.id}"
        if self.bound(measure, cases):
            return f"its {measure.id} is only a bound"
        if lacking := wanted.difference(measured):
            return f"it has no {measure.id} for {min(lacking)}"
        failed = any(each.status in FAILURES and each.test in wanted for each in self.submissions)
        return (
            f"its {measure.id} is of a run that failed"
            if failed and measure.id in _SPOILT_BY_FAILURE
            else None
        )
