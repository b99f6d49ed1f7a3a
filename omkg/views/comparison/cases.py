"""Two systems' values of one measure on each test case, with the difference."""

from omkg.graph.sparql.text import Source
from omkg.model.errors import unknown
from omkg.model.measure import SAME_SCORE, Measure
from omkg.model.rows import BOUND_SUFFIX, Row, bound_in, competes
from omkg.model.table import Table
from omkg.model.track import OK, TALLIES
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.view import View

_COLUMNS = ("test", "a_value", "b_value", "change")


def cases_table(
    source: Source, campaign: str, a: str, b: str, measure: Measure, order: str = "test"
) -> Table:
    """`change` is b's value minus a's, where both are exact. `order` is a column, with a leading `-` to descend."""
    if order.removeprefix("-") not in (*_COLUMNS, "status"):
        raise unknown("column", order, _COLUMNS)
    long = answer(
        source, View((campaign,), ("test", "system"), (measure.id,), (Condition.of("system", a, b),))
    )
    results = {(row["test"], row["system"]): row for row in long}
    rows = [
        _row(test, results.get((test, a)), results.get((test, b)), measure.id)
        for test in dict.fromkeys(long["test"])
    ]
    rows = _sorted(rows, order)
    best = {
        (index, "b_value" if measure.sign * row["change"] > 0 else "a_value")
        for index, row in enumerate(rows)
        if abs(row.get("change") or 0) > SAME_SCORE
    }
    measures = {"a_value": measure, "b_value": measure}
    return Table.of(rows, _COLUMNS, measures=measures, keys=("test",), query=long.query, best=best)


def _row(test: str, a: Row | None, b: Row | None, measure: str) -> Row:
    sides = {column: result for column, result in (("a_value", a), ("b_value", b)) if result}
    row = {"test": test} | {column: result[measure] for column, result in sides.items()}
    row |= {
        column + BOUND_SUFFIX: bound
        for column, result in sides.items()
        if (bound := bound_in(result, measure))
    }
    if a and b and competes(a, measure) and competes(b, measure):
        row["change"] = b[measure] - a[measure]
    if troubles := [
        f"{result['system']} {trouble}" for result in sides.values() for trouble in _troubles(result)
    ]:
        row["status"] = ", ".join(troubles)
    return row


def _troubles(result: Row) -> list[str]:
    """Of one run, its status; of several repeats, each way in which some failed."""
    if result.get("status", OK) != OK:
        return [result["status"]]
    return [name for name in TALLIES if result.get(name)]


def _sorted(rows: list[Row], order: str) -> list[Row]:
    """A row with no value goes last either way."""
    column = order.removeprefix("-")
    valued = [row for row in rows if row.get(column) is not None]
    valued.sort(key=lambda row: row[column], reverse=order.startswith("-"))
    return valued + [row for row in rows if row.get(column) is None]
