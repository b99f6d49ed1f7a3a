"""Aggregates as standard SPARQL 1.1 expressions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from omkg.graph.terms import double
from omkg.model.measure import Measure, Ratio


@dataclass
class Totals:
    """The aggregates of one group, each under a variable. Virtuoso cannot compile them inside an expression."""

    variables: dict[str, str] = field(default_factory=dict)
    # The measures that must be read from each observation.
    read: set[str] = field(default_factory=set)

    def one(self, measure_id: str) -> str:
        self.read.add(measure_id)
        return variable(measure_id)

    def of(self, function: str, argument: str) -> str:
        plain = argument.startswith("?_one_") and argument[1:].isidentifier()
        name = f"?_{function.lower()}_{argument.removeprefix('?_one_') if plain else len(self.variables)}"
        return self.variables.setdefault(f"{function}({argument})", name)

    def projection(self) -> list[str]:
        return [f"({expression} AS {name})" for expression, name in self.variables.items()]


def variable(measure_id: str) -> str:
    """What holds one observation's value."""
    return f"?_one_{measure_id}"


def aggregated(
    totals: Totals, measure: Measure, stored: Mapping[str, str], aggregate: str, keep_empty: bool
) -> str:
    """The measure over a group of observations. `keep_empty` defers to the stored value where a ratio is 0/0."""
    ratio = measure.aggregate if isinstance(measure.aggregate, Ratio) else None
    if aggregate == "micro" and ratio and set(ratio.parts) <= stored.keys():
        kept = keep_empty and measure.id in stored
        empty = totals.of("AVG", totals.one(measure.id)) if kept else double(ratio.empty)
        return _quotient(ratio, {part: totals.of("SUM", totals.one(part)) for part in ratio.parts}, empty)
    if ratio and measure.id not in stored:
        one = _quotient(ratio, {part: totals.one(part) for part in ratio.parts}, double(ratio.empty))
    else:
        one = totals.one(measure.id)
    if aggregate == "micro":
        # A published quotient comes without its counts.
        aggregate = "mean" if ratio else str(measure.aggregate)
    return _summary(totals, one, aggregate)


def _summary(totals: Totals, one: str, aggregate: str) -> str:
    if aggregate in ("sum", "min", "max"):
        return totals.of(aggregate.upper(), one)
    count = totals.of("COUNT", "*")
    if aggregate == "mean":
        return f"1e0 * {totals.of('SUM', one)} / {count}"
    least = totals.of("MIN", one)
    if aggregate == "harmonic":
        inverses = totals.of("SUM", f"IF({one} > 0, 1e0 / {one}, 0e0)")
        return f"IF({least} > 0, {count} / {inverses}, IF({least} < 0, -1e0, 0e0))"
    total, squares = totals.of("SUM", one), totals.of("SUM", f"1e0 * {one} * {one}")
    spread = f"({squares} - 1e0 * {total} * {total} / {count}) / ({count} - 1)"
    return f"IF({count} < 2, -1e0, IF({least} = {totals.of('MAX', one)}, 0e0, ABS({spread})))"


def may_be_undefined(aggregate: str) -> bool:
    """Whether a negative result stands for none: the spread of one value, the harmonic mean of negative ones."""
    return aggregate in ("variance", "sd", "harmonic")


def _quotient(ratio: Ratio, parts: Mapping[str, str], empty: str) -> str:
    above, below = (
        " + ".join(
            ("" if weight == 1 else f"{double(weight)} * ") + parts[part] for part, weight in terms.items()
        )
        for terms in (ratio.numerator, ratio.denominator)
    )
    return f"IF({below} = 0, {empty}, 1e0 * ({above}) / ({below}))"


def square_root(value: str) -> tuple[list[str], str]:
    """SPARQL has no square root. From a guess within a factor of 3.2, three steps of fourth order are exact.

    Gives the steps, and the expression for the root.
    """
    result = f"{value}_root"

    def guess(low: int, high: int) -> str:
        """The nearest power of ten, by halving, which keeps the nesting shallow for other servers' parsers."""
        middle = (low + high + 1) // 2
        if low == high:
            return f"1e{low}"
        return f"IF({value} > 1e{2 * middle - 1}, {guess(middle, high)}, {guess(low, middle - 1)})"

    lines = [f"BIND ({guess(-16, 15)} AS {result}_0)"]
    for step in range(3):
        x = f"{result}_{step}"
        # Two of Newton's steps in one.
        half = f"({x} + {value} / {x})"
        lines.append(f"BIND ({half} / 4 + {value} / {half} AS {result}_{step + 1})")
    return lines, f"IF({value} = 0, 0e0, {result}_3)"
