"""What a measure is, and the values that it takes."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from omkg.model.errors import OmkgError

Direction = Literal["benefit", "cost", "neutral"]
Bound = Literal["lower", "upper"]
# An id is also the name of a column, and of a variable in SPARQL.
MEASURE_ID = re.compile(r"[a-z][a-z0-9_]*")
# Scores that differ by no more than this differ only by rounding.
SAME_SCORE = 1e-12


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

    def terms(self, values: Mapping[str, float]) -> tuple[float, float]:
        """The numerator and the denominator."""
        above, below = (
            sum(weight * values[part] for part, weight in side.items())
            for side in (self.numerator, self.denominator)
        )
        return above, below

    def of(self, values: Mapping[str, float]) -> float:
        above, below = self.terms(values)
        return above / below if below else self.empty


@dataclass(frozen=True)
class Measure:
    """A number that is known of a run, such as its precision."""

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
    # The measure that counts the cases in which this one is unknown. A total over any such case has no value.
    unknown_if: str = ""
    # Of a user's own measure: what the IRI of its property starts with. By default, the store's base.
    namespace: str = ""

    @property
    def property_name(self) -> str:
        return property_name(self.id)

    @property
    def parts(self) -> tuple[str, ...]:
        """The ids of the counts that it is a quotient of, if it is one."""
        return self.aggregate.parts if isinstance(self.aggregate, Ratio) else ()

    @property
    def sign(self) -> int:
        """1 if more is better, −1 if less is."""
        if self.direction == "neutral":
            raise OmkgError(f"neither more nor less {self.id} is better, so systems are not compared by it")
        return 1 if self.direction == "benefit" else -1

    def follows_from(self, ids: Container[str]) -> bool:
        """Whether these measures include it, or all its parts."""
        return self.id in ids or (bool(self.parts) and all(part in ids for part in self.parts))


@dataclass(frozen=True)
class Scores:
    """Values by measure id. One that is only a bound on the true value is named in `bounds`."""

    values: Mapping[str, float]
    bounds: Mapping[str, Bound] = field(default_factory=dict)


def property_name(measure_id: str) -> str:
    """The id in camel case. An underscore before a digit stays, so that f0_5 and f05 differ."""
    return re.sub(r"_([a-z])", lambda found: found[1].upper(), measure_id)


def leading_measure(measures: Iterable[Measure]) -> Measure | None:
    """The one that systems are judged by unless a user says: F1, or else the first that has a direction."""
    judged = [measure for measure in measures if measure.direction != "neutral"]
    return next((measure for measure in judged if measure.id == "f1"), next(iter(judged), None))
