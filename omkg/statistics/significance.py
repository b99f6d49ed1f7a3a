"""Whether systems differ by more than chance. The tests are SciPy's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt

import numpy as np

# SciPy loads `scipy.stats` on first use. That takes most of a second, which McNemar's test need not pay.
import scipy

# Scores that differ by less than this are equal: 0.3 − 0.1 must tie with 0.5 − 0.3.
_DIGITS = 12


@dataclass(frozen=True)
class Significance:
    """A two-sided test of a against b."""

    # The cells, or the test cases, on which each did better than the other.
    a_wins: int
    b_wins: int
    p: float
    # Positive if the test's statistic favours b, negative if it favours a.
    leaning: float

    @property
    def b_better(self) -> float:
        """The posterior probability that b wins more often than a, from a uniform prior on its share."""
        return float(scipy.special.betainc(1 + self.a_wins, 1 + self.b_wins, 0.5))


@dataclass(frozen=True)
class Ranks:
    """Friedman's test of three or more systems on the same cases, with Nemenyi's post-hoc test."""

    # Each system's mean rank; 1 is the best.
    means: tuple[float, ...]
    cases: int
    statistic: float
    p: float

    def critical_difference(self, alpha: float) -> float:
        return float(scipy.stats.studentized_range.isf(alpha, len(self.means), np.inf)) * self._scale

    def nemenyi(self, first: int, second: int) -> float:
        """The p-value of one pair. It already allows for all the pairs."""
        distance = abs(self.means[first] - self.means[second]) / self._scale
        return float(scipy.stats.studentized_range.sf(distance, len(self.means), np.inf))

    @property
    def _scale(self) -> float:
        systems = len(self.means)
        return sqrt(systems * (systems + 1) / (12 * self.cases))


def mcnemar(a_wins: int, b_wins: int, variant: str = "mid-p") -> Significance:
    """From the cells that only one of the two systems decided rightly."""
    fewer, total, gap = min(a_wins, b_wins), a_wins + b_wins, abs(a_wins - b_wins)
    if total == 0:
        p = 1.0
    elif variant in ("asymptotic", "corrected"):
        p = scipy.special.chdtrc(1, max(0, gap - (variant == "corrected")) ** 2 / total)
    else:
        as_extreme, more_extreme = (min(1.0, 2 * _at_most(heads, total)) for heads in (fewer, fewer - 1))
        p = as_extreme if variant == "exact" else (as_extreme + more_extreme) / 2
    return Significance(a_wins, b_wins, float(p), b_wins - a_wins)


def _at_most(heads: int, tosses: int) -> float:
    return scipy.special.betainc(tosses - heads, heads + 1, 0.5) if heads >= 0 else 0.0


def wilcoxon(a: Sequence[float], b: Sequence[float]) -> Significance:
    """The signed-rank test of paired scores, the higher being the better. Equal pairs are dropped."""
    gains = _gains(a, b)
    if not gains.size:
        return Significance(0, 0, 1.0, 0.0)
    signed = np.sign(gains) * scipy.stats.rankdata(np.abs(gains))
    if gains.size <= 13 and np.unique(np.abs(gains)).size < gains.size:
        # SciPy would also try every change of signs here, but rank anew for each, at a second a pair.
        flips = scipy.stats.permutation_test((signed,), np.sum, permutation_type="samples", vectorized=True)
        p = flips.pvalue
    else:
        p = scipy.stats.wilcoxon(gains).pvalue
    return Significance(*wins(a, b), float(p), float(signed.sum()))


def wins(a: Sequence[float], b: Sequence[float]) -> tuple[int, int]:
    gains = _gains(a, b)
    return int((gains < 0).sum()), int((gains > 0).sum())


def _gains(a: Sequence[float], b: Sequence[float]) -> np.ndarray:
    gains = np.round(np.subtract(b, a, dtype=float), _DIGITS)
    return gains[gains != 0]


def friedman(scores: Sequence[Sequence[float]]) -> Ranks:
    """From each system's scores on the same cases, the higher being the better."""
    rounded = np.round(np.array(scores, dtype=float), _DIGITS)
    means = tuple(scipy.stats.rankdata(-rounded, axis=0).mean(axis=1).tolist())
    if (rounded == rounded[0]).all():
        return Ranks(means, rounded.shape[1], 0.0, 1.0)
    result = scipy.stats.friedmanchisquare(*rounded)
    return Ranks(means, rounded.shape[1], float(result.statistic), float(result.pvalue))


def holm(p_values: Sequence[float]) -> list[float]:
    order = sorted(range(len(p_values)), key=p_values.__getitem__)
    stepped = (min(1.0, (len(order) - place) * p_values[index]) for place, index in enumerate(order))
    adjusted = dict(zip(order, accumulate(stepped, max), strict=True))
    return [adjusted[index] for index in range(len(order))]


CORRECTIONS: dict[str, Callable[[Sequence[float]], list[float]]] = {
    "holm": holm,
    "bonferroni": lambda p_values: [min(1.0, len(p_values) * p) for p in p_values],
    "fdr": lambda p_values: scipy.stats.false_discovery_control(p_values).tolist(),
    "none": list,
}
