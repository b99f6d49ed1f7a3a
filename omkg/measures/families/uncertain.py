"""Scores against a reference whose confidences say how many people agreed with each cell."""

from omkg.measures.comparison import Comparison
from omkg.measures.families.shares import classical, confusion
from omkg.measures.families.weighted import strength
from omkg.measures.family import Family
from omkg.model.measure import Scores

_SOURCE = "OAEI conference track, after Cheatham and Hitzler 2014"
MAJORITY = 0.5


def _discrete(comparison: Comparison) -> Scores:
    found, expected = (
        {cell for cell, confidence in cells.items() if confidence >= MAJORITY}
        for cells in (comparison.found, comparison.expected)
    )
    return Scores(confusion("discrete", found, expected))


def _continuous(comparison: Comparison) -> Scores:
    found, expected = comparison.found, comparison.expected
    pairs = [
        (strength(found.get(cell, 0)), strength(expected.get(cell, 0))) for cell in {**found, **expected}
    ]
    return Scores(
        {
            "continuous_tp": sum(ours * theirs for ours, theirs in pairs),
            "continuous_fp": sum(max(0, ours - theirs) for ours, theirs in pairs),
            "continuous_fn": sum(max(0, theirs - ours) for ours, theirs in pairs),
        }
    )


_SURE = "Cells with η ≥ 0.5 in "
_SUMS = ("Σ η_A η_R over A ∪ R.", "Σ max(0, η_A − η_R) over A ∪ R.", "Σ max(0, η_R − η_A) over A ∪ R.")
UNCERTAIN = (
    Family(
        "discrete",
        classical(
            "discrete", "Discrete", (_SURE + "both A and R.", _SURE + "A alone.", _SURE + "R alone."), _SOURCE
        ),
        _discrete,
        needs=("reference",),
        by_kind=True,
    ),
    Family(
        "continuous",
        classical("continuous", "Continuous", _SUMS, _SOURCE, whole=False),
        _continuous,
        needs=("reference",),
        by_kind=True,
    ),
)
