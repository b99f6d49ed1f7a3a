"""Scores at every confidence threshold, from one sorted pass.

To pool several cases, chain their pairs and add up their expected cells.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import F1, PRECISION, RECALL, REPORT
from omkg.measures.family import Family
from omkg.model.measure import Measure, Ratio, Scores

_RATIOS = [m.aggregate for m in (PRECISION, RECALL, F1) if isinstance(m.aggregate, Ratio)]


class ThresholdScores(NamedTuple):
    """The scores of the cells whose confidence is at least the threshold."""

    threshold: float
    tp: int
    fp: int
    fn: int
    precision: float
    recall: float
    f1: float


def _point(threshold: float, tp: int, fp: int, expected: int) -> ThresholdScores:
    counts = {"tp": tp, "fp": fp, "fn": expected - tp}
    precision, recall, f1 = (ratio.of(counts) for ratio in _RATIOS)
    return ThresholdScores(threshold, tp, fp, expected - tp, precision, recall, f1)


def judged(comparison: Comparison) -> list[tuple[float, bool]]:
    """Each counted cell's confidence, and whether it is right."""
    return [(confidence, cell in comparison.expected) for cell, confidence in comparison.found.items()]


def sweep(cells: Iterable[tuple[float, bool]], expected: int) -> list[ThresholdScores]:
    """A point for each distinct confidence, the highest first. Tied cells enter together."""
    points, tp, size = [], 0, 0
    for confidence, tied in groupby(sorted(cells, key=itemgetter(0), reverse=True), itemgetter(0)):
        verdicts = [right for _, right in tied]
        tp, size = tp + sum(verdicts), size + len(verdicts)
        points.append(_point(confidence, tp, size - tp, expected))
    return points


def at_thresholds(
    points: Sequence[ThresholdScores], thresholds: Iterable[float], expected: int
) -> list[ThresholdScores]:
    """A sweep read off at chosen thresholds."""
    places = (
        (threshold, bisect_right(points, -threshold, key=lambda p: -p.threshold)) for threshold in thresholds
    )
    return [
        points[place - 1]._replace(threshold=threshold) if place else _point(threshold, 0, 0, expected)
        for threshold, place in places
    ]


def best_threshold(points: Sequence[ThresholdScores]) -> ThresholdScores | None:
    """The point with the highest F1, and among equals the highest threshold. None without cells."""
    return max(points, key=lambda point: (point.f1, point.threshold), default=None)


def precision_recall_curve(points: Sequence[ThresholdScores], steps: int = 10) -> list[tuple[float, float]]:
    """(recall, precision) at even steps: the best precision at that recall or beyond, 0 if unreached."""
    curve, best, rest = [], 0.0, list(points)
    for step in range(steps, -1, -1):
        while rest and rest[-1].tp * steps >= step * (rest[-1].tp + rest[-1].fn):
            best = max(best, rest.pop().precision)
        curve.append((step / steps, best))
    return curve[::-1]


def average_precision(points: Sequence[ThresholdScores]) -> float:
    """The area under the curve: each gain in recall, times the precision at which it is made."""
    recalls = [0.0, *(point.recall for point in points)]
    return min(
        1.0,
        sum(
            (point.recall - before) * point.precision for point, before in zip(points, recalls, strict=False)
        ),
    )


def _swept(comparison: Comparison) -> list[ThresholdScores]:
    return sweep(judged(comparison), len(comparison.expected))


def _threshold(comparison: Comparison) -> Scores | None:
    best = best_threshold(comparison.shared(_swept))
    return Scores({"best_threshold": best.threshold}) if best else None


def _score(comparison: Comparison) -> Scores:
    points = comparison.shared(_swept)
    best = best_threshold(points)
    values = {f"best_{name}": getattr(best, name, 0.0) for name in ("precision", "recall", "f1")}
    return Scores(values | {"average_precision": average_precision(points)})


def _at_best(name: str, label: str) -> Measure:
    definition, source = f"{label} at the best threshold of each case.", f"{REPORT}, Table 6.5"
    return Measure(
        f"best_{name}", f"{label} at the best threshold", "benefit", "mean", definition, source, maximum=1
    )


# Apart from the rest, because an empty alignment has no threshold but still scores 0.
BEST_THRESHOLD = Family(
    "best_threshold",
    (
        Measure(
            "best_threshold",
            "Best threshold",
            "neutral",
            "mean",
            "The confidence t at which the cells with η ≥ t have the highest F1; the highest such t.",
            f"{REPORT}, Table 6.5",
            minimum=None,
            shown_with=("best_f1",),
        ),
    ),
    _threshold,
    needs=("reference",),
)
CURVE = Family(
    "curve",
    (
        _at_best("precision", "Precision"),
        _at_best("recall", "Recall"),
        _at_best("f1", "F1"),
        Measure(
            "average_precision",
            "Average precision",
            "benefit",
            "mean",
            "Σ (recall at t − recall at the t before) × precision at t, over falling thresholds t.",
            f"{REPORT}, Figure 6.1",
            maximum=1,
        ),
    ),
    _score,
    needs=("reference",),
)
