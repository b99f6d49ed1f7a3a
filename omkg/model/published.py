"""Results that someone else measured."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from omkg.model.measure import Bound, Measure
from omkg.model.track import SystemFacts

# The steps of an ordinal rating. Only their order means anything.
RATINGS = {"very poor": 1, "poor": 2, "satisfactory": 3, "good": 4, "very good": 5, "excellent": 6}


@dataclass(frozen=True)
class Figure:
    system: str
    # Empty for a figure that stands for the whole track.
    test: str
    measure: Measure
    value: float
    bound: Bound | None = None
    repeat: int = 1


@dataclass(frozen=True)
class ResultTable:
    figures: tuple[Figure, ...]
    # By measure id, from a row that is headed "Weight".
    weights: Mapping[str, float] = field(default_factory=dict)
    # By the system's name.
    systems: Mapping[str, SystemFacts] = field(default_factory=dict)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple({figure.measure.id: figure.measure for figure in self.figures}.values())
