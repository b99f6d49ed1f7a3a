"""A view's rows laid out as a pivot table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from omkg.graph.sparql.text import Source
from omkg.model.errors import unknown
from omkg.model.measure import Measure
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.table import Table
from omkg.views.cube.answer import answer
from omkg.views.cube.dimensions import dimension
from omkg.views.cube.view import View


def pivoted(source: Source, view: View, across: Sequence[str]) -> Table:
    table = answer(source, replace(view, by=(*view.by, *across)) if across else view)
    return _pivot(table, across) if across else table


def _pivot(table: Table, across: Sequence[str]) -> Table:
    """Spread some keys over the columns. With several keys or measures, a column's name joins them."""
    spread = [dimension(name).column for name in across]
    if absent := [name for name in spread if name not in table.keys]:
        raise unknown("key", absent[0], table.keys)
    keys = [name for name in table.keys if name not in (*spread, "status")]
    values = [name for name in table.columns if name not in table.keys and not name.endswith(BOUND_SUFFIX)]
    rows: dict[tuple[Any, ...], dict[str, Any]] = {}
    headings: dict[str, Measure | None] = {}
    for row in sorted(
        table, key=lambda row: [(isinstance(row[name], str), row[name] or 0) for name in spread]
    ):
        target = rows.setdefault(tuple(row[name] for name in keys), {name: row[name] for name in keys})
        for name in values:
            heading = " ".join(
                ["-" if row[key] is None else str(row[key]) for key in spread] + [name] * (len(values) > 1)
            )
            heading += " " * (heading in keys)
            headings[heading] = table.measures.get(name)
            target[heading] = row[name]
            if row.get(name + BOUND_SUFFIX):
                target[heading + BOUND_SUFFIX] = row[name + BOUND_SUFFIX]
        if row.get("status") not in (None, "ok") and "status" not in spread:
            target["status"] = ", ".join(
                filter(None, (target.get("status"), f"{row[spread[0]]} {row['status']}"))
            )
    ordered = [rows[key] for key in dict.fromkeys(tuple(row[name] for name in keys) for row in table)]
    measures = {heading: measure for heading, measure in headings.items() if measure}
    if {"system", "tool"}.intersection(spread):
        # The best value is marked down a column, where one system's scores do not compete.
        measures = {heading: replace(measure, direction="neutral") for heading, measure in measures.items()}
    return Table.of(ordered, [*keys, *headings], measures=measures, keys=tuple(keys), query=table.query)
