"""One system's scored attempt at one test case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from omkg.model.alignment import Alignment, Cell
from omkg.model.measure import Measure, Scores
from omkg.model.ontology import ALL
from omkg.model.repair import Repair
from omkg.model.track import Submission

VERDICTS = ("right", "wrong", "missed", "ignored")
ERROR_VERDICTS = ("wrong", "missed")

WRONG_RELATION, TOO_GENERAL, TOO_SPECIFIC, SIBLING = (
    "wrong_relation",
    "too_general",
    "too_specific",
    "sibling",
)
UNDETERMINED, OTHER_PARTNER, UNMATCHED = "undetermined", "other_partner", "no_match"
# In order of precedence: an error is of the first kind that fits, seen from its source or from its target.
ERROR_KINDS = (WRONG_RELATION, TOO_GENERAL, TOO_SPECIFIC, SIBLING, UNDETERMINED, OTHER_PARTNER, UNMATCHED)


class Mistake(NamedTuple):
    """Why a cell is wrong or missed."""

    kind: str
    # For a wrong cell, the one that was expected. For a missed cell, the one that was submitted.
    counterpart: Cell | None = None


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
    # The cubes that were asked for, whether or not they applied.
    cubes: tuple[str, ...] = ()
    # The conflicts behind its coherence, where that was measured.
    repair: Repair | None = None
    # For each wrong and missed cell, where the errors were sorted.
    mistakes: Mapping[Cell, Mistake] | None = field(default=None, repr=False)

    def scores(self, cube: str | None, kind: str = ALL) -> Scores | None:
        """Its values in one cube, for one kind of entity."""
        return next(
            (seen.scores for seen in self.observations if (seen.cube, seen.kind) == (cube, kind)), None
        )


@dataclass(frozen=True)
class OntologyFacts:
    iri: str
    entities: int
    imports: Mapping[str, Path]


@dataclass(frozen=True)
class CaseFacts:
    """What scoring learnt about a test case that the graph records."""

    reference: Alignment | None = None
    ontologies: Mapping[str, OntologyFacts] = field(default_factory=dict)
    # One label for each labelled entity that some cell names.
    labels: Mapping[str, str] = field(default_factory=dict, repr=False)
