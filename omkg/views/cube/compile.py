"""A planned view as one standard SPARQL 1.1 query.

From the inside out: each cube is aggregated within each repeated run; the cubes are merged and the repeats
averaged; then come second-order values and the order. Every pattern names its graph, so the query does not
depend on what a server takes as its default graph.
"""

from collections.abc import Iterator
from itertools import chain

from omkg.graph.sparql.text import with_prefixes
from omkg.graph.terms import Iri, term
from omkg.measures.catalogue import meant_by
from omkg.model.errors import unknown
from omkg.model.measure import Measure, leading_measure
from omkg.model.namespaces import compact
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.track import TALLIES, UNREADABLE
from omkg.views.cube.aggregates import Totals, aggregated, may_be_undefined, square_root, variable
from omkg.views.cube.clauses import group, select
from omkg.views.cube.derived import derived_columns, with_derived
from omkg.views.cube.dimensions import DIMENSIONS, find_dimension
from omkg.views.cube.patterns import filter_by, in_rounds, observations, of_same_run, runs
from omkg.views.cube.plan import Branch, QueryPlan
from omkg.views.cube.view import SPREADS

_SIDES = ("lower", "upper")


def compile_view(plan: QueryPlan) -> str:
    rows = select([f"?{name}" for name in _columns(plan)], _merged(plan))
    if plan.view.derive:
        rows = with_derived(plan, rows, _columns(plan))
    filters = [filter_by(f"?{condition.name}", condition, numeric=True) for condition in plan.thresholds]
    query = select([f"?{name}" for name in columns(plan)], [*group(rows), *filters])
    return with_prefixes("\n".join([*query, *_order(plan)]) + "\n")


def columns(plan: QueryPlan) -> list[str]:
    return [*_columns(plan), *derived_columns(plan)]


def _columns(plan: QueryPlan) -> list[str]:
    bounds = [measure.id + BOUND_SUFFIX for measure in plan.measures if plan.is_bounded(measure)]
    return [
        *(key.column for key in plan.keys),
        *(measure.id for measure in plan.measures),
        *bounds,
        *_tallies(plan),
    ]


def _tallies(plan: QueryPlan) -> list[str]:
    """The counts of runs that gave no alignment, unless each row shows its status anyway."""
    if DIMENSIONS["status"] in plan.keys:
        return []
    return [name for name, statuses in TALLIES.items() if plan.statuses.intersection(statuses)]


def _merged(plan: QueryPlan) -> list[str]:
    """One row per key, from branches that each bind some of its columns."""
    keys = [f"?{key.column}" for key in plan.keys]
    totals = [f"(SUM(COALESCE(?_tally_{name}, 0)) AS ?{name})" for name in _tallies(plan)]
    for measure in plan.measures:
        value = f"?_value_{measure.id}"
        present = (
            f"COALESCE({value}, -1) >= 0"
            if may_be_undefined(plan.aggregate_of(measure))
            else f"BOUND({value})"
        )
        totals += [
            f"(SUM(IF({present}, {value}, 0)) AS ?_total_{measure.id})",
            f"(SUM(IF({present}, 1, 0)) AS ?_repeats_{measure.id})",
        ]
        if plan.is_bounded(measure):
            totals += [f"(SUM(COALESCE(?_{s}_{measure.id}, 0)) AS ?_any_{s}_{measure.id})" for s in _SIDES]
    parts = [_branch(plan, branch) for branch in plan.branches] + (
        [_failed_runs(plan)] if plan.statuses else []
    )
    union = [line for part in parts for line in ["UNION", *group(part)]][1:]
    where = group(select([*keys, *totals], union or ["FILTER (false)"], keys))
    each = [_value_steps(plan, measure) for measure in plan.measures]
    last = [steps[-1] for steps in each]
    for step in zip(*(steps[:-1] for steps in each if len(steps) > 1), strict=True):
        # DISTINCT changes no row. It stops Virtuoso from expanding each step inside the next.
        where = group(select(["DISTINCT *"], [*where, *step]))
    return [
        *where,
        *last,
        *(_bound(measure.id, plan.view.aggregate) for measure in filter(plan.is_bounded, plan.measures)),
    ]


def _value_steps(plan: QueryPlan, measure: Measure) -> list[str]:
    """The last step binds the measure's column."""
    name = measure.id
    total, repeats = f"?_total_{name}", f"?_repeats_{name}"
    mean = f"IF({repeats} < 2, {total}, 1e0 * {total} / {repeats})"
    counted = any(other.id == measure.unknown_if for other in plan.measures)
    none = f"{repeats} = 0" + (f" || ?_total_{measure.unknown_if} > 0" if counted else "")
    if plan.aggregate_of(measure) != "sd":
        return [f"BIND (IF({none}, ?_none, {mean}) AS ?{name})"]
    steps, root = square_root(f"?_variance_{name}")
    return [f"BIND ({mean} AS ?_variance_{name})", *steps, f"BIND (IF({none}, ?_none, {root}) AS ?{name})"]


def _bound(name: str, aggregate: str) -> str:
    lower, upper = (f"?_any_{side}_{name} > 0" for side in _SIDES)
    # Only an aggregate that rises with each of its values keeps the side of their bounds.
    mixed = f"{lower} {'||' if aggregate in SPREADS else '&&'} {upper}"
    return f'BIND (IF({mixed}, "inexact", IF({lower}, "lower", IF({upper}, "upper", ""))) AS ?{name}{BOUND_SUFFIX})'


def _branch(plan: QueryPlan, branch: Branch) -> list[str]:
    perfect = any(
        summary.campaign.profile and summary.campaign.profile.empty_is_perfect for summary, _ in branch.cubes
    )
    totals, stored = Totals(), branch.properties
    held = {**stored, **branch.borrowed}
    how = {
        measure.id: branch.aggregate_of(measure, plan.aggregate_of(measure)) for measure in branch.measures
    }
    values = [
        f"BIND ({aggregated(totals, measure, held, how[measure.id], perfect)} AS ?_value_{measure.id})"
        for measure in branch.measures
    ]
    read = [
        f"?_o {_predicate(iri)} {variable(name)} ." for name, iri in stored.items() if name in totals.read
    ]
    bounds, counts = [], []
    for measure in filter(plan.is_bounded, branch.measures):
        for side in _SIDES if measure.id in stored else ():
            mark = f"?_{side}_on_{measure.id}"
            found = f"?_o omkg:{side}BoundOn {mark} FILTER ({mark} = {_predicate(stored[measure.id])})"
            bounds.append(f"OPTIONAL {{ GRAPH ?_g {{ {found} }} }}")
            counts.append(f"(SUM(IF(BOUND({mark}), 1, 0)) AS ?_{side}_{measure.id})")
    keys = list(dict.fromkeys([*plan.keys, *([DIMENSIONS["run"]] if plan.repeated else [])]))
    anchors = [(cube.dataset, summary) for summary, cube in branch.cubes]
    where = observations(keys, plan.selections, anchors, read, scan=branch.scan)
    lent = [
        f"?_lender {_predicate(iri)} {variable(name)} ."
        for name, iri in branch.borrowed.items()
        if name in totals.read
    ]
    where += of_same_run(lent) if lent else []
    grouped = [f"?{key.column}" for key in keys]
    if plan.rounds:
        where, grouped = [*where, *in_rounds(plan.rounds)], [*grouped[:-1], "?_round"]
    # Without keys, SPARQL makes one group even of no observations.
    having = [] if keys else ["HAVING (COUNT(*) > 0)"]
    return [
        *group([*select([*grouped, *totals.projection(), *counts], [*where, *bounds], grouped), *having]),
        *values,
    ]


def _failed_runs(plan: QueryPlan) -> list[str]:
    """Runs that gave no alignment, so that a row says so, and exists even with no observation."""
    kind = DIMENSIONS["kind"]
    selections = [(by, condition) for by, condition in plan.selections if by is not kind or kind in plan.keys]
    anchors = [(summary.campaign.iri, summary) for summary in plan.summaries if summary.statuses]
    where = runs(plan.keys, selections, anchors, plan.statuses, plan.kinds)
    tallies = [
        f"(SUM(IF(?_status IN ({', '.join(map(term, TALLIES[name]))}), 1, 0)) AS ?_tally_{name})"
        for name in _tallies(plan)
    ]
    keys = [f"?{key.column}" for key in plan.keys]
    return select([*keys, *tallies], where, keys)


def _predicate(iri: str) -> str:
    return compact(iri) if compact(iri).replace(":", "").isidentifier() else term(Iri(iri))


def _order(plan: QueryPlan) -> Iterator[str]:
    keys = [key.column for key in plan.keys]
    terms = []
    best = leading_measure(plan.measures) if plan.view.by in (("system",), ("tool",)) else None
    usual = (
        [f"-{best.id}" if best.sign > 0 and plan.view.aggregate not in SPREADS else best.id] if best else []
    )
    for name in plan.view.order or usual:
        column = _column(plan, name.removeprefix("-"))
        # A row with no value goes last either way.
        terms += [f"IF(BOUND(?{column}), 0, 1)", f"DESC(?{column})" if name.startswith("-") else f"?{column}"]
    if terms and not plan.view.order and UNREADABLE in _tallies(plan):
        terms.insert(0, f"IF(?{UNREADABLE} > 0, 1, 0)")
    if terms or keys:
        yield f"ORDER BY {' '.join([*terms, *(f'?{key}' for key in keys)])}"


def _column(plan: QueryPlan, name: str) -> str:
    """The view's column that a name stands for, which may be any spelling of a measure or a dimension."""
    by, measures = find_dimension(name, plan.factors), {measure.id: measure for measure in plan.measures}
    for meant in chain(
        [name, by.column if by else name], (measure.id for measure in meant_by(name, measures))
    ):
        if meant in columns(plan):
            return meant
    raise unknown("column", name, columns(plan))
