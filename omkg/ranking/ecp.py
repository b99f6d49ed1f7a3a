"""Expert-based collective performance (ECP) and the outranking that follows from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from omkg.model.measure import Measure, Ratio
from omkg.ranking.likelihood import Array
from omkg.ranking.weights import INTERVAL, Weights

COUNTS = ("tp", "fp", "fn")
SCORE_DRAWS = 16_384
# Stands for the infinity that a score of 0 brings to a harmonic mean or a product.
_ABYSS = 1e9


@dataclass(frozen=True, eq=False)
class EcpSummary:
    """Each array has a row per system, in the order of the scores."""

    ecp: Array
    low: Array
    high: Array
    # The probability that the row's system beats the column's (Equation 16). A tie counts half.
    outranking: Array
    # The probability of each rank. Tied systems share their ranks evenly.
    ranks: Array


def scale(scores: Array, measures: Sequence[Measure], aggregation: str = "mean") -> Array:
    """Systems by criteria, onto 0 to 1 with 1 the best: x / max, and for a cost 1 − x / max.

    A column with negative values is first shifted to start at 0.
    """
    shifted = scores - np.minimum(scores.min(axis=-2, keepdims=True), 0)
    largest = shifted.max(axis=-2, keepdims=True)
    shares = shifted / np.where(largest > 0, largest, 1)
    scaled = np.where([measure.direction == "cost" for measure in measures], 1 - shares, shares)
    if aggregation == "mean":
        return scaled
    # A criterion on which all score 0 separates none, and must not bring all down to 0.
    return np.where(scaled.any(axis=-2, keepdims=True), scaled, 1)


def linearised(scaled: Array, aggregation: str) -> Array:
    """The scores on the axis along which the aggregation is a weighted sum, larger being better."""
    if aggregation == "mean":
        return scaled
    with np.errstate(divide="ignore"):
        return np.maximum(-1 / scaled if aggregation == "harmonic" else np.log(scaled), -_ABYSS)


def aggregate(scaled: Array, weights: Array, aggregation: str) -> Array:
    """ECP for each draw of the weights (rows) and each system (columns)."""
    total = np.einsum("...sc,...c->...s", linearised(scaled, aggregation), weights)
    if aggregation != "mean":
        total = np.where(scaled.all(axis=-1), -1 / total if aggregation == "harmonic" else np.exp(total), 0)
    # Rounding lets equal scores tie whatever the order of summing.
    return total.round(12)


def outcome(
    scores: Array,
    measures: Sequence[Measure],
    weights: Weights,
    aggregation: str = "mean",
    counts: Array | None = None,
    seed: int = 0,
) -> EcpSummary:
    """Rank systems (rows of `scores`). Given their tp, fp and fn, the scores are uncertain too."""
    if counts is None:
        draws = aggregate(scale(scores, measures, aggregation), weights.draws, aggregation)
    else:
        draws = np.vstack(list(_uncertain(scores, measures, weights, aggregation, counts, seed)))
    low, high = np.quantile(draws, INTERVAL, axis=0)
    return EcpSummary(draws.mean(axis=0).round(12), low, high, *_compare(np.ascontiguousarray(draws.T)))


def is_sampled(measure: Measure) -> bool:
    """Whether the measure follows from tp, fp and fn, so that their uncertainty carries over."""
    ratio = measure.aggregate
    return isinstance(ratio, Ratio) and {*ratio.parts} <= {*COUNTS}


def _uncertain(
    scores: Array, measures: Sequence[Measure], weights: Weights, aggregation: str, counts: Array, seed: int
) -> Iterator[Array]:
    """Gamma variables make precision Beta(tp + 1, fp + 1) and recall Beta(tp + 1, fn + 1), jointly."""
    random = np.random.default_rng([seed, 1])
    for block in np.array_split(np.resize(weights.draws, (SCORE_DRAWS, len(measures))), 16):
        drawn = dict(
            zip(COUNTS, random.gamma(counts.T[:, None] + 1, size=(3, len(block), len(scores))), strict=True)
        )
        varied = np.repeat(scores[None], len(block), axis=0)
        for column, measure in enumerate(measures):
            if isinstance(ratio := measure.aggregate, Ratio) and is_sampled(measure):
                above, below = (
                    sum(weight * drawn[part] for part, weight in terms.items())
                    for terms in (ratio.numerator, ratio.denominator)
                )
                varied[:, :, column] = above / below
        yield aggregate(scale(varied, measures, aggregation), block, aggregation)


def _compare(draws: Array) -> tuple[Array, Array]:
    systems, total = draws.shape
    beaten, ranks = np.empty((systems, systems)), np.empty((systems, systems))
    for system, own in enumerate(draws):
        better = draws > own
        beaten[system] = better.mean(axis=1)
        first, tied = better.sum(axis=0), (draws == own).sum(axis=0)
        steps = np.bincount(first, 1 / tied, systems + 1) - np.bincount(first + tied, 1 / tied, systems + 1)
        ranks[system] = np.cumsum(steps)[:systems] / total
    return (1 + beaten.T - beaten) / 2, np.abs(ranks.round(12))


def places(values: Sequence[float]) -> list[int]:
    """Ranks with the largest first. Equal values share the better rank: 1, 2, 2, 4."""
    return [1 + sum(other > value + 1e-12 for other in values) for value in values]


def weighted_f(precision: float, recall: float, precision_weight: float, recall_weight: float) -> float:
    """The harmonic mean of precision and recall under their weights."""
    below = precision_weight * recall + recall_weight * precision
    return (precision_weight + recall_weight) * precision * recall / below if below else 0.0
