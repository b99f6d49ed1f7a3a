"""From a comparison to the observations of the chosen families."""

from collections.abc import Iterable, Iterator, Mapping

from omkg.measures.catalogue import MEASURES
from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import COMPLIANCE, SIZE_ALONE
from omkg.measures.family import Family
from omkg.model.measure import Scores
from omkg.model.ontology import ALL
from omkg.model.run import Observation


def observe(
    comparison: Comparison, families: Iterable[Family], *, by_kind: bool = False, missing: bool = False
) -> Iterator[Observation]:
    """A family that the task cannot support gives nothing. `missing` marks a stand-in empty alignment."""
    task = comparison.task
    slices = {ALL: comparison} | (_kinds(comparison) if by_kind else {})
    for asked in families:
        family = SIZE_ALONE if asked is COMPLIANCE and not task.has("reference") else asked
        if not all(map(task.has, family.needs)) or (missing and not family.counts_missing):
            continue
        for kind, part in slices.items():
            if (kind == ALL or family.by_kind) and (scores := family.score(part)):
                yield Observation(family.id, family.measures, scores, kind)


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
