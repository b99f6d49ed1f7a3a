"""Any view's table as a simple bar or line chart."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from omkg.model.display import numeric_columns, shown_columns, text_of
from omkg.model.errors import OmkgError, unknown
from omkg.model.rows import BOUND_SUFFIX, Row, bound_in, is_number, sign_of
from omkg.model.table import Table
from omkg.model.track import TALLIES
from omkg.views.plots.canvas import Picture, brief, caption, finish, frame, legend, look, short, styled

STYLES = ("bar", "line")
_HOLLOW = "A hollow mark is only a bound."
_MOST_BARS, _MOST_COLUMNS, _MOST_LINES, _MOST_STEPS = 120, 7, 20, 200


def render_chart(
    table: Table,
    format: str = "svg",
    *,
    style: str | None = None,
    columns: Sequence[str] = (),
    title: str = "",
) -> bytes:
    """The bytes of an SVG, PNG or PDF file."""
    return chart(table, style=style, columns=columns, title=title).render(format)


def chart(table: Table, *, style: str | None = None, columns: Sequence[str] = (), title: str = "") -> Picture:
    """By default lines along a numeric key such as the year, or else bars, of the table's scores."""
    numeric = numeric_columns(table)
    keys = [name for name in table.keys or (n for n in table.columns if n not in numeric) if name != "status"]
    keys = [name for name in keys if not name.endswith(BOUND_SUFFIX)]
    values, notes = _values(table, keys, columns)
    steps = [name for name in keys if name in numeric and len(set(table.column(name))) > 1]
    if style not in (None, *STYLES):
        raise unknown("style of chart", str(style), STYLES)
    with styled():
        if keys and (style == "line" or (style is None and steps)):
            axes = _lines(table, (steps or keys)[-1], keys, values, notes)
        else:
            axes = _bars(table, keys, values, notes)
        return finish(axes, title, notes)


def _values(table: Table, keys: Sequence[str], named: Sequence[str]) -> tuple[list[str], list[str]]:
    numeric = numeric_columns(table)
    able = [name for name in shown_columns(table) if name in numeric and name not in (*keys, *TALLIES)]
    for name in set(named) - set(able):
        raise unknown("column of numbers", name, able)
    if not able:
        raise OmkgError("the table has no numbers to draw")
    # Counts would dwarf the scores beside them.
    scores = [name for name in able if name in table.measures and table.measures[name].maximum == 1]
    chosen = list(named) or scores or able
    return chosen[:_MOST_COLUMNS], _cut(_MOST_COLUMNS, len(chosen), "columns")


def _cut(drawn: int, given: int, what: str) -> list[str]:
    return [f"Only the first {drawn} of {given} {what} are drawn."] if drawn < given else []


def _name(row: Row, keys: Sequence[str]) -> str:
    return short(" · ".join(text_of(row[name]) for name in keys if row[name] is not None))


def _flaws(rows: Sequence[Row]) -> str:
    said = [f"{total} {name}" for name in TALLIES if (total := sum(row.get(name) or 0 for row in rows))]
    said += sorted({short(str(row["status"])) for row in rows if row.get("status") not in (None, "ok")})
    return f" ({', '.join(said)})" if said else ""


def _axis_name(table: Table, values: Sequence[str]) -> str:
    measures = {table.measures[name].id: table.measures[name] for name in values if name in table.measures}
    return caption(*measures.values()) if len(measures) == 1 else short(values[0]) if len(values) == 1 else ""


def _bars(table: Table, keys: Sequence[str], values: Sequence[str], notes: list[str]) -> Axes:
    rows = table.rows[: _MOST_BARS // len(values)]
    notes += _cut(len(rows), len(table), "rows")
    axes = frame(5.0, max(0.8, len(rows) * (0.1 + 0.13 * len(values))))
    thickness, handles = len(values) / (len(values) + 0.8) / len(values), []
    for index, name in enumerate(values):
        places = np.arange(len(rows)) + (index - (len(values) - 1) / 2) * thickness
        lengths = [row[name] if is_number(row[name]) and np.isfinite(row[name]) else 0 for row in rows]
        handles.append(axes.barh(places, lengths, thickness * 0.92, color=look(index)["color"]))
        for place, length, row in zip(places, lengths, rows, strict=True):
            text = sign_of(bound_in(row, name)) + short(text_of(row[name], numeric=True))
            axes.annotate(
                text, (max(0, length), place), (3, 0), textcoords="offset points", va="center", size=7
            )
    axes.set_yticks(range(len(rows)), [_name(row, keys) + _flaws([row]) for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=_axis_name(table, values))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: brief(value)))
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.1)
    axes.grid(axis="x")
    if len(values) > 1:
        legend(axes, handles, list(map(short, values)))
    return axes


def _lines(table: Table, along: str, keys: Sequence[str], values: Sequence[str], notes: list[str]) -> Axes:
    placed = [row for row in table if row[along] is not None]
    numeric = all(is_number(row[along]) for row in placed)
    # A campaign has one year, so it would part every point from the next.
    apart = [name for name in keys if name != along and (name, along) != ("campaign", "year")]
    if len({tuple(row[name] for name in (*apart, along)) for row in placed}) < len(placed):
        apart = [name for name in keys if name != along]
    steps = {step: index for index, step in enumerate(dict.fromkeys(row[along] for row in placed))}
    if not numeric and len(steps) > _MOST_STEPS:
        raise OmkgError(f"a line chart has up to {_MOST_STEPS} named steps, and {along} has {len(steps)}")
    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in sorted(placed, key=lambda row: row[along] if numeric else steps[row[along]]):
        groups.setdefault(tuple(row[name] for name in apart), []).append(row)
    series = [(rows, name) for rows in groups.values() for name in values]
    notes += _cut(_MOST_LINES, len(series), "lines")
    axes = frame(max(5.6, 0 if numeric else 0.15 * len(steps)))
    handles, labels = [], []
    for index, (rows, name) in enumerate(series[:_MOST_LINES]):
        xs = np.array([row[along] if numeric else steps[row[along]] for row in rows])
        ys = np.array([row[name] if is_number(row[name]) else np.nan for row in rows], dtype=float)
        handles += axes.plot(xs, ys, linewidth=1.2, **look(index))
        bounded = np.array([bool(bound_in(row, name)) for row in rows])
        axes.plot(xs[bounded], ys[bounded], linestyle="", markerfacecolor="white", **look(index))
        if bounded.any() and _HOLLOW not in notes:
            notes.append(_HOLLOW)
        words = (_name(rows[0], apart), short(name) if len(values) > 1 or not apart else "")
        labels.append(" ".join(filter(None, words)) + _flaws(rows))
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(integer=all(step % 1 == 0 for step in steps)))
    else:
        axes.set_xticks(range(len(steps)), [short(text_of(step)) for step in steps], rotation=90)
    axes.set(xlabel=short(along), ylabel=_axis_name(table, values))
    axes.grid()
    legend(axes, handles, labels)
    return axes
