"""What a system gains from being given a part of the reference.

The input is added to both results, so that copying it earns nothing.
"""

from omkg.measures.comparison import Comparison, judge
from omkg.measures.families.compliance import REPORT
from omkg.measures.families.shares import classical, confusion
from omkg.measures.family import Family
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Cells
from omkg.model.measure import Measure, Scores

_SOURCE = f"{REPORT}, Table 6.3"
_GAINS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def _given(task: MatchingTask) -> Cells:
    assert task.input is not None
    return judge(task.input, task).found


def _with_input(comparison: Comparison) -> Scores:
    found = comparison.found.keys() | comparison.task.shared(_given).keys()
    return Scores(confusion("with_input", found, comparison.expected.keys()))


def _gain(comparison: Comparison) -> Scores | None:
    task = comparison.task
    assert task.load_unaided
    unaided = task.load_unaided(comparison.system)
    if unaided is None:
        comparison.note("no gain, because there is no result of this system without the input alignment")
        return None
    after, before = WITH_INPUT.score(comparison), WITH_INPUT.score(judge(unaided, task))
    assert after and before
    return Scores(
        {
            f"{name}_gain": after.values[f"with_input_{name}"] - before.values[f"with_input_{name}"]
            for name in _GAINS
        }
    )


_MEANINGS = ("|(A ∪ I) ∩ R|, where I is the input alignment.", "|(A ∪ I) ∖ R|", "|R ∖ (A ∪ I)|")
WITH_INPUT = Family(
    "with_input",
    classical("with_input", "Input-completed", _MEANINGS, _SOURCE),
    _with_input,
    ("reference", "input"),
)
GAIN = Family(
    "gain",
    tuple(
        Measure(
            f"{name}_gain",
            f"{label} gain",
            "benefit",
            "mean",
            f"with_input_{name} of the run that was given the input, minus that of the run that was not.",
            _SOURCE,
            minimum=-1,
            maximum=1,
        )
        for name, label in _GAINS.items()
    ),
    _gain,
    ("reference", "input", "unaided"),
)
