"""Aggregates as standard SPARQL 1.1 expressions."""

from collections.abc import Mapping

from omkg.graph.terms import double
from omkg.model.measure import Measure, Ratio


def variable(measure_id: str) -> str:
    """What holds one observation's value."""
    return f"?_one_{measure_id}"


def aggregated(measure: Measure, stored: Mapping[str, str], aggregate: str, keep_empty: bool) -> str:
    """The measure over a group of observations. `keep_empty` defers to the stored value where a ratio is 0/0."""
    ratio = measure.aggregate if isinstance(measure.aggregate, Ratio) else None
    one = (
        variable(measure.id)
        if measure.id in stored or ratio is None
        else _quotient(ratio, "{}", double(ratio.empty))
    )
    if aggregate == "micro":
        if ratio and set(ratio.parts) <= stored.keys():
            return _quotient(ratio, "SUM({})", f"AVG({one})" if keep_empty else double(ratio.empty))
        # A published quotient comes without its counts.
        aggregate = "mean" if ratio else str(measure.aggregate)
    real = f"(1e0 * {one})"
    if aggregate in ("variance", "sd"):
        spread = f"(SUM({real} * {one}) - SUM({real}) * AVG({real})) / (COUNT(*) - 1)"
        # One value has no sample variance. It is marked -1 here, and becomes unbound in the end.
        return f"IF(COUNT(*) < 2, -1e0, IF(MIN({one}) = MAX({one}), 0e0, ABS({spread})))"
    if aggregate == "harmonic":
        inverses = f"SUM(IF({one} > 0, 1e0 / {one}, 0e0))"
        return f"IF(MIN({one}) <= 0, IF(MIN({one}) < 0, -1e0, 0e0), COUNT(*) / {inverses})"
    return f"AVG({real})" if aggregate == "mean" else f"{aggregate.upper()}({one})"


def may_be_undefined(aggregate: str) -> bool:
    """Whether a negative result stands for none: the spread of one value, the harmonic mean of negative ones."""
    return aggregate in ("variance", "sd", "harmonic")


def _quotient(ratio: Ratio, total: str, empty: str) -> str:
    above, below = (_weighted_sum(terms, total) for terms in (ratio.numerator, ratio.denominator))
    return f"IF({below} = 0, {empty}, 1e0 * ({above}) / ({below}))"


def _weighted_sum(terms: Mapping[str, float], total: str) -> str:
    return " + ".join(
        ("" if weight == 1 else f"{double(weight)} * ") + total.format(variable(part))
        for part, weight in terms.items()
    )


def square_root(value: str, result: str) -> list[str]:
    """SPARQL has no square root. From a guess within a factor of 3.2, three steps of fourth order are exact."""
    guess = "1e-16"
    for exponent in range(-15, 17):
        guess = f"IF({value} > 1e{2 * exponent - 1}, 1e{exponent}, {guess})"
    lines = [f"BIND ({guess} AS {result}_0)"]
    for step in range(3):
        x = f"{result}_{step}"
        # Two of Newton's steps in one.
        half = f"({x} + {value} / {x})"
        lines.append(f"BIND ({half} / 4 + {value} / {half} AS {result}_{step + 1})")
    return [*lines, f"BIND (IF({value} = 0, 0e0, {result}_3) AS {result})"]
