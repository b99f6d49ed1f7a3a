"""Second-order values: each row set against the other systems' rows under the same conditions."""

from collections.abc import Sequence

from omkg.model.measure import Measure
from omkg.views.cube.clauses import group, select
from omkg.views.cube.plan import QueryPlan


def derived_columns(plan: QueryPlan) -> list[str]:
    return [f"{measure.id}_{name}" for measure in plan.measures for name in plan.view.derive]


def with_derived(plan: QueryPlan, rows: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Join the rows with themselves, on the keys that say what they were measured on."""
    own = [f"?{name}" for name in columns]
    rivals = [f"(?{measure.id} AS ?_rival_{measure.id})" for measure in plan.measures]
    shared = [f"?{column}" for column in _conditions(plan)]
    pairs = [*group(rows), *group(select([*shared, *rivals], group(rows)))]
    totals = [total for measure in plan.measures for total in _totals(measure)]
    finishing = [
        f"BIND (IF(BOUND(?{measure.id}), {_formula(name, measure.id)}, ?_none) AS ?{measure.id}_{name})"
        for measure in plan.measures
        for name in plan.view.derive
    ]
    projection = [*own, *(f"?{name}" for name in derived_columns(plan))]
    return select(projection, [*group(select([*own, *totals], pairs, own)), *finishing])


def _conditions(plan: QueryPlan) -> list[str]:
    """Rows compete if they differ only in the system; with no system among the keys, all rows compete."""
    if not any(key.via == "system" for key in plan.keys):
        return [key.column for key in plan.keys if key.column == "kind"]
    return [key.column for key in plan.keys if key.via != "system" and key.column not in ("status", "origin")]


def _totals(measure: Measure) -> list[str]:
    name = measure.id
    own, rival = f"?{name}", f"?_rival_{name}"
    # Scores that differ only by rounding share a rank.
    better = f"{rival} < {own} - 1e-12" if measure.direction == "cost" else f"{rival} > {own} + 1e-12"
    return [
        f"(SUM(IF(COALESCE({better}, false), 1, 0)) AS ?_better_{name})",
        f"(MAX(ABS(COALESCE({rival}, 0))) AS ?_largest_{name})",
        f"(SUM(COALESCE({rival}, 0)) AS ?_rivals_total_{name})",
        f"(SUM(IF(BOUND({rival}), 1, 0)) AS ?_rivals_{name})",
    ]


def _formula(derived: str, name: str) -> str:
    return {
        "rank": f"?_better_{name} + 1",
        "normalised": f"IF(?_largest_{name} = 0, 0e0, 1e0 * ?{name} / ?_largest_{name})",
        "distance": f"?{name} - 1e0 * ?_rivals_total_{name} / ?_rivals_{name}",
    }[derived]
