"""A view checked against what its campaigns hold, so that nothing is mixed by accident."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from omkg.graph.campaigns.observations import KIND_IRIS
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri
from omkg.measures.aggregation import HEADLINE, home_of, is_macro
from omkg.measures.catalogue import find_measure, resolve
from omkg.model import limits
from omkg.model.errors import NotFoundError, OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.ontology import ALL, KINDS
from omkg.model.rows import conditions_among
from omkg.model.units import seconds, size_in_bytes
from omkg.views.cube.conditions import Condition
from omkg.views.cube.dimensions import DIMENSIONS, Dimension, Factors, dimension, find_dimension
from omkg.views.cube.selections import selections_of
from omkg.views.cube.summary import CampaignSummary, Cube, factors_in, read_summary
from omkg.views.cube.view import View

_MANY_TESTS, _MANY_OBSERVATIONS = 50, 5000
_COUNTS = """SELECT ?observations ?cases {
    { SELECT (COUNT(*) AS ?observations) { SELECT ?o { GRAPH ?g { ?o qb:dataSet $cube } } LIMIT %d } }
    { SELECT (COUNT(*) AS ?cases) { GRAPH ?c { ?c omkg:testCase ?test } } }
}"""
_KINDS = "SELECT DISTINCT ?kind { VALUES ?cube { $cubes } GRAPH ?g { ?o qb:dataSet ?cube ; omkg:entityKind ?kind } }"
_REPEATS = """SELECT ?campaign ?system (MAX(?repeat) AS ?repeats) {
    VALUES ?campaign { $campaigns }
    GRAPH ?run { ?run omkg:belongsTo ?campaign ; omkg:system ?system ; omkg:repeat ?repeat }
} GROUP BY ?campaign ?system ORDER BY ?campaign ?system"""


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

    def aggregate_of(self, measure: Measure, aggregate: str) -> str:
        """With its campaigns' own average in place of the headline."""
        if aggregate != HEADLINE:
            return aggregate
        return "mean" if is_macro(measure, aggregate, self.cubes[0][0].campaign.headline) else "micro"

    @property
    def borrowed(self) -> Mapping[str, str]:
        return self.cubes[0][1].borrowed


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
    # The kinds of entity for which a run that gave no alignment is counted.
    kinds: tuple[str, ...] = (ALL,)
    # A campaign, a system, a repeat, and a round that it stands in. Every system is in every round.
    rounds: tuple[tuple[Iri, Iri, int, int], ...] = ()

    @property
    def statuses(self) -> frozenset[str]:
        return frozenset[str]().union(*(summary.statuses for summary in self.summaries))

    @property
    def repeated(self) -> bool:
        return any(summary.repeated for summary in self.summaries)

    @property
    def conditions(self) -> list[str]:
        """The keys on which rows must agree to compete."""
        return conditions_among([key.column for key in self.keys], self.factors)

    @cached_property
    def factors(self) -> Factors:
        return factors_in(self.summaries)

    def aggregate_of(self, measure: Measure) -> str:
        """Cases with an unknown value are counted, whatever is done with the values."""
        is_count = any(other.unknown_if == measure.id for other in self.measures)
        return "sum" if is_count else self.view.aggregate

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
    factors = factors_in(summaries)
    selections = tuple(selections_of(source, view.where, summaries))
    thresholds = tuple(
        _on_measure(condition, stored, factors)
        for condition in view.where
        if not find_dimension(condition.name, factors)
    )
    named = (
        view.measures or [name for summary in summaries for name in summary.campaign.measures] or list(stored)
    )
    measures = resolve([*named, *(condition.name for condition in thresholds)], stored)
    keys = _keys(view, summaries, selections)
    if clash := {by.column for by in (*keys, *(by for by, _ in selections))} & {
        measure.id for measure in measures
    }:
        raise OmkgError(f"{min(clash)} is both a dimension and a measure here; leave one out")
    kinds = [condition for by, condition in selections if by.column == "kind"]
    by_kind = {False, True} if DIMENSIONS["kind"] in keys else {any(c.values != (ALL,) for c in kinds)}
    branches = _branches(summaries, measures, by_kind)
    if not any(by.selective and condition.operator == "=" for by, condition in selections):
        branches = tuple(replace(branch, scan=_is_most_of_the_store(source, branch)) for branch in branches)
    _check_held(view, measures, _branches(summaries, measures, {False}), stored)
    plan = QueryPlan(view, summaries, keys, measures, selections, thresholds, branches)
    return replace(plan, kinds=_kinds(source, plan), rounds=_rounds(source, plan))


def _on_measure(condition: Condition, stored: Mapping[str, Measure], factors: Factors) -> Condition:
    """The condition with its measure's id, and any duration or size as a plain number."""
    try:
        measure = find_measure(condition.name, stored)
    except NotFoundError:
        raise unknown("dimension or measure", condition.name, {*DIMENSIONS, *factors, *stored}) from None
    readers: dict[str, Callable[[str], float]] = {"s": seconds, "bytes": size_in_bytes}
    values = (
        tuple(str(readers[measure.unit](value)) for value in condition.values)
        if measure.unit in readers
        else condition.values
    )
    return Condition(measure.id, condition.operator, values)


def _kinds(source: Source, plan: QueryPlan) -> tuple[str, ...]:
    if DIMENSIONS["kind"] not in plan.keys or not plan.statuses:
        return (ALL,)
    cubes = [cube.dataset for summary in plan.summaries for cube in summary.cubes if cube.by_kind]
    held = source.select(_KINDS, cubes=cubes)["kind"] if cubes else []
    return (ALL, *(kind for kind in KINDS if KIND_IRIS[kind] in held))


def _rounds(source: Source, plan: QueryPlan) -> tuple[tuple[Iri, Iri, int, int], ...]:
    """Empty unless a row holds systems that were repeated unequally often."""
    used = {*plan.keys, *(by for by, _ in plan.selections)}
    if (
        not plan.repeated
        or DIMENSIONS["run"] in used
        or (DIMENSIONS["system"] in plan.keys and not plan.view.pool)
    ):
        return ()
    rows = source.select(_REPEATS, campaigns=[summary.campaign.iri for summary in plan.summaries])
    if len(set(rows["repeats"])) < 2:
        return ()
    rounds = math.lcm(*rows["repeats"])
    if rounds > limits.RUN_REPEATS:
        raise OmkgError(
            "these systems were repeated so unequally often that they cannot share a row; group by system"
        )
    return tuple(
        (row["campaign"], row["system"], number % row["repeats"] + 1, number)
        for row in rows
        for number in range(rounds)
    )


def _keys(
    view: View, summaries: Sequence[CampaignSummary], selections: Sequence[tuple[Dimension, Condition]]
) -> tuple[Dimension, ...]:
    """The dimensions asked for, and any without which a row would mix what must stay apart."""
    keys = [dimension(name, factors_in(summaries)) for name in view.by]
    if any(by.column == "kind" and (c.operator != "=" or len(c.values) > 1) for by, c in selections):
        keys.append(DIMENSIONS["kind"])
    if len(summaries) > 1 and not view.pool:
        keys.append(DIMENSIONS["campaign"])
    if len({summary.metadata["origin"] for summary in summaries}) > 1 and not view.pool:
        keys.append(DIMENSIONS["origin"])
    if view.pool and len({summary.campaign.profile or summary.campaign.iri for summary in summaries}) > 1:
        raise OmkgError("only campaigns that were scored under the same profile can be pooled")
    if view.pool and len({summary.campaign.headline for summary in summaries}) > 1:
        raise OmkgError("campaigns with a micro and a macro headline cannot be pooled")
    # Repeats may end differently, so a row of several counts their statuses instead.
    one_run = (
        {"system", "test", "run"} if any(summary.repeated for summary in summaries) else {"system", "test"}
    )
    if one_run <= {key.column for key in keys} and any(summary.statuses for summary in summaries):
        keys.append(DIMENSIONS["status"])
    return tuple(dict.fromkeys(keys))


def _branches(
    summaries: Sequence[CampaignSummary], measures: Sequence[Measure], by_kind: set[bool]
) -> tuple[Branch, ...]:
    shapes: dict[object, Branch] = {}
    for summary in summaries:
        for split in sorted(by_kind):
            cubes = [cube for cube in summary.cubes if cube.by_kind == split]
            held = {cube.name: cube.properties for cube in cubes}
            for cube in cubes:
                if own := tuple(measure for measure in measures if home_of(measure, held) == cube.name):
                    shape = (
                        tuple(cube.properties.items()),
                        tuple(cube.borrowed),
                        summary.campaign.headline,
                        tuple(measure.id for measure in own),
                    )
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


def _check_held(
    view: View, measures: Sequence[Measure], branches: Sequence[Branch], stored: Mapping[str, Measure]
) -> None:
    held = {measure.id for branch in branches for measure in branch.measures}
    absent = [measure.id for measure in measures if measure.id not in held]
    if view.measures and absent:
        raise lacking_measures(view.campaigns, absent, stored)


def lacking_measures(campaigns: Sequence[str], absent: Sequence[str], stored: Iterable[str]) -> OmkgError:
    return OmkgError(
        f"{' and '.join(campaigns)} has no values of {', '.join(absent)}. It has {', '.join(stored)}; "
        "`omkg measure` and `omkg import table` add others."
    )
