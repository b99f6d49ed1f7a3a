"""How much a table's values vary between repeated runs."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import stdev

from omkg.model.rows import SPREAD_SUFFIX, Row, bound_in
from omkg.model.table import Table


def with_spreads(table: Table, repeats: Sequence[Sequence[Row]]) -> Table:
    """The table with a column `_sd` for each measure. `repeats` has, for each row, the same row of each repeat."""
    rows = tuple(
        {**row, **{name + SPREAD_SUFFIX: _spread(row, name, own) for name in table.measures}}
        for row, own in zip(table, repeats, strict=True)
    )
    return replace(
        table, columns=(*table.columns, *(name + SPREAD_SUFFIX for name in table.measures)), rows=rows
    )


def _spread(row: Row, name: str, repeats: Sequence[Row]) -> float | None:
    """Bounds say nothing of the spread of the values behind them."""
    values = [float(each[name]) for each in repeats if each.get(name) is not None]
    return stdev(values) if len(values) > 1 and row[name] is not None and not bound_in(row, name) else None
