"""From a comparison to the observations of the chosen families."""

import re
from collections.abc import Iterable, Iterator, Mapping

from omkg.measures.catalogue import MEASURES
from omkg.measures.comparison import Comparison
from omkg.measures.direction import sample
from omkg.measures.families.compliance import COMPLIANCE, SIZE_ALONE
from omkg.measures.family import Family
from omkg.model.alignment import Cell, is_expression
from omkg.model.measure import Scores
from omkg.model.ontology import ALL, Ontology
from omkg.model.run import Observation

_IN_EXPRESSION = re.compile(r'rdf:(?:about|resource)="([^"]+)"')
# This family counts an ontology's entities and those that the cells have, so its 0 is the finding.
_MEASURE_OF_FIT = "coverage"
# How many entities are looked for in the text of the axioms.
_SEARCHED = 20


def observe(
    comparison: Comparison, families: Iterable[Family], *, by_kind: bool = False, missing: bool = False
) -> Iterator[Observation]:
    """A family that the task cannot support gives nothing. `missing` marks a stand-in empty alignment."""
    task = comparison.task
    slices = {ALL: comparison} | (_kinds(comparison) if by_kind else {})
    unfit: dict[str, list[str]] = {}
    for asked in families:
        family = SIZE_ALONE if asked is COMPLIANCE and not task.has("reference") else asked
        if not all(map(task.has, family.needs)) or (missing and not family.counts_missing):
            continue
        rests_on_fit = "ontologies" in family.needs and family.id != _MEASURE_OF_FIT
        if rests_on_fit and (cause := misfit(comparison, "reference" in family.needs)):
            unfit.setdefault(cause, []).append(family.id)
            continue
        for kind, part in slices.items():
            if (kind == ALL or family.by_kind) and (scores := family.score(part)):
                yield Observation(family.id, family.measures, scores, kind)
    for cause, ids in unfit.items():
        comparison.note(f"{cause}, so there is no value for {', '.join(ids)}")


def misfit(comparison: Comparison, with_reference: bool = False) -> str:
    """Which ontology holds none of the cells' entities, if one does not. It then says nothing about them.

    With the reference's cells too, an alignment of foreign IRIs keeps the low score that it has earned.
    """
    task = comparison.task
    cells = [*sample(comparison.proposed), *(sample(task.expected) if with_reference else ())]
    if task.source is None or task.target is None:
        return ""
    sources, targets = _entities(cells, 0), _entities(cells, 1)
    sides = (("source", task.source, sources), ("target", task.target, targets))
    for side, ontology, entities in sides:
        # A profile may keep a backwards file as it is written.
        if not _holds_any(ontology, entities) and not (
            _holds_any(task.source, targets) and _holds_any(task.target, sources)
        ):
            return f"no cell's {side} is in the {side} ontology {ontology.name}"
    return ""


def _entities(cells: Iterable[Cell], index: int) -> list[str]:
    sides = (cell[index] for cell in cells)
    return [
        iri for side in sides for iri in (_IN_EXPRESSION.findall(side) if is_expression(side) else [side])
    ]


def _holds_any(ontology: Ontology, entities: list[str]) -> bool:
    """True too if there are none to hold. An entity need not be declared to stand in an axiom."""
    if not entities or any(map(ontology.kinds.__contains__, entities)):
        return True
    return any(f"<{entity}>".encode() in ontology.ntriples for entity in entities[:_SEARCHED])


def _kinds(comparison: Comparison) -> dict[str, Comparison]:
    task = comparison.task
    if not (task.load_source or task.load_target):
        return {}
    parts = comparison.by_kind().items()
    return {
        kind: part for kind, part in parts if part.found or part.expected or task.profile.score_empty_kinds
    }


def recorded(values: Mapping[str, float]) -> Iterator[Observation]:
    """Observations of what was measured while the matcher ran."""
    for measure_id, value in values.items():
        yield Observation(measure_id, (MEASURES[measure_id],), Scores({measure_id: value}))
