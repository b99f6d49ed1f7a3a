"""One system's scored attempt at one test case."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from omkg.model.alignment import Cell
from omkg.model.measure import Measure, Scores
from omkg.model.ontology import ALL
from omkg.model.track import Submission

VERDICTS = ("right", "wrong", "missed", "ignored")


@dataclass(frozen=True)
class Observation:
    """The values of one cube's measures, for one kind of entity."""

    cube: str
    measures: tuple[Measure, ...]
    scores: Scores
    kind: str = ALL


@dataclass(frozen=True)
class Run:
    submission: Submission
    observations: tuple[Observation, ...] = ()
    # Cells by verdict. Without a reference all are ignored; missed ones are the reference's own.
    verdicts: Mapping[str, Mapping[Cell, float]] = field(default_factory=dict, repr=False)
    notices: tuple[str, ...] = ()
    error: str = ""
