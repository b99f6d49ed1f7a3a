"""Users' own measures: declared from a function, and found by an entry point or by being passed."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Real
from typing import Literal, get_args

from omkg.measures.comparison import Comparison
from omkg.measures.family import Family, Need
from omkg.model.errors import OmkgError
from omkg.model.measure import Direction, Measure, Scores
from omkg.model.names import check_choice
from omkg.model.notices import notify

ENTRY_POINTS = "omkg.measures"
Function = Callable[[Comparison], float | None]


def declare_measure(
    id: str,
    direction: Direction,
    *,
    namespace: str = "",
    label: str = "",
    aggregate: Literal["sum", "mean", "min", "max"] = "mean",
    needs: Iterable[Need] = ("reference",),
    unit: str = "",
) -> Callable[[Function], Family]:
    """Make a measure of a function that takes a `Comparison` and gives a number, or None where it does not apply.

    >>> @omkg.declare_measure("lowest_confidence", "neutral", aggregate="min", needs=())
    ... def lowest(comparison):
    ...     return min(comparison.found.values(), default=None)
    >>> omkg.score([("a", "x", 0.4), ("b", "y", 0.9)], measures=[lowest])["lowest_confidence"]
    [0.4]
    """
    wanted: tuple[Need, ...] = (needs,) if isinstance(needs, str) else tuple(needs)  # type: ignore[assignment]
    check_choice("direction", direction, get_args(Direction))
    check_choice("aggregate", aggregate, ("sum", "mean", "min", "max"))
    for need in wanted:
        check_choice("need", need, get_args(Need))

    def declare(function: Function) -> Family:
        def compute(comparison: Comparison) -> Scores | None:
            value = function(comparison)
            if value is None:
                return None
            if not isinstance(value, Real) or not math.isfinite(value):
                raise OmkgError(f"the measure {id} gave {value!r:.80}, and not a finite number or None")
            return Scores({id: float(value)})

        definition = " ".join((function.__doc__ or "").split())
        measure = Measure(
            id, label or id, direction, aggregate, definition, minimum=None, unit=unit, namespace=namespace
        )
        return Family(id, (measure,), compute, wanted)

    return declare


@cache
def installed_families() -> tuple[Family, ...]:
    """The families that installed packages offer. Finding them takes a while, so it waits for an unknown name."""
    from importlib.metadata import entry_points

    families = []
    for point in entry_points(group=ENTRY_POINTS):
        try:
            family = point.load()
        except Exception as error:  # Another package's code may raise anything.
            notify(f"the installed measure {point.name} ({point.value}) cannot be loaded: {error}")
            continue
        if isinstance(family, Family):
            families.append(family)
        else:
            notify(
                f"the installed measure {point.name} ({point.value}) was not made by `omkg.declare_measure`"
            )
    return tuple(families)
