"""A measure's value over many test cases, and how much it would vary with another draw of cases."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from omkg.model.measure import Measure, Ratio

RESAMPLES = 10_000
_BATCH_WEIGHTS = 2_000_000

# One run's values on each case, by measure id. They are empty for a case that the run did not cover.
Cases = Sequence[Mapping[str, float]]


def total(measure: Measure, runs: Sequence[Cases]) -> float:
    """Aggregated over the cases as a view does it, then averaged over the repeated runs."""
    return float(_totals(measure, runs, np.ones((1, len(runs[0]))))[0])


def resampled(measure: Measure, systems: Sequence[Sequence[Cases]], seed: int = 0) -> np.ndarray:
    """A row of totals for each system. All see the same draws of cases, so differences are paired."""
    batches = _weights(len(systems[0][0]), seed)
    return np.hstack([[_totals(measure, runs, weights) for runs in systems] for weights in batches])


def interval(draws: np.ndarray, alpha: float) -> tuple[float, float]:
    """The percentile interval."""
    low, high = np.quantile(draws, [alpha / 2, 1 - alpha / 2])
    return float(low), float(high)


def _weights(cases: int, seed: int) -> Iterator[np.ndarray]:
    """How often each case is drawn, a row for each resample."""
    random, batch = np.random.default_rng(seed), max(1, _BATCH_WEIGHTS // cases)
    for start in range(0, RESAMPLES, batch):
        rows = min(batch, RESAMPLES - start)
        drawn = random.integers(cases, size=(rows, cases)) + cases * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=rows * cases).reshape(rows, cases).astype(float)


def _totals(measure: Measure, runs: Sequence[Cases], weights: np.ndarray) -> np.ndarray:
    covered = np.array([weights @ [measure.id in case for case in cases] > 0 for cases in runs])
    totals = np.array([_aggregate(measure, cases, weights) for cases in runs])
    return np.where(covered, totals, 0).sum(axis=0) / np.maximum(1, covered.sum(axis=0))


def _aggregate(measure: Measure, cases: Cases, weights: np.ndarray) -> np.ndarray:
    def column(terms: Mapping[str, float]) -> np.ndarray:
        return np.array([sum(share * case.get(name, 0) for name, share in terms.items()) for case in cases])

    values, present = column({measure.id: 1.0}), np.array([measure.id in case for case in cases])
    how = measure.aggregate
    if how == "sum":
        return weights @ values
    if how in ("min", "max"):
        sign = 1 if how == "max" else -1
        return sign * np.where((weights > 0) & present, sign * values, -np.inf).max(axis=1)
    mean = weights @ values / np.maximum(1, weights @ present)
    # A published quotient comes without its counts.
    if not isinstance(how, Ratio) or not all(set(how.parts) <= case.keys() for case in cases if case):
        return mean
    below = weights @ column(how.denominator)
    return np.divide(weights @ column(how.numerator), below, out=mean, where=below != 0)
