"""A heat map of systems by test cases."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from omkg.model.limits import HEAT_MAP_TESTS
from omkg.model.measure import Measure
from omkg.model.rows import sign_of
from omkg.views.plots.canvas import brief, caption, frame, short
from omkg.views.plots.digraph import INK
from omkg.views.plots.notes import the_best
from omkg.views.plots.scatters import Drawn
from omkg.views.results import NoDataError, Participant, Selection

_MOST_SYSTEMS = 60
# Beyond this many squares their numbers are left out, as too slow to draw and too many to read.
_MOST_NUMBERS = 900
_LUMINANCE = (0.2126, 0.7152, 0.0722)
_MARKS = {
    "†": "† missing or failed, and scored as an empty alignment",
    "×": "× missing or failed",
    "?": "? unreadable",
    "–": "– no value",
}


def heatmap(selection: Selection, name: str | None) -> Drawn:
    measure = selection.measure(name)
    participants = {each.name: each for each in selection.participants}
    tests = sorted(
        {
            test
            for each in participants.values()
            for test in (*each.measured(measure), *each.absent, *each.unreadable)
        }
    )
    if len(tests) > HEAT_MAP_TESTS:
        raise NoDataError(
            f"a heat map shows up to {HEAT_MAP_TESTS} cases, not {len(tests)}; choose some with `tests=`"
        )
    values = {name: [_value(each, measure, test) for test in tests] for name, each in participants.items()}
    if np.isnan(list(values.values())).all():
        raise NoDataError(f"{selection.title} has no values of {measure.id} for these systems")
    better = -1 if measure.direction == "cost" else 1
    systems, notes = the_best(
        sorted(values, key=lambda label: _standing(values[label], better)), _MOST_SYSTEMS
    )
    grid = np.array([values[label] for label in systems])
    numbered = grid.size <= _MOST_NUMBERS
    width = (0.34 if measure.maximum == 1 else 0.46) if numbered else 0.16
    axes = frame(max(2.4, width * len(tests)), max(0.9, (0.27 if numbered else 0.17) * len(systems)))
    low, high = (measure.minimum, 1) if measure.maximum == 1 else (None, None)
    # Dark is good, whichever way the measure runs.
    colours = colormaps["YlGnBu" if better > 0 else "YlGnBu_r"]
    mesh = axes.pcolormesh(grid, cmap=colours, vmin=low, vmax=high, edgecolors="white", linewidth=0.4)
    _axes(axes, systems, tests)
    bar = axes.inset_axes((1 + 0.14 / axes.bbox.width * 72, 0, 0.13 / axes.bbox.width * 72, 1))
    axes.figure.colorbar(mesh, cax=bar, label=caption(measure), format=FuncFormatter(lambda v, _: brief(v)))
    used: set[str] = set()
    for (y, x), value in np.ndenumerate(grid):
        text = _text(participants[systems[y]], tests[x], value, measure, numbered)
        dark = not np.isnan(value) and np.dot(colours(mesh.norm(value))[:3], _LUMINANCE) < 0.52
        used.update(text)
        if text:
            ink = "white" if dark else INK
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=7, color=ink, in_layout=False)
    explained = [words for mark, words in _MARKS.items() if mark in used]
    if used.intersection("≥≤≈"):
        explained.append("≥, ≤ or ≈ only a bound")
    return axes, [*notes, "; ".join(explained) + "."] if explained else notes


def _value(participant: Participant, measure: Measure, test: str) -> float:
    value = participant.total(measure, [test])
    return np.nan if value is None else value


def _standing(values: Sequence[float], better: int) -> tuple[int, float]:
    known = [value for value in values if not np.isnan(value)]
    return -len(known), -better * fmean(known or [0])


def _text(participant: Participant, test: str, value: float, measure: Measure, numbered: bool) -> str:
    unread, absent = test in participant.unreadable, test in participant.absent
    if np.isnan(value):
        return "?" if unread else "×" if absent else "–"
    number = f"{value:.2f}".removeprefix("0") if measure.maximum == 1 else brief(value)
    mark = "?" if unread else "†" if absent else ""
    return sign_of(participant.bound(measure, [test])) + (number if numbered else "") + mark


def _axes(axes: Axes, systems: Sequence[str], tests: Sequence[str]) -> None:
    axes.set_yticks(np.arange(len(systems)) + 0.5, list(map(short, systems)))
    slant = {"rotation": 45, "ha": "right"} if axes.bbox.width / len(tests) > 20 else {"rotation": 90}
    axes.set_xticks(np.arange(len(tests)) + 0.5, list(map(short, tests)), size=8, **slant)
    if slant["rotation"] == 45:
        for label in axes.get_xticklabels():
            label.set_rotation_mode("anchor")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
