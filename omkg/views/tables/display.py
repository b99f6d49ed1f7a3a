"""Values as people read them: rounded, bounds marked, the best in each column known."""

from dataclasses import dataclass
from typing import Any

from omkg.model.table import BOUND_SUFFIX, Row, Table

ABSENT = "–"
BOUND_SIGNS = {"lower": "≥", "upper": "≤", "inexact": "≈"}
# Rows that differ in one of these were not measured on the same thing.
_CONDITIONS = ("test", "group", "test_size", "kind", "run", "campaign", "track", "year", "profile")


@dataclass(frozen=True)
class Shown:
    text: str
    numeric: bool = False
    best: bool = False


def shown_columns(table: Table) -> list[str]:
    """A bound is shown as a sign on its value, so its column is not."""
    return [
        name
        for name in table.columns
        if not (name.endswith(BOUND_SUFFIX) and name.removesuffix(BOUND_SUFFIX) in table.columns)
    ]


def numeric_columns(table: Table) -> set[str]:
    return {
        name for name in table.columns if name in table.measures or any(is_number(row[name]) for row in table)
    }


def shown_rows(table: Table) -> list[list[Shown]]:
    names, numeric, best = shown_columns(table), numeric_columns(table), _best_values(table)
    return [
        [
            Shown(
                BOUND_SIGNS.get(row.get(name + BOUND_SUFFIX) or "", "") + text_of(row[name], name in numeric),
                name in numeric,
                _competes(row, name) and best.get((name, *_conditions(table, row))) == row[name],
            )
            for name in names
        ]
        for row in table
    ]


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def text_of(value: Any, numeric: bool = False) -> str:
    if value is None:
        return ABSENT if numeric else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return (
            f"{value:.1e}"
            if 0 < abs(value) < 0.0005
            else f"{value:.3f}"
            if abs(value) < 1000
            else f"{value:.0f}"
        )
    return str(value)


def _conditions(table: Table, row: Row) -> tuple[Any, ...]:
    compared = {"system", "tool"}.intersection(table.keys)
    return tuple(row[name] for name in table.keys if name in _CONDITIONS and (compared or name == "kind"))


def _competes(row: Row, name: str) -> bool:
    return is_number(row[name]) and not row.get(name + BOUND_SUFFIX) and not row.get("unreadable")


def _best_values(table: Table) -> dict[tuple[Any, ...], float]:
    rivals: dict[tuple[Any, ...], list[float]] = {}
    judged = {
        name: m for name, m in table.measures.items() if m.direction != "neutral" and name in table.columns
    }
    for row in table:
        for name in judged:
            if _competes(row, name):
                rivals.setdefault((name, *_conditions(table, row)), []).append(row[name])
    return {
        key: (max if judged[key[0]].direction == "benefit" else min)(values)
        for key, values in rivals.items()
        if min(values) < max(values)
    }
