"""How well a system that says yes or no to candidates decides, over the candidates that it judged."""

from collections.abc import Callable, Mapping

from omkg.measures.comparison import Comparison, counted
from omkg.measures.families.compliance import count
from omkg.measures.families.shares import share
from omkg.measures.family import Family
from omkg.model.alignment import DENIED, EQUIVALENT, Cells
from omkg.model.candidates import Rankings
from omkg.model.measure import Measure, Ratio, Scores

_SOURCE = "Youden 1950"
_TP = count("right_yes", "Right yes", "benefit", "Accepted candidates that are in the reference.")
_FP = count("wrong_yes", "Wrong yes", "cost", "Accepted candidates that are not.")
_FN = count("wrong_no", "Wrong no", "cost", "Rejected candidates that are in the reference.")
_TN = count("right_no", "Right no", "benefit", "Rejected candidates that are not.")
_SENSITIVITY = share(
    "sensitivity",
    "Sensitivity",
    _TP.id,
    {_TP.id: 1, _FN.id: 1},
    "right_yes / (right_yes + wrong_no)",
    _SOURCE,
)
_SPECIFICITY = share(
    "specificity", "Specificity", _TN.id, {_TN.id: 1, _FP.id: 1}, "right_no / (right_no + wrong_yes)", _SOURCE
)
_ACCURACY = Measure(
    "accuracy",
    "Accuracy",
    "benefit",
    Ratio({_TP.id: 1, _TN.id: 1}, {each.id: 1 for each in (_TP, _FP, _FN, _TN)}),
    "The share of the judged candidates that are judged rightly.",
    maximum=1,
)
_YOUDEN = Measure(
    "youden", "Youden's J", "benefit", "mean", "sensitivity + specificity − 1", _SOURCE, minimum=-1, maximum=1
)


def _rejected(comparison: Comparison) -> Cells | None:
    """None for an alignment that only lists matches, since the candidates that it rejected are not known."""
    alignment = comparison.alignment
    if isinstance(alignment, Rankings):
        judged = [question for question in alignment.questions if question.decisions]
        cells = {(each.source, target, EQUIVALENT): 1.0 for each in judged for target in each.candidates}
        return cells or None
    cells = {
        (source, target, symbol.removeprefix(DENIED)): confidence
        for source, target, symbol, confidence in alignment
        if symbol.startswith(DENIED)
    }
    return cells if cells or alignment.decided else None


def _decisions(comparison: Comparison) -> Mapping[str, float] | None:
    if (rejected := _rejected(comparison)) is None:
        comparison.note(
            "it says no to no candidate and has no column of decisions, so it is not scored as a validator"
        )
        return None
    # A candidate with both answers is proposed.
    noes = counted(rejected, comparison.task).keys() - comparison.found.keys()
    missed, tp = len(noes & comparison.expected.keys()), comparison.tp
    return {_TP.id: tp, _FP.id: len(comparison.found) - tp, _FN.id: missed, _TN.id: len(noes) - missed}


def _family(measure: Measure, ratios: tuple[Measure, ...], value: Callable[..., float]) -> Family:
    """The measure has a value only where each of the ratios has something to divide by."""
    parts = {part for ratio in ratios for part in ratio.parts} if measure in ratios else set()

    def compute(comparison: Comparison) -> Scores | None:
        counts = comparison.shared(_decisions)
        if counts is None or not all(sum(counts[part] for part in ratio.parts) for ratio in ratios):
            return None
        shares = (ratio.aggregate.of(counts) for ratio in ratios if isinstance(ratio.aggregate, Ratio))
        return Scores({**counts, measure.id: value(*shares)})

    counts = (each for each in (_TP, _FP, _FN, _TN) if each.id in parts)
    return Family(measure.id, (measure, *counts), compute, ("reference",), counts_missing=False)


VALIDATION = (
    *(_family(measure, (measure,), float) for measure in (_ACCURACY, _SENSITIVITY, _SPECIFICITY)),
    _family(_YOUDEN, (_SENSITIVITY, _SPECIFICITY), lambda yes, no: yes + no - 1),
)
