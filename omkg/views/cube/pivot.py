"""A view's rows laid out as a pivot table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from omkg.graph.campaigns import on_same_data
from omkg.graph.sparql.text import Source
from omkg.model.display import best_of, shown_columns
from omkg.model.rows import BOUND_SUFFIX, SPREAD_SUFFIX, Row, bound_in
from omkg.model.table import Table
from omkg.model.track import OK
from omkg.views.cube.answer import answer
from omkg.views.cube.dimensions import dimension
from omkg.views.cube.summary import factors_in, read_summary
from omkg.views.cube.view import View


def pivoted(source: Source, view: View, across: Sequence[str], *, same_data: bool = False) -> Table:
    """The view's table, with some dimensions spread over the columns.

    `same_data` adds each campaign that has the same test data and scoring rules as one of the view's.
    """
    alike = [other for name in view.campaigns for other in on_same_data(source, name)] if same_data else []
    campaigns = tuple(dict.fromkeys([*view.campaigns, *alike]))
    table = answer(source, replace(view, campaigns=campaigns, by=(*view.by, *across), spreads=True))
    if not across:
        return table
    factors = factors_in(read_summary(source, name) for name in campaigns)
    spread = [dimension(name, factors).column for name in across]
    asked = {dimension(name, factors).column for name in view.by}
    keys = [name for name in table.keys if name not in spread and (name != "status" or name in asked)]
    return _pivot(table, keys, spread)


def _pivot(table: Table, keys: Sequence[str], spread: Sequence[str]) -> Table:
    """Each value keeps its mark as the best, since only the long table knows what it was compared with."""
    values = [name for name in shown_columns(table) if name not in table.keys]
    places = {
        key: at for at, key in enumerate(dict.fromkeys(tuple(row[name] for name in keys) for row in table))
    }
    rows: list[dict[str, Any]] = [dict(zip(keys, key, strict=True)) for key in places]
    headings: dict[str, str] = {}
    best, marked = best_of(table), set()
    for index, row in sorted(enumerate(table), key=lambda pair: _column_order(pair[1], spread)):
        place = places[tuple(row[name] for name in keys)]
        for name in values:
            heading = _heading(row, spread, name if len(values) > 1 else None, keys)
            headings[heading] = name
            rows[place][heading] = row[name]
            if bound := bound_in(row, name):
                rows[place][heading + BOUND_SUFFIX] = bound
            if name + SPREAD_SUFFIX in row:
                rows[place][heading + SPREAD_SUFFIX] = row[name + SPREAD_SUFFIX]
            if (index, name) in best:
                marked.add((place, heading))
        if "status" not in (*keys, *spread) and row.get("status") not in (None, OK):
            troubles = (rows[place].get("status"), f"{row[spread[0]]} {row['status']}")
            rows[place]["status"] = ", ".join(filter(None, troubles))
    measures = {heading: table.measures[name] for heading, name in headings.items() if name in table.measures}
    return Table.of(
        rows, [*keys, *headings], measures=measures, keys=tuple(keys), query=table.query, best=marked
    )


def _column_order(row: Row, spread: Sequence[str]) -> list[tuple[bool, Any]]:
    return [(isinstance(row[name], str), row[name] or 0) for name in spread]


def _heading(row: Row, spread: Sequence[str], measure: str | None, keys: Sequence[str]) -> str:
    words = ["-" if row[key] is None else str(row[key]) for key in spread]
    heading = " ".join([*words, measure] if measure else words)
    # A system may be called "test".
    return f"{heading} " if heading in keys else heading
