"""Bio-ML's ranking task: for each source entity, candidate targets in order."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from omkg.model.alignment import Alignment


class Question(NamedTuple):
    source: str
    answer: str
    # The best first.
    ranked: tuple[str, ...]


@dataclass(frozen=True)
class Candidates(Alignment):
    """As a reference its cells are the answers. As a submission they are `chosen`."""

    questions: tuple[Question, ...] = field(default=(), repr=False)
    chosen: Alignment = field(default_factory=Alignment, repr=False)

    def submitted(self) -> "Candidates":
        return replace(self, cells=self.chosen.cells)
