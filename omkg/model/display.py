"""A table as people read it: rounded, bounds marked, and the best in each column known."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Protocol

from omkg.model.measure import SAME_SCORE, Measure
from omkg.model.rows import (
    BOUND_SUFFIX,
    SPREAD_SUFFIX,
    Row,
    bound_in,
    competes,
    conditions_among,
    is_number,
    sign_of,
)

ABSENT = "–"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# One long value must not widen every row.
_WIDEST = 80


class Tabular(Protocol):
    """What is read of a `Table` to show it."""

    @property
    def columns(self) -> Sequence[str]: ...
    @property
    def rows(self) -> Sequence[Row]: ...
    @property
    def keys(self) -> Sequence[str]: ...
    @property
    def measures(self) -> Mapping[str, Measure]: ...
    @property
    def best(self) -> Set[tuple[int, str]] | None: ...


@dataclass(frozen=True)
class Shown:
    """One value as text."""

    text: str
    numeric: bool = False
    best: bool = False


def printable(text: str) -> str:
    """The text without control characters, which could drive a terminal or break a line-based format."""
    return _CONTROL.sub(" ", text)


def shown_columns(table: Tabular) -> list[str]:
    """The columns without those of bounds and spreads, which are shown with their value."""
    attached = {name + BOUND_SUFFIX for name in table.columns} | {
        name + SPREAD_SUFFIX for name in table.measures
    }
    return [name for name in table.columns if name not in attached]


def numeric_columns(table: Tabular) -> set[str]:
    return {
        name
        for name in table.columns
        if name in table.measures or any(is_number(r[name]) for r in table.rows)
    }


def shown_rows(table: Tabular, most: int | None = None) -> list[list[Shown]]:
    names, numeric, best = shown_columns(table), numeric_columns(table), best_of(table)
    return [
        [
            Shown(
                _value(row, name, table.measures.get(name), name in numeric),
                name in numeric,
                (index, name) in best,
            )
            for name in names
        ]
        for index, row in enumerate(table.rows[:most])
    ]


def _value(row: Row, name: str, measure: Measure | None, numeric: bool) -> str:
    spread = row.get(name + SPREAD_SUFFIX) if measure else None
    if measure is None or spread is None:
        return sign_of(bound_in(row, name)) + text_of(row[name], numeric)
    if measure.integer or abs(row[name]) >= 1000:
        places = 0 if abs(row[name]) >= 1000 else 1
        return f"{row[name]:.{places}f} ± {spread:.{places}f}"
    is_small = 0 < abs(row[name]) < 0.0005
    return f"{text_of(float(row[name]))} ± {text_of(spread) if is_small else f'{spread:.3f}'}"


def text_of(value: Any, numeric: bool = False) -> str:
    if value is None:
        return ABSENT if numeric else ""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, float):
        return str(value)
    if 0 < abs(value) < 0.0005:
        return f"{value:.1e}"
    return f"{value:.3f}" if abs(value) < 1000 else f"{value:.0f}"


def best_of(table: Tabular) -> Set[tuple[int, str]]:
    return best_cells(table, conditions_among(table.keys)) if table.best is None else table.best


def best_cells(table: Tabular, conditions: Sequence[str]) -> set[tuple[int, str]]:
    """The best value of each measure among the rows that agree on the conditions, by row number and column.

    A column in which no value beats another has none.
    """
    best: set[tuple[int, str]] = set()
    for name, measure in table.measures.items():
        if measure.direction == "neutral" or name not in table.columns:
            continue
        groups: dict[tuple[Any, ...], dict[int, float]] = {}
        for index, row in enumerate(table.rows):
            if competes(row, name):
                groups.setdefault(tuple(row[key] for key in conditions), {})[index] = measure.sign * row[name]
        if any(min(group.values()) < max(group.values()) for group in groups.values()):
            for group in groups.values():
                least = max(group.values()) - SAME_SCORE
                best.update((index, name) for index, value in group.items() if value >= least)
    return best


def as_text(table: Tabular, most: int | None = None) -> str:
    """In aligned columns. With `most`, only so many rows, and long values are cut."""
    names, numeric = shown_columns(table), numeric_columns(table)
    grid = [
        list(map(printable, names)),
        *([printable(c.text) for c in row] for row in shown_rows(table, most)),
    ]
    if most:
        grid = [[text if len(text) <= 30 else f"…{text[-29:]}" for text in row] for row in grid]
    widths = [min(_WIDEST, max(len(row[index]) for row in grid)) for index in range(len(names))]
    grid.insert(1, ["─" * width for width in widths])
    aligns = [str.rjust if name in numeric else str.ljust for name in names]
    lines = (
        "  ".join(align(text, width) for align, text, width in zip(aligns, row, widths, strict=True))
        for row in grid
    )
    return "".join(line.rstrip() + "\n" for line in lines) + (
        "…\n" if most and len(table.rows) > most else ""
    )


def as_html(table: Tabular, most: int | None = None) -> str:
    """A bare table element. With `most`, only so many rows."""
    from html import escape

    def line(cells: list[Shown], tag: str) -> str:
        parts = []
        for cell in cells:
            text = f"<strong>{escape(cell.text)}</strong>" if cell.best else escape(cell.text)
            parts.append(f'<{tag} align="right">{text}</{tag}>' if cell.numeric else f"<{tag}>{text}</{tag}>")
        return f"<tr>{''.join(parts)}</tr>\n"

    numeric, rows = numeric_columns(table), shown_rows(table, most)
    head = [Shown(name, name in numeric) for name in shown_columns(table)]
    if len(rows) < len(table.rows):
        rows.append([Shown("…", cell.numeric) for cell in head])
    body = "".join(line(row, "td") for row in rows)
    return f"<table>\n<thead>\n{line(head, 'th')}</thead>\n<tbody>\n{body}</tbody>\n</table>\n"
