"""The simulated user of the OAEI's interactive track: what it knows, and what it was asked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from omkg.model.alignment import Cell


@dataclass(frozen=True)
class OracleKnowledge:
    """A case's reference as the oracle uses it. It is only ever in the memory of omkg's own processes."""

    error_rate: float
    right: frozenset[Cell] = field(repr=False)
    # The pairs that the reference marks `?`.
    unknown: frozenset[tuple[str, str]] = field(default=frozenset(), repr=False)
    compare_relations: bool = True


class OracleAnswer(NamedTuple):
    cell: Cell
    said: bool
    # What the reference says.
    truth: bool


@dataclass(frozen=True)
class Dialogue:
    """One run's use of the oracle, with each distinct cell in the order of asking."""

    error_rate: float
    requests: int
    answers: tuple[OracleAnswer, ...] = field(repr=False)
