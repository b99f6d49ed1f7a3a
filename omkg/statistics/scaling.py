"""How time or memory grows with size."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log
from statistics import fmean, linear_regression


@dataclass(frozen=True)
class PowerLaw:
    """value = coefficient × size ** exponent."""

    coefficient: float
    exponent: float
    # The share of the variance of log(value) that the law explains. Two points always fit, so None.
    r_squared: float | None
    points: int

    def at(self, size: float) -> float:
        return self.coefficient * size**self.exponent


def fit_power_law(points: Iterable[tuple[float, float]]) -> PowerLaw | None:
    """Least squares on the logarithms of the positive (size, value) pairs; None without two sizes."""
    logarithms = [(log(size), log(value)) for size, value in points if size > 0 and value > 0]
    if len({size for size, _ in logarithms}) < 2:
        return None
    sizes, values = zip(*logarithms, strict=True)
    slope, intercept = linear_regression(sizes, values)
    mean = fmean(values)
    total = sum((value - mean) ** 2 for value in values)
    residual = sum((value - intercept - slope * size) ** 2 for size, value in logarithms)
    quality = 1 - residual / total if len(set(values)) > 1 else 1.0
    return PowerLaw(exp(intercept), slope, quality if len(values) > 2 else None, len(values))
