"""The ranking task of Bio-ML and DISO: for each source entity, candidate targets in order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from omkg.model.alignment import EQUIVALENT, NO_MATCH, Alignment, Correspondence
from omkg.model.profile import TieRule

# DISO's candidate that means "no match". Unlike NO_MATCH, it is ranked like any other.
NIL = "https://oaei.ontologymatching.org/2026/diso/NIL"
_PLACES = 12


class Question(NamedTuple):
    """What a file does not state is empty."""

    source: str
    answer: str = ""
    id: str = ""
    # In the file's order, which is the ranking unless they have scores.
    candidates: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    # The system's yes or no for each candidate. With None, it proposes the one that it ranks first.
    decisions: tuple[bool | None, ...] = ()

    @property
    def has_no_match(self) -> bool:
        return self.answer in (NO_MATCH, NIL)

    def order(self, tie_rule: TieRule) -> list[int]:
        """The positions of the candidates, the best first."""
        positions = range(len(self.candidates))
        if not self.scores:
            return list(positions)
        if tie_rule == "file-order":
            return sorted(positions, key=self.scores.__getitem__, reverse=True)
        return sorted(positions, key=lambda at: (-round(self.scores[at], _PLACES), self.candidates[at]))

    def rank(self, tie_rule: TieRule) -> int | None:
        """Of the answer, from 1."""
        ranked = list(dict.fromkeys(map(self.candidates.__getitem__, self.order(tie_rule))))
        return ranked.index(self.answer) + 1 if self.answer in ranked else None

    def proposed(self, tie_rule: TieRule) -> Iterator[Correspondence]:
        for place, at in enumerate(self.order(tie_rule)[: None if self.decisions else 1]):
            said = self.decisions[at] if self.decisions else None
            if (place == 0 if said is None else said) and self.candidates[at] != NIL:
                confidence = self.scores[at] if self.scores else 1.0
                yield Correspondence(self.source, self.candidates[at], EQUIVALENT, confidence)


@dataclass(frozen=True)
class Candidates(Alignment):
    """A file of questions. Its cells are their answers or, where it has none, the candidates that it proposes."""

    questions: tuple[Question, ...] = field(default=(), repr=False)

    @property
    def has_answers(self) -> bool:
        return any(question.answer for question in self.questions)

    def answers(self) -> Alignment:
        return Alignment.of(each[:2] for each in self.questions if each.source and not each.has_no_match)

    def proposed(self, tie_rule: TieRule = "file-order") -> Alignment:
        return Alignment.of(
            cell for question in self.questions if question.source for cell in question.proposed(tie_rule)
        )


@dataclass(frozen=True)
class Rankings(Alignment):
    """A submission to the ranking task, with a question for each that was asked. Its cells are what it proposes."""

    questions: tuple[Question, ...] = field(default=(), repr=False)
