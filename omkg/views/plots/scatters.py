"""Plots with a point for each system: the precision/recall triangle, and quality against a cost."""

from collections.abc import Sequence
from math import dist, sqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from omkg.graph.campaigns.published import WHOLE_TRACK
from omkg.measures.families.efficiency import USUAL_COSTS
from omkg.model.errors import OmkgError
from omkg.model.factors import level_text, system_name
from omkg.model.measure import Measure
from omkg.model.names import in_natural_order
from omkg.model.rows import BOUND_SUFFIX, Row, bound_in
from omkg.views.plots.canvas import COLOURS, FAINT, GRID, caption, frame, legend, logarithmic, look, short
from omkg.views.plots.labels import label_points
from omkg.views.plots.layers import Point
from omkg.views.plots.notes import absences, left_out, marked, the_best, unreadable
from omkg.views.results import NoDataError, Participant, Selection

Drawn = tuple[Axes, list[str]]

_MOST_POINTS = 40


def in_triangle(precision: float, recall: float) -> Point:
    """At the distance `precision` from (0, 0) and `recall` from (1, 0). They must add up to 1 or more."""
    x = (precision**2 - recall**2 + 1) / 2
    return x, sqrt(max(0.0, precision**2 - x**2))


def triangle(selection: Selection, _: str | None, by: str | None = None) -> Drawn:
    measures = [selection.measure("precision"), selection.measure("recall")]
    rows, notes = _scored(selection, measures)
    inside = [(participant, row) for participant, row in rows if row["precision"] + row["recall"] >= 1 - 1e-9]
    outside = [participant for participant, row in rows if row["precision"] + row["recall"] < 1 - 1e-9]
    inside.sort(key=lambda pair: 1 / max(pair[1]["precision"], 1e-9) + 1 / max(pair[1]["recall"], 1e-9))
    drawn, more = the_best(inside, _MOST_POINTS)
    points = [in_triangle(row["precision"], row["recall"]) for _, row in drawn]
    crowded = any(sum(dist(point, other) < 0.08 for other in points) > 5 for point in points)
    width = 8.5 if crowded else 6.2
    axes = frame(width, width * 0.9)
    axes.set(xlim=(0, 1), ylim=(0, 0.9))
    axes.set_axis_off()
    _triangle_grid(axes)
    _points(axes, selection, drawn, points, measures, by, margin=40)
    return axes, [
        "Precision is the distance from the left corner, recall from the right. Dotted lines are equal F1.",
        *more,
        *left_out("precision and recall add up to less than 1", outside),
        *notes,
        *absences([participant for participant, _ in drawn]),
    ]


def _triangle_grid(axes: Axes) -> None:
    for level in (0.2, 0.4, 0.6, 0.8, 1.0):
        arc = np.array(
            [in_triangle(level, other) for other in 1 - level + level * np.linspace(0, 1, 60) ** 2]
        )
        style = {"color": FAINT if level == 1 else GRID, "linewidth": 0.9, "clip_on": False, "zorder": 1}
        for x, name, side in ((arc[:, 0], "P", -1), (1 - arc[:, 0], "R", 1)):
            axes.plot(x, arc[:, 1], **style)  # type: ignore[arg-type]
            if level < 1:
                _remark(
                    axes,
                    f"{name} {level}",
                    (x[-1], arc[-1, 1]),
                    (5 * side, 2),
                    "left" if side > 0 else "right",
                )
    for f1 in (0.6, 0.7, 0.8, 0.9):
        precisions = np.linspace(f1 / (2 - f1), 1, 80)
        line = np.array([in_triangle(p, f1 * p / (2 * p - f1)) for p in precisions])
        axes.plot(*line.T, color=FAINT, linewidth=0.6, linestyle=":", zorder=1)
        _remark(axes, f"F1 {f1}", tuple(line[4]), (2, -8), "left")
    axes.plot([0, 1], [0, 0], color=FAINT, linewidth=0.9, clip_on=False)
    for x, name in ((0, "recall"), (1, "precision")):
        axes.annotate(name, (x, 0), (0, -13), textcoords="offset points", ha="center", size=10)


def _remark(axes: Axes, text: str, at: Point, offset: Point, side: str) -> None:
    axes.annotate(text, at, offset, textcoords="offset points", ha=side, size=7, color=FAINT)


def runtime(selection: Selection, name: str | None, cost: str | None = None, by: str | None = None) -> Drawn:
    if not (cost := cost or next(filter(selection.holds, USUAL_COSTS), None)):
        raise NoDataError(f"{selection.title} has no run times; `omkg run` or `omkg import table` gives them")
    quality, time = selection.measure(name), selection.measure(cost)
    if time.direction == "benefit" or time == quality:
        raise OmkgError(f"{time.id} is no cost to set {quality.id} against")
    rows, notes = _scored(selection, (quality, time))
    # A total over fewer cases would look fast.
    untimed = {
        each.name
        for each, _ in rows
        if each.measured(time) != each.tests and set(each.measured(time)) != {WHOLE_TRACK}
    }
    rows = [(m, {**row, time.id + BOUND_SUFFIX: "lower"} if m.name in untimed else row) for m, row in rows]
    if untimed:
        notes.append(f"A total that lacks the {time.label.lower()} of some case is a lower bound.")
    exact = [(row[time.id], row[quality.id]) for _, row in rows if not _bounded(row, (quality, time))]
    front = _pareto(exact, quality.sign)
    # A cheap system on the front is drawn however low it scores.
    rows.sort(
        key=lambda pair: (
            (pair[1][time.id], pair[1][quality.id]) not in front,
            -quality.sign * pair[1][quality.id],
        )
    )
    drawn, more = the_best(rows, _MOST_POINTS)
    points = [(row[time.id], row[quality.id]) for _, row in drawn]
    axes = frame() if len(drawn) <= 16 else frame(8, 5.5)
    axes.set(xlabel=caption(time), ylabel=caption(quality))
    axes.grid()
    times = [seconds for seconds, _ in points]
    if min(times) > 0 and max(times) > 10 * min(times):
        logarithmic(axes.xaxis, times)
    if len(exact) > 1:
        ring: dict[str, Any] = {"color": COLOURS[1], "marker": "o", "markersize": 9, "fillstyle": "none"}
        axes.plot(*zip(*front, strict=True), linestyle="", **ring)
        more.insert(0, "A ring marks a system that no other beats on both counts.")
    axes.update_datalim(points)
    axes.margins(0.1)
    _points(axes, selection, drawn, points, (quality, time), by)
    return axes, [*more, *notes, *absences([participant for participant, _ in drawn])]


def _pareto(points: Sequence[Point], better: int) -> list[Point]:
    front: list[Point] = []
    for point in sorted(points, key=lambda point: (point[0], -better * point[1])):
        if not front or better * point[1] > better * front[-1][1]:
            front.append(point)
    return front


def _scored(
    selection: Selection, measures: Sequence[Measure]
) -> tuple[list[tuple[Participant, Row]], list[str]]:
    readable, notes = selection.readable(), unreadable(selection)
    ids = [measure.id for measure in measures]
    rows = [
        (participant, row)
        for participant, row in readable.rows(ids)
        if all(row[name] is not None for name in ids)
    ]
    if not rows:
        raise NoDataError(f"no system of {selection.title} has readable results with {' and '.join(ids)}")
    shown = {participant.name for participant, _ in rows}
    lacking = [participant for participant in readable.participants if participant.name not in shown]
    if any(_bounded(row, measures) for _, row in rows):
        notes.append("A hollow mark is only a bound.")
    return rows, notes + left_out(f"it has no {' or no '.join(ids)}", lacking)


def _bounded(row: Row, measures: Sequence[Measure]) -> bool:
    return any(bound_in(row, measure.id) for measure in measures)


def _points(
    axes: Axes,
    selection: Selection,
    rows: Sequence[tuple[Participant, Row]],
    points: Sequence[Point],
    measures: Sequence[Measure],
    by: str | None,
    margin: float = 0,
) -> None:
    """A bound is hollow. Each campaign, or each level of the factor `by`, has its own look."""
    factor = by and selection.factor(by)
    own = [str(each.factors.get(factor, "–")) if factor else each.campaign.name for each, _ in rows]
    groups = in_natural_order(set(own)) if factor else [campaign.name for campaign in selection.campaigns]
    for (_, row), point, group in zip(rows, points, own, strict=True):
        fill: dict[str, Any] = {"markerfacecolor": "white"} if _bounded(row, measures) else {}
        axes.plot(*point, **look(groups.index(group)), **fill, clip_on=False, zorder=3)
    if len(groups) > 1:
        keys = [axes.plot([], linestyle="", **look(index))[0] for index in range(len(groups))]
        legend(axes, keys, [short(level_text(factor, group) if factor else group) for group in groups])
    axes.autoscale_view()
    if rows:
        names = [short(_label(each, selection, factor)) + marked(each, row, measures) for each, row in rows]
        label_points(axes, points, names, margin)


def _label(participant: Participant, selection: Selection, shown: str | None) -> str:
    """Among configurations of one tool, only the levels that vary and that the look does not show."""
    if not participant.factors or len({each.tool for each in selection.participants}) > 1:
        return participant.system
    varying = (
        name for name in participant.factors if name != shown and len(selection.factors[name].levels) > 1
    )
    return system_name("", {name: str(participant.factors[name]) for name in varying}) or participant.system
