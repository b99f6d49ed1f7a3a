"""What the columns of a row of results mean."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from omkg.model.track import UNREADABLE

Row = Mapping[str, Any]
# A column `x_bound` says in which rows `x` is only a "lower" or an "upper" bound, or "inexact".
BOUND_SUFFIX = "_bound"
# A column `x_sd` has the sample standard deviation of the measure `x` over repeated runs.
SPREAD_SUFFIX = "_sd"
_BOUND_SIGNS = {"lower": "≥", "upper": "≤", "inexact": "≈"}
# The columns that say who was measured, as against under what conditions.
COMPETITORS = ("system", "tool", "version")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def bound_in(row: Row, column: str) -> str | None:
    return row.get(column + BOUND_SUFFIX) or None


def sign_of(bound: str | None) -> str:
    """What stands before a value that is only a bound."""
    return _BOUND_SIGNS.get(bound or "", "")


def competes(row: Row, column: str) -> bool:
    """Whether a value may be called the best: it is exact, and lacks no unreadable result."""
    whole = not row.get(UNREADABLE) and row.get("status") != UNREADABLE
    return whole and is_number(row[column]) and not bound_in(row, column)


def conditions_among(keys: Sequence[str], factors: Collection[str] = ()) -> list[str]:
    """The keys on which rows must agree to compete. With no system among the keys, all rows of one kind do."""
    competitors = [
        key for key in keys if key in (*COMPETITORS, *factors) or key.startswith(("tool_", "system_"))
    ]
    if not competitors:
        return [key for key in keys if key == "kind"]
    return [key for key in keys if key not in (*competitors, "status", "origin")]


# Columns of views, which no measure may be named after.
RESERVED_COLUMNS = frozenset(
    (
        "alignment",
        "system",
        "tool",
        "version",
        "test",
        "group",
        "test_size",
        "kind",
        "run",
        "status",
        "campaign",
        "track",
        "year",
        "profile",
        "origin",
        "missing",
        "failed",
        "unreadable",
    )
)
