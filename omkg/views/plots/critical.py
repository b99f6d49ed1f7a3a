"""The critical-difference diagram: mean ranks, with bars over the systems that cannot be told apart."""

from collections.abc import Sequence
from math import ceil

from matplotlib.axes import Axes

from omkg.model.errors import OmkgError
from omkg.views.comparison.differences import friedman_of
from omkg.views.comparison.pairs import Procedure
from omkg.views.comparison.stored import all_pairs
from omkg.views.plots.canvas import COLOURS, FAINT, frame, short
from omkg.views.plots.digraph import INK
from omkg.views.plots.notes import absences, marked
from omkg.views.plots.scatters import Drawn
from omkg.views.results import NoDataError, Selection

# In inches.
_ROW, _BAR = 0.2, 0.085


def critical_difference(selection: Selection, name: str | None) -> Drawn:
    if len(selection.campaigns) > 1:
        raise OmkgError("a critical-difference diagram is of one campaign")
    measure, participants = selection.measure(name), {each.name: each for each in selection.participants}
    try:
        compared = all_pairs(selection, [measure])
        ranks = friedman_of(compared, measure)
    except OmkgError as error:
        raise NoDataError(str(error)) from None
    alpha = Procedure().alpha
    ranked = sorted(zip(ranks.means, (side.name for side in compared.systems), strict=True))
    means, distance = [mean for mean, _ in ranked], ranks.critical_difference(alpha)
    bars = cliques(means, distance) if ranks.p < alpha else [(0, len(means) - 1)]
    top, rows = 0.16 + _BAR * len(bars) + 0.1, ceil(len(ranked) / 2)
    axes = frame(5.0, top + _ROW * rows)
    axes.set(xlim=(1, len(ranked)), ylim=(top + _ROW * rows, 0), yticks=[])
    _scale(axes, len(ranked), distance)
    for level, (first, last) in enumerate(bars):
        line = {"color": COLOURS[1], "linewidth": 3, "solid_capstyle": "round", "clip_on": False, "zorder": 3}
        axes.plot([means[first], means[last]], [0.16 + _BAR * level] * 2, **line)  # type: ignore[arg-type]
    for place, (mean, system) in enumerate(ranked):
        left = place < rows
        y, edge = (
            top + _ROW * (place if left else len(ranked) - 1 - place) + _ROW / 2,
            1 if left else len(ranked),
        )
        axes.plot([mean, mean, edge], [0, y, y], color=FAINT, linewidth=0.8, clip_on=False)
        text = f"{short(system)}{marked(participants[system])} ({mean:.2f})"
        offset, side = ((-4, 0), "right") if left else ((4, 0), "left")
        axes.annotate(text, (edge, y), offset, textcoords="offset points", ha=side, va="center")
    return axes, [
        f"Mean rank by {measure.label} over {ranks.cases} cases; 1 is best. Friedman's p = {ranks.p:.2g}.",
        f"A bar joins systems that Nemenyi's test cannot tell apart at α = {alpha}.",
        *(f"{remark}." for remark in compared.remarks),
        *absences([participants[system] for _, system in ranked]),
    ]


def cliques(means: Sequence[float], distance: float) -> list[tuple[int, int]]:
    """The first and last of each longest stretch of sorted ranks that spans less than the distance."""
    found: list[tuple[int, int]] = []
    for first, mean in enumerate(means):
        last = max(index for index, other in enumerate(means) if other - mean < distance)
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found


def _scale(axes: Axes, systems: int, distance: float) -> None:
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.xaxis.tick_top()
    axes.set_xticks(range(1, systems + 1, ceil(systems / 20)))
    # With few cases the critical difference is longer than the whole scale.
    fits = distance <= systems - 1
    if fits:
        axes.plot([1, 1 + distance], [-0.36] * 2, color=INK, marker="|", linewidth=1.2, clip_on=False)
    text = f"Critical difference {distance:.2f}" + ("" if fits else ", longer than the scale")
    axes.text(1, -0.45, text, size=8.5)
