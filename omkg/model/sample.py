"""Verdicts on a random part of some alignments."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from omkg.model.alignment import Cell


@dataclass(frozen=True)
class Sample:
    name: str
    seed: int
    # Each drawn cell: right, wrong, or None if nobody has judged it.
    verdicts: Mapping[Cell, bool | None] = field(repr=False)
    # By test case, the true cells of source entities that were drawn with no regard to any system.
    true_cells: Mapping[str, frozenset[Cell]] = field(default_factory=dict, repr=False)
