"""A campaign's scores on some criteria, for the systems that have them exactly and completely."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from omkg.formats.tabular.spellings import meanings, measure_id, split_unit
from omkg.graph.campaigns.observations import KIND_IRIS
from omkg.graph.interpretations.rankings import Evidence, campaign_systems
from omkg.graph.sparql.reader import Reader
from omkg.measures.catalogue import lookup
from omkg.measures.families.efficiency import EFFICIENCY
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure, Ratio
from omkg.model.ontology import ALL
from omkg.model.rows import BOUND_SUFFIX, Row
from omkg.model.table import Table
from omkg.views.cube.answer import answer
from omkg.views.cube.dimensions import DIMENSIONS, find_dimension
from omkg.views.cube.plan import plan_view
from omkg.views.cube.summary import CampaignSummary, Cube
from omkg.views.cube.view import View

# A matcher that crashes early has not been quick.
_SPOILT_BY_FAILURE = {family.id for family in EFFICIENCY}


@dataclass(frozen=True)
class CriterionScores:
    # Exact values by system and measure id.
    scores: Mapping[str, Mapping[str, float]]
    # Why each of the other systems cannot be ranked.
    left_out: Mapping[str, str]
    # Ranked systems for which a missing or failed run counts as an empty alignment.
    with_gaps: tuple[str, ...]
    evidence: Evidence


def holds(cube: Cube, measure: Measure) -> bool:
    """Whether the cube has the measure, or the counts that it follows from."""
    ratio = measure.aggregate
    return measure.id in cube.properties or (
        isinstance(ratio, Ratio) and {*ratio.parts} <= cube.properties.keys()
    )


def measure_for(summary: CampaignSummary, criterion: str) -> Measure | None:
    """The campaign's measure that a criterion's name stands for."""
    name = split_unit(criterion)[0]
    for spelt in (measure_id(criterion), *meanings(criterion), measure_id(name), *meanings(name)):
        measure = summary.measures.get(spelt) or lookup(spelt)
        if measure and any(holds(cube, measure) for cube in summary.cubes):
            return measure
    return None


def criterion_scores(
    reader: Reader, summary: CampaignSummary, view: View, needed: Sequence[Measure]
) -> CriterionScores:
    """`view` says which results count and how they are averaged."""
    ids = tuple(measure.id for measure in needed)
    extras = [
        name for name in ("precision", "recall", "f1") if name not in ids and measure_for(summary, name)
    ]
    selections = tuple(condition for condition in view.where if find_dimension(condition.name))
    by_case = View(view.campaigns, ("system", "test"), (*ids, *extras), selections)
    plan = plan_view(reader, replace(by_case, measures=ids))
    if DIMENSIONS["kind"] in plan.keys:
        raise OmkgError("a ranking is of one kind of entity at a time")
    rows = {row["system"]: row for row in answer(reader, replace(view, measures=by_case.measures))}
    cases = answer(reader, by_case)
    gaps = _gaps(cases, by_case.measures)
    everyone = rows if view.where else campaign_systems(reader, summary.campaign.iri)
    faults = {name: "; ".join(_faults(rows.get(name, {}), ids, gaps.get(name, {}))) for name in everyone}
    scores = {
        name: {key: row[key] for key in by_case.measures if not any(_faults(row, [key], gaps.get(name, {})))}
        for name, row in sorted(rows.items())
        if not faults[name]
    }
    left_out = {name: fault for name, fault in faults.items() if fault}
    kind = next((c.values[0] for by, c in plan.selections if by is DIMENSIONS["kind"]), ALL)
    evidence = Evidence(
        summary.campaign.iri,
        [cube.dataset for branch in plan.branches for _, cube in branch.cubes],
        {(row["system"], row["test"]) for row in cases},
        {KIND_IRIS[kind]},
        left_out,
    )
    with_gaps = tuple(name for name in scores if rows[name].get("missing") or rows[name].get("failed"))
    return CriterionScores(scores, left_out, with_gaps, evidence)


def _gaps(cases: Table, ids: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each system and measure, a test on which others have a value and it has none."""
    gaps: dict[str, dict[str, str]] = {}
    for name in ids:
        covered: dict[str, set[str]] = {}
        for row in cases:
            if row[name] is not None:
                covered.setdefault(row["system"], set()).add(row["test"])
        everywhere = set[str]().union(*covered.values())
        for system, tests in covered.items():
            if lacking := everywhere - tests:
                gaps.setdefault(system, {})[name] = min(lacking)
    return gaps


def _faults(row: Row, ids: Sequence[str], gaps: Mapping[str, str]) -> Iterator[str]:
    if row.get("unreadable"):
        yield "some of its results could not be read"
        return
    if lacking := [name for name in ids if row.get(name) is None]:
        yield f"it has no {', '.join(lacking)}"
    for name in ids:
        if row.get(name + BOUND_SUFFIX):
            yield f"its {name} is only a bound"
        elif name in gaps:
            yield f"it has no {name} for {gaps[name]}"
        elif row.get("failed") and name in _SPOILT_BY_FAILURE and name not in lacking:
            yield f"its {name} is of a run that failed"
