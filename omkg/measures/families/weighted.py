"""Measures that weigh each cell by its confidence."""

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import REPORT, count
from omkg.measures.family import Family
from omkg.model.alignment import Cells
from omkg.model.measure import Measure, Ratio, Scores

_API = "Alignment API, WeightedPREvaluator"


def strength(confidence: float) -> float:
    return min(1.0, max(0.0, confidence))


def _gap(cells: Cells, other: Cells) -> float:
    return sum(abs(strength(value) - strength(other.get(cell, 0.0))) for cell, value in cells.items())


def _score(comparison: Comparison) -> Scores:
    found, expected = comparison.found, comparison.expected
    found_gap = _gap(found, expected)
    missed = sum(strength(value) for cell, value in expected.items() if cell not in found)
    return Scores(
        {
            "weighted_found": len(found),
            "weighted_expected": len(expected),
            "weighted_union": len(found) + len(expected) - comparison.tp,
            "found_gap": found_gap,
            "expected_gap": _gap(expected, found),
            "union_gap": found_gap + missed,
        }
    )


def _agreement(measure_id: str, label: str, side: str, definition: str) -> Measure:
    ratio = Ratio({f"weighted_{side}": 1, f"{side}_gap": -1}, {f"weighted_{side}": 1})
    return Measure(measure_id, label, "benefit", ratio, definition, _API, maximum=1)


WEIGHTED = Family(
    "weighted",
    (
        _agreement("weighted_precision", "Weighted precision", "found", "1 − Σ |η_A − η_R| / |A|, over A."),
        _agreement("weighted_recall", "Weighted recall", "expected", "1 − Σ |η_A − η_R| / |R|, over R."),
        Measure(
            "weighted_hamming",
            "Weighted Hamming distance",
            "cost",
            Ratio({"union_gap": 1}, {"weighted_union": 1}),
            "Σ |η_A − η_R| / |A ∪ R|, over A ∪ R.",
            f"{REPORT}, Def. 8",
            maximum=1,
        ),
        count("weighted_found", "Cells weighed", "neutral", "|A|"),
        count("weighted_expected", "Reference cells weighed", "neutral", "|R|"),
        count("weighted_union", "All cells weighed", "neutral", "|A ∪ R|"),
        Measure("found_gap", "Confidence gap over A", "cost", "sum", "Σ |η_A − η_R| over A."),
        Measure("expected_gap", "Confidence gap over R", "cost", "sum", "Σ |η_A − η_R| over R."),
        Measure("union_gap", "Confidence gap over A ∪ R", "cost", "sum", "Σ |η_A − η_R| over A ∪ R."),
    ),
    _score,
    needs=("reference",),
    by_kind=True,
)
