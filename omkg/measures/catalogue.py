"""Every built-in measure. The command line, the docs and the vocabulary all derive from this."""

from collections.abc import Iterable

from omkg.measures.families.assistance import GAIN, WITH_INPUT
from omkg.measures.families.coherence import LOGICAL
from omkg.measures.families.compliance import COMPLIANCE, f_family
from omkg.measures.families.consensus import PEERS
from omkg.measures.families.curves import BEST_THRESHOLD, CURVE
from omkg.measures.families.efficiency import EFFICIENCY
from omkg.measures.families.hits import HITS, hits_family
from omkg.measures.families.interoperability import INTEROPERABILITY
from omkg.measures.families.multiplicity import MULTIPLICITY
from omkg.measures.families.relaxed import RELAXED
from omkg.measures.families.reported import REPORTED
from omkg.measures.families.residual import RESIDUAL
from omkg.measures.families.sampling import SAMPLED
from omkg.measures.families.semantic import SEMANTIC
from omkg.measures.families.uncertain import UNCERTAIN
from omkg.measures.families.weighted import WEIGHTED
from omkg.measures.family import Family
from omkg.model.errors import unknown
from omkg.model.measure import Measure

FAMILIES = (
    COMPLIANCE,
    WEIGHTED,
    RESIDUAL,
    *LOGICAL,
    *SEMANTIC,
    RELAXED,
    BEST_THRESHOLD,
    CURVE,
    *UNCERTAIN,
    *HITS,
    *MULTIPLICITY,
    *PEERS,
    *SAMPLED,
    WITH_INPUT,
    GAIN,
    *EFFICIENCY,
    INTEROPERABILITY,
    *REPORTED,
)
MEASURES = {measure.id: measure for family in FAMILIES for measure in family.measures}
ALWAYS = ("size", "tp", "fp", "fn", "precision", "recall", "f1")

_FAMILY_OF = {measure.id: family for family in reversed(FAMILIES) for measure in family.measures}


def lookup(name: str) -> Measure | None:
    """The built-in measure that a user means, whatever the letter case."""
    spelt = name.strip().lower().replace("-", "_").replace(" ", "_").replace("+", "_plus")
    if spelt in MEASURES:
        return MEASURES[spelt]
    family = f_family(spelt) or hits_family(spelt)
    return MEASURES.get(family.id, family.measures[0]) if family else None


def family_of(measure: Measure) -> Family:
    family = _FAMILY_OF.get(measure.id) or f_family(measure.id) or hits_family(measure.id)
    if family is None:
        raise unknown("measure", measure.id, MEASURES)
    return family


def resolve(names: Iterable[str]) -> tuple[Measure, ...]:
    """The named measures in order, each once and followed by those that must be shown with it."""
    measures: dict[str, Measure] = {}
    for name in names:
        measure = lookup(name)
        if measure is None:
            raise unknown("measure", name, MEASURES)
        measures |= {measure.id: measure} | {other: MEASURES[other] for other in measure.shown_with}
    return tuple(measures.values())


def families_of(measures: Iterable[Measure]) -> tuple[Family, ...]:
    return tuple({family.id: family for family in map(family_of, measures)}.values())
