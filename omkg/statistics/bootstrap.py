"""Drawing test cases anew, with replacement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 10_000
_BATCH_WEIGHTS = 2_000_000


@dataclass(frozen=True)
class Draws:
    """Arithmetic over the cases of many resamples at once."""

    # How often each case is drawn, a row for each resample.
    counts: np.ndarray

    def total(self, values: Sequence[float]) -> np.ndarray:
        return self.counts @ np.array(values, dtype=float)

    def largest(self, values: Sequence[float | None]) -> np.ndarray:
        numbers = np.array([-np.inf if value is None else value for value in values])
        return np.nan_to_num(np.where(self.counts > 0, numbers, -np.inf).max(axis=1), neginf=0)

    def quotient(self, above: np.ndarray, below: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
        return np.where(below == 0, otherwise, above / np.where(below == 0, 1, below))


def interval(totals: np.ndarray, alpha: float) -> tuple[float, float]:
    """The percentile interval."""
    low, high = np.quantile(totals, [alpha / 2, 1 - alpha / 2])
    return float(low), float(high)


def draws(cases: int, seed: int) -> Iterator[Draws]:
    """All the resamples, a batch at a time."""
    random, batch = np.random.default_rng(seed), max(1, _BATCH_WEIGHTS // cases)
    for start in range(0, RESAMPLES, batch):
        rows = min(batch, RESAMPLES - start)
        drawn = random.integers(cases, size=(rows, cases)) + cases * np.arange(rows)[:, None]
        yield Draws(np.bincount(drawn.ravel(), minlength=rows * cases).reshape(rows, cases).astype(float))
