"""Answering a view."""

from dataclasses import replace
from typing import Any

from omkg.graph.sparql.text import Source
from omkg.measures.aggregation import HEADLINE
from omkg.model.display import best_cells
from omkg.model.measure import Measure
from omkg.model.rows import conditions_among
from omkg.model.table import Table
from omkg.views.cube.compile import columns, compile_view
from omkg.views.cube.dimensions import dimension
from omkg.views.cube.plan import plan_view
from omkg.views.cube.view import SPREADS, View


def answer(source: Source, view: View) -> Table:
    """The query's rows. A key that a row lacks, and a value that is no bound, are None."""
    plan = plan_view(source, view)
    query = compile_view(plan)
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
    if len(view.campaigns) == 1:
        return table
    # Rows of several campaigns are sorted together, so they compete unless the view groups by campaign.
    asked = {dimension(name).column for name in view.by}
    conditions = [name for name in conditions_among(table.keys) if name != "campaign" or name in asked]
    return replace(table, best=best_cells(table, conditions))


def _tidy(value: Any, measure: Measure | None) -> Any:
    if measure and measure.integer and value is not None and value % 1 == 0:
        return int(value)
    return None if value == "" else value
