"""A view checked against what its campaigns hold, so that nothing is mixed by accident."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from omkg.graph.sparql.text import Source
from omkg.graph.tools.systems import tool_names
from omkg.measures.catalogue import MEASURES, lookup
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure, Ratio
from omkg.model.ontology import ALL, KINDS
from omkg.views.cube.dimensions import DIMENSIONS, Dimension, dimension, find_dimension
from omkg.views.cube.summary import CampaignSummary, Cube, read_summary
from omkg.views.cube.view import Condition, View

_MANY_TESTS, _MANY_OBSERVATIONS = 50, 5000
_COUNTS = """SELECT ?observations ?cases {
    { SELECT (COUNT(*) AS ?observations) { SELECT ?o { GRAPH ?g { ?o qb:dataSet $cube } } LIMIT %d } }
    { SELECT (COUNT(*) AS ?cases) { GRAPH ?c { ?c omkg:testCase ?test } } }
}"""


@dataclass(frozen=True)
class Branch:
    """Data sets of one shape, which one graph pattern reads."""

    measures: tuple[Measure, ...]
    cubes: tuple[tuple[CampaignSummary, Cube], ...]
    # Whether they are large, and a large share of all the observations that have these measures.
    scan: bool = False

    @property
    def properties(self) -> Mapping[str, str]:
        return self.cubes[0][1].properties


@dataclass(frozen=True)
class QueryPlan:
    view: View
    summaries: tuple[CampaignSummary, ...]
    keys: tuple[Dimension, ...]
    measures: tuple[Measure, ...]
    selections: tuple[tuple[Dimension, Condition], ...]
    # Conditions on the aggregated measures.
    thresholds: tuple[Condition, ...]
    branches: tuple[Branch, ...]

    @property
    def statuses(self) -> frozenset[str]:
        return frozenset[str]().union(*(summary.statuses for summary in self.summaries))

    @property
    def repeated(self) -> bool:
        return any(summary.repeated for summary in self.summaries)

    def is_bounded(self, measure: Measure) -> bool:
        return any(
            cube.properties.get(measure.id) in summary.bounded
            for summary in self.summaries
            for cube in summary.cubes
        )


def plan_view(source: Source, view: View) -> QueryPlan:
    if not view.campaigns:
        raise OmkgError("name at least one campaign")
    summaries = tuple(read_summary(source, name) for name in view.campaigns)
    stored = {key: measure for summary in summaries for key, measure in summary.measures.items()}
    selections = tuple(_selections(source, view.where))
    thresholds = tuple(
        replace(condition, name=_measure(condition.name, stored).id)
        for condition in view.where
        if not find_dimension(condition.name)
    )
    named = (
        view.measures or [name for summary in summaries for name in summary.campaign.measures] or list(stored)
    )
    measures = _measures([*named, *(condition.name for condition in thresholds)], stored)
    keys = _keys(view, summaries, selections)
    if clash := {key.column for key in keys} & {measure.id for measure in measures}:
        raise OmkgError(f"{min(clash)} is both a dimension and a measure here; leave one out")
    kinds = [condition for by, condition in selections if by.column == "kind"]
    by_kind = {False, True} if DIMENSIONS["kind"] in keys else {any(c.values != (ALL,) for c in kinds)}
    branches = _branches(summaries, measures, by_kind)
    if not any(by.selective and condition.operator == "=" for by, condition in selections):
        branches = tuple(replace(branch, scan=_is_most_of_the_store(source, branch)) for branch in branches)
    _check_held(view, measures, _branches(summaries, measures, {False}), stored)
    return QueryPlan(view, summaries, keys, measures, selections, thresholds, branches)


def _selections(source: Source, where: Sequence[Condition]) -> Iterator[tuple[Dimension, Condition]]:
    for condition in where:
        by = find_dimension(condition.name)
        if by is DIMENSIONS["tool"]:
            spellings = tool_names(source)
            condition = replace(
                condition, values=tuple(spellings.get(v.casefold(), v) for v in condition.values)
            )
        if by is DIMENSIONS["kind"] and (strange := set(condition.values) - {ALL, *KINDS}):
            raise unknown("kind", min(strange), (ALL, *KINDS))
        if by:
            yield by, condition


def _measure(name: str, stored: Mapping[str, Measure]) -> Measure:
    measure = stored.get(name) or lookup(name)
    if measure is None:
        raise unknown("measure", name, {*stored, *MEASURES})
    return measure


def _measures(named: Sequence[str], stored: Mapping[str, Measure]) -> tuple[Measure, ...]:
    measures: dict[str, Measure] = {}
    for name in named:
        measure = _measure(name, stored)
        measures |= {measure.id: measure} | {
            other: stored[other] for other in measure.shown_with if other in stored
        }
    return tuple(measures.values())


def _keys(
    view: View, summaries: Sequence[CampaignSummary], selections: Sequence[tuple[Dimension, Condition]]
) -> tuple[Dimension, ...]:
    """The dimensions asked for, and any without which a row would mix what must stay apart."""
    keys = [dimension(name) for name in view.by]
    if any(by.column == "kind" and (c.operator != "=" or len(c.values) > 1) for by, c in selections):
        keys.append(DIMENSIONS["kind"])
    if len(summaries) > 1 and not view.pool:
        keys.append(DIMENSIONS["campaign"])
    if len({summary.metadata["origin"] for summary in summaries}) > 1 and not view.pool:
        keys.append(DIMENSIONS["origin"])
    if view.pool and len({summary.campaign.profile or summary.campaign.iri for summary in summaries}) > 1:
        raise OmkgError("only campaigns that were scored under the same profile can be pooled")
    if {"system", "test"} <= {key.column for key in keys} and any(summary.statuses for summary in summaries):
        keys.append(DIMENSIONS["status"])
    return tuple(dict.fromkeys(keys))


def _branches(
    summaries: Sequence[CampaignSummary], measures: Sequence[Measure], by_kind: set[bool]
) -> tuple[Branch, ...]:
    shapes: dict[object, Branch] = {}
    for summary in summaries:
        for split in sorted(by_kind):
            cubes = [cube for cube in summary.cubes if cube.by_kind == split]
            homes = [(measure, _home(measure, cubes)) for measure in measures]
            for cube in cubes:
                if own := tuple(measure for measure, home in homes if home is cube):
                    shape = (tuple(cube.properties), tuple(measure.id for measure in own))
                    earlier = shapes[shape].cubes if shape in shapes else ()
                    shapes[shape] = Branch(own, (*earlier, (summary, cube)))
    return tuple(shapes.values())


def _is_most_of_the_store(source: Source, branch: Branch) -> bool:
    """Going by numbers of test cases, which are much quicker to count than observations."""
    own = sum(summary.cases for summary, _ in branch.cubes)
    if own < _MANY_TESTS:
        return False
    counted = source.select(_COUNTS % _MANY_OBSERVATIONS, cube=branch.cubes[0][1].dataset)[0]
    return counted["observations"] == _MANY_OBSERVATIONS and counted["cases"] < 4 * own


def _home(measure: Measure, cubes: Sequence[Cube]) -> Cube | None:
    """The cube to read a measure from. A ratio needs only its parts, so F2 can be had from the counts."""
    parts = set(measure.aggregate.parts) if isinstance(measure.aggregate, Ratio) else None
    able = [
        cube for cube in cubes if measure.id in cube.properties or (parts and parts <= cube.properties.keys())
    ]
    return max(able, key=lambda cube: len(cube.properties), default=None)


def _check_held(
    view: View, measures: Sequence[Measure], branches: Sequence[Branch], stored: Mapping[str, Measure]
) -> None:
    summary = {measure.id for branch in branches for measure in branch.measures}
    absent = [measure.id for measure in measures if measure.id not in summary]
    if view.measures and absent:
        raise OmkgError(
            f"{' and '.join(view.campaigns)} has no values of {', '.join(absent)}. It has {', '.join(stored)}; "
            "`omkg measure` and `omkg import table` add others."
        )
