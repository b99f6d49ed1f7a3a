"""Answering a view."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from omkg.graph.sparql.text import Source
from omkg.measures.aggregation import HEADLINE
from omkg.measures.spreads import with_spreads
from omkg.model.display import best_cells
from omkg.model.measure import Measure
from omkg.model.table import Table
from omkg.views.cube.compile import columns, compile_view
from omkg.views.cube.dimensions import DIMENSIONS, dimension
from omkg.views.cube.plan import QueryPlan, plan_view
from omkg.views.cube.view import SPREADS, View


def answer(source: Source, view: View) -> Table:
    """The query's rows. A key that a row lacks, and a value that is no bound, are None."""
    plan = plan_view(source, view)
    table = _answer(source, plan)
    is_mean = view.spreads and plan.repeated and "run" not in table.keys and view.aggregate not in SPREADS
    # Where systems with unequal numbers of repeats share a row, no repeat stands for all of them.
    return _with_spreads(table, source, plan) if is_mean and not plan.rounds else table


def _answer(source: Source, plan: QueryPlan) -> Table:
    view, query = plan.view, compile_view(plan)
    measures = {measure.id: measure for measure in plan.measures}
    whole = view.aggregate in (HEADLINE, "micro", "sum", "min", "max")
    rows = tuple(
        {name: _tidy(row.get(name), measures.get(name) if whole else None) for name in columns(plan)}
        for row in source.select(query)
    )
    # No spread is the best one, so none is marked.
    judged = {} if view.aggregate in SPREADS else measures
    table = Table(
        tuple(columns(plan)), rows, judged, keys=tuple(key.column for key in plan.keys), query=query
    )
    if len(view.campaigns) == 1 and not plan.factors:
        return table
    # Rows of several campaigns are sorted together, so they compete unless the view groups by campaign.
    asked = {dimension(name, plan.factors).column for name in view.by}
    conditions = [name for name in plan.conditions if name != "campaign" or name in asked]
    return replace(table, best=best_cells(table, conditions))


def _with_spreads(table: Table, source: Source, plan: QueryPlan) -> Table:
    """From a second query, with a row for each repeat."""
    view = replace(plan.view, derive=(), order=())
    each_repeat = replace(plan, view=view, keys=(*plan.keys, DIMENSIONS["run"]), thresholds=())
    repeats = defaultdict(list)
    for row in _answer(source, each_repeat):
        repeats[tuple(row[key] for key in table.keys)].append(row)
    return with_spreads(table, [repeats[tuple(row[key] for key in table.keys)] for row in table])


def _tidy(value: Any, measure: Measure | None) -> Any:
    if measure and measure.integer and value is not None and value % 1 == 0:
        return int(value)
    return None if value == "" else value
