"""Plots of what a confidence threshold does: precision against recall, and F against the threshold."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from omkg.model.errors import OmkgError
from omkg.model.measure import Ratio
from omkg.views.plots.canvas import caption, frame, legend, look, short
from omkg.views.plots.notes import absences, marked, the_best, unreadable
from omkg.views.plots.scatters import Drawn
from omkg.views.plots.sweeps import Sweep, read_sweeps
from omkg.views.results import Selection

_MOST_LINES = 20
_STEPS = 100


def precision_recall(selection: Selection, _: str | None) -> Drawn:
    sweeps, notes = _sweeps(selection)
    axes = frame()
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    _lines(axes, sweeps, np.linspace(0, 1, _STEPS + 1), [sweep.curve(_STEPS) for sweep in sweeps])
    return axes, ["The best precision at each recall or beyond, averaged over the test cases.", *notes]


def threshold(selection: Selection, name: str | None) -> Drawn:
    sweeps, notes = _sweeps(selection)
    measure = selection.measure(name)
    ratio = measure.aggregate
    if not isinstance(ratio, Ratio) or not set(ratio.parts) <= {"tp", "fp", "fn"}:
        raise OmkgError(f"a threshold plot takes precision, recall or an F-measure, not {measure.id}")
    # The scale is 0 to 1, unless a system has its own.
    low = min([0.0, *(sweep.points[-1].threshold for sweep in sweeps if sweep.points)])
    high = max([1.0, *(sweep.best.threshold for sweep in sweeps)])
    steps = np.round(np.linspace(low, high, 2 * _STEPS + 1), 12)
    axes = frame()
    axes.set(xlabel="Confidence threshold", ylabel=caption(measure), xlim=(low, high))
    values = [[ratio.of(point._asdict()) for point in sweep.at(steps.tolist())] for sweep in sweeps]
    _lines(axes, sweeps, steps, values)
    axes.set_ylim(bottom=min(0, *map(min, values)))
    return axes, ["Of the cells whose confidence is at least the threshold, over all the test cases.", *notes]


def _sweeps(selection: Selection) -> tuple[Sequence[Sweep], list[str]]:
    readable, notes = selection.readable(), unreadable(selection)
    sweeps, more = the_best(read_sweeps(readable), _MOST_LINES)
    if not all(sweep.graded for sweep in sweeps):
        notes.insert(0, "Dashed: the system gives all its cells the same confidence.")
    if any(len(sweep.participant.repeats) > 1 for sweep in sweeps):
        notes.append("Of repeated runs, the first is drawn.")
    return sweeps, [*notes, *more, *absences([sweep.participant for sweep in sweeps])]


def _lines(axes: Axes, sweeps: Sequence[Sweep], steps: np.ndarray, values: Sequence[Sequence[float]]) -> None:
    every = len(steps) // 5
    lines = [
        axes.plot(
            steps,
            heights,
            linestyle="-" if sweep.graded else (0, (4, 2)),
            linewidth=1.2,
            # Staggered, so that the marks of lines that coincide can all be seen.
            markevery=(every * (2 * index + 1) // (2 * len(sweeps)), every),
            **look(index),
        )[0]
        for index, (sweep, heights) in enumerate(zip(sweeps, values, strict=True))
    ]
    axes.grid()
    legend(axes, lines, [short(sweep.participant.name) + marked(sweep.participant) for sweep in sweeps])
