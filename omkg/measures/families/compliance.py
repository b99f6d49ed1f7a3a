"""The classical measures: counts of cells and their quotients."""

import re

from omkg.measures.comparison import Comparison
from omkg.measures.family import Family
from omkg.model.measure import Direction, Measure, Ratio, Scores

REPORT = "SEALS report"
FOUND = {"tp": 1, "fp": 1}
EXPECTED = {"tp": 1, "fn": 1}


def count(measure_id: str, label: str, direction: Direction, definition: str) -> Measure:
    return Measure(measure_id, label, direction, "sum", definition, integer=True)


def _f_ratio(alpha: float) -> Ratio:
    return Ratio({"tp": 1}, {"tp": 1, "fp": alpha, "fn": 1 - alpha})


SIZE = count("size", "Size", "neutral", "The number of distinct cells that count: tp + fp.")
COUNTS = (
    count("tp", "True positives", "benefit", "Cells that are in the reference."),
    count("fp", "False positives", "cost", "Cells that the reference contradicts or, if complete, lacks."),
    count("fn", "False negatives", "cost", "Reference cells that were not found."),
)
PRECISION = Measure(
    "precision",
    "Precision",
    "benefit",
    Ratio({"tp": 1}, FOUND),
    "tp / (tp + fp)",
    f"{REPORT}, Def. 2",
    maximum=1,
)
RECALL = Measure(
    "recall",
    "Recall",
    "benefit",
    Ratio({"tp": 1}, EXPECTED),
    "tp / (tp + fn)",
    f"{REPORT}, Def. 3",
    maximum=1,
)
F1 = Measure("f1", "F1", "benefit", _f_ratio(0.5), "2 tp / (2 tp + fp + fn)", f"{REPORT}, Def. 5", maximum=1)
FALLOUT = Measure(
    "fallout",
    "Fallout",
    "cost",
    Ratio({"fp": 1}, FOUND),
    "fp / (tp + fp). Information retrieval uses the word for fp / (fp + tn).",
    f"{REPORT}, Def. 4",
    maximum=1,
)
OVERALL = Measure(
    "overall",
    "Overall",
    "benefit",
    Ratio({"tp": 1, "fp": -1}, EXPECTED),
    "1 − (fp + fn) / (tp + fn); negative when precision is below one half.",
    f"{REPORT}, Def. 6",
    minimum=None,
    maximum=1,
)
HAMMING = Measure(
    "hamming",
    "Hamming distance",
    "cost",
    Ratio({"fp": 1, "fn": 1}, {"tp": 1, "fp": 1, "fn": 1}),
    "(fp + fn) / (tp + fp + fn), the Jaccard distance.",
    f"{REPORT}, Def. 7",
    maximum=1,
)


def counts(comparison: Comparison) -> dict[str, float]:
    tp, found, expected = comparison.tp, len(comparison.found), len(comparison.expected)
    return {"size": found, "tp": tp, "fp": found - tp, "fn": expected - tp}


def _score(comparison: Comparison) -> Scores:
    values = counts(comparison)
    if comparison.task.profile.empty_is_perfect:
        no_cells, no_reference = not comparison.found, not comparison.expected
        empty = {"precision": no_cells, "recall": no_reference, "f1": no_cells and no_reference}
        values |= {measure: 1.0 for measure, applies in empty.items() if applies}
    return Scores(values)


COMPLIANCE = Family(
    "compliance",
    (SIZE, *COUNTS, PRECISION, RECALL, F1, FALLOUT, OVERALL, HAMMING),
    _score,
    needs=("reference",),
    by_kind=True,
)
# Stands in for the family above where there is no reference.
SIZE_ALONE = Family("size", (SIZE,), lambda comparison: Scores({"size": len(comparison.found)}), by_kind=True)


def f_family(name: str) -> Family | None:
    """F for any β (`f2`, `f0.5`) or α (`f_alpha_0.3`); an id has `_` for the decimal point."""
    found = re.fullmatch(r"f(_alpha_|_beta_|_?)(\d{1,4}(?:[._]\d{1,6})?)", name)
    if not found:
        return None
    value, by_alpha = float(found[2].replace("_", ".")), found[1] == "_alpha_"
    if by_alpha and value > 1:
        return None
    shown = f"{value:.6f}".rstrip("0").rstrip(".")
    measure = Measure(
        f"f{'_alpha_' if by_alpha else ''}{shown.replace('.', '_')}",
        f"F(α={shown})" if by_alpha else f"F{shown}",
        "benefit",
        _f_ratio(value if by_alpha else 1 / (1 + value**2)),
        "tp / (tp + α fp + (1 − α) fn), where α = 1 / (1 + β²).",
        f"{REPORT}, Def. 5",
        maximum=1,
    )
    return Family(measure.id, (measure, *COUNTS), lambda c: Scores(counts(c)), ("reference",), by_kind=True)
