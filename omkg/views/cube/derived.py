"""Second-order values: each row set against the other systems' rows under the same conditions."""

from collections.abc import Sequence

from omkg.model.measure import SAME_SCORE, Measure
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.track import UNREADABLE
from omkg.views.cube.clauses import group, select
from omkg.views.cube.plan import QueryPlan
from omkg.views.cube.view import SPREADS


def derived_columns(plan: QueryPlan) -> list[str]:
    return [f"{measure.id}_{name}" for measure in plan.measures for name in plan.view.derive]


def with_derived(plan: QueryPlan, rows: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Join the rows with themselves, on the keys that say what they were measured on."""
    own = [f"?{name}" for name in columns]
    rivals = [f"(IF({_competes(m.id, columns)}, ?{m.id}, ?_none) AS ?_rival_{m.id})" for m in plan.measures]
    shared = [f"?{column}" for column in plan.conditions]
    pairs = [*group(rows), *group(select([*shared, *rivals], group(rows)))]
    totals = [total for measure in plan.measures for total in _totals(measure, plan.view.aggregate)]
    finishing = [
        f"BIND (IF({_competes(measure.id, columns)}, {_formula(name, measure.id)}, ?_none) AS ?{measure.id}_{name})"
        for measure in plan.measures
        for name in plan.view.derive
    ]
    projection = [*own, *(f"?{name}" for name in derived_columns(plan))]
    return select(projection, [*group(select([*own, *totals], pairs, own)), *finishing])


def _competes(name: str, columns: Sequence[str]) -> str:
    """`rows.competes` in SPARQL."""
    tests = {
        name: f"BOUND(?{name})",
        name + BOUND_SUFFIX: f'?{name}{BOUND_SUFFIX} = ""',
        UNREADABLE: f"?{UNREADABLE} = 0",
        "status": f'?status != "{UNREADABLE}"',
    }
    return " && ".join(test for column, test in tests.items() if column in columns)


def _totals(measure: Measure, aggregate: str) -> list[str]:
    name = measure.id
    own, rival = f"?{name}", f"?_rival_{name}"
    less_is_better = measure.direction == "cost" or aggregate in SPREADS
    better = f"{rival} < {own} - {SAME_SCORE}" if less_is_better else f"{rival} > {own} + {SAME_SCORE}"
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
