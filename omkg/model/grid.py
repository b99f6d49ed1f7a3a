"""Grids: the levels of a matcher's factors, of which each combination is a system."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from omkg.model.errors import OmkgError
from omkg.model.factors import check_factors, text_of_level
from omkg.model.limits import GRID_SYSTEMS

# By factor: each level's public name, with the value that the matcher gets for it.
FactorGrid = Mapping[str, Mapping[str, Any]]


def levels_of(factor: str, given: object) -> dict[str, Any]:
    """From one value, from several, or from a map that gives each value a name."""
    if factor in ("seed", "repeat"):
        raise OmkgError(f"{factor} is no factor: each repeat has its own. Use `repeat=` and `seed=`")
    if isinstance(given, Mapping):
        pairs = [(_name(factor, name), value) for name, value in given.items()]
    else:
        values: Iterable[Any] = (
            given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
        # NumPy's numbers would reach the matcher as text.
        plain = [value.item() if getattr(value, "ndim", None) == 0 else value for value in values]
        pairs = [(_name(factor, value), value) for value in plain]
    if not pairs:
        raise OmkgError(f"the factor {factor} has no levels")
    levels: dict[str, Any] = {}
    for name, value in pairs:
        check_factors({factor: name})
        if name in levels:
            raise OmkgError(f"the factor {factor} has the level {name} twice")
        levels[name] = value
    return levels


def _name(factor: str, level: object) -> str:
    if not isinstance(level, str | int | float) or (isinstance(level, float) and not math.isfinite(level)):
        raise OmkgError(
            f"a level of {factor} is text, a number, true or false, not {level!r:.60}. "
            "Give other values a name each, in a table"
        )
    return text_of_level(level)


def check_size(grid: FactorGrid) -> None:
    if (size := math.prod(map(len, grid.values()))) > GRID_SYSTEMS:
        raise OmkgError(f"its grid has {size:,} combinations, and may have at most {GRID_SYSTEMS}")
