"""What a measure is, and the values that it takes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Direction = Literal["benefit", "cost", "neutral"]
Bound = Literal["lower", "upper"]


@dataclass(frozen=True)
class Ratio:
    """A quotient of two weighted sums of other measures.

    Its micro-average is the same quotient of their totals, so one declaration gives the value
    for a case and the SPARQL for a group of cases.
    """

    numerator: Mapping[str, float]
    denominator: Mapping[str, float]
    empty: float = 0.0

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.numerator, *self.denominator]))

    def of(self, values: Mapping[str, float]) -> float:
        above, below = (
            sum(weight * values[part] for part, weight in terms.items())
            for terms in (self.numerator, self.denominator)
        )
        return above / below if below else self.empty


@dataclass(frozen=True)
class Measure:
    id: str
    label: str
    direction: Direction
    # How the values of several cases become one.
    aggregate: Literal["sum", "mean", "min", "max"] | Ratio = "mean"
    definition: str = ""
    source: str = ""
    minimum: float | None = 0
    maximum: float | None = None
    integer: bool = False
    unit: str = ""
    # Measures that tables show beside this one, because it misleads without them.
    shown_with: tuple[str, ...] = ()

    @property
    def property_name(self) -> str:
        return property_name(self.id)


@dataclass(frozen=True)
class Scores:
    """Values by measure id. One that is only a bound on the true value is named in `bounds`."""

    values: Mapping[str, float]
    bounds: Mapping[str, Bound] = field(default_factory=dict)


def property_name(measure_id: str) -> str:
    """The id in camel case. An underscore before a digit stays, so that f0_5 and f05 differ."""
    return re.sub(r"_([a-z])", lambda found: found[1].upper(), measure_id)
