"""Names beside their points, none on top of another."""

from collections.abc import Sequence
from math import cos, radians, sin
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from omkg.views.plots.canvas import FAINT
from omkg.views.plots.layers import Point

# All lengths are in points.
_DOT, _GAP = 4.0, 1.0
_DISTANCES = (6, 14, 22, 32, 44, 58, 76, 98, 125, 160, 200, 250)
_ANGLES = (0, 180, 90, 270, 30, 330, 150, 210, 60, 300, 120, 240, 15, 345, 165, 195, 45, 315, 135, 225)
# The direction from a point to each place for its name, and how far away that is.
_HEADINGS = np.array([(cos(radians(angle)), sin(radians(angle))) for _ in _DISTANCES for angle in _ANGLES])
_REACH = np.repeat(_DISTANCES, len(_ANGLES))
# So that no grid line strikes a name through.
_BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.3}
_ALONG = np.linspace(0.12, 1, 16)


def label_points(axes: Axes, points: Sequence[Point], names: Sequence[str], margin: float = 0) -> None:
    """Each name takes the nearest free place, with a line to its point if that is far.

    The axes' limits must be final. Names keep within `margin` of the axes, and clear of their other texts.
    """
    spots = axes.transData.transform(points)
    dots = np.hstack([spots - _DOT, spots + _DOT])
    taken = np.array([text.get_window_extent().extents for text in axes.texts]).reshape(-1, 4)
    bounds, leaders = axes.bbox.padded(margin).extents, np.empty((0, 2))
    crowding = (np.linalg.norm(spots[:, None] - spots, axis=2) < 30).sum(axis=1)
    for index in np.argsort(-crowding, kind="stable"):
        text = axes.annotate(names[index], points[index], (0, 0), textcoords="offset points", size=8.5)
        text.set(ha="center", va="center", bbox=_BACKING)
        half = np.array(text.get_window_extent().size) / 2 + _GAP
        ends = spots[index] + _HEADINGS * _REACH[:, None]
        centres = ends + np.clip(_HEADINGS * 3, -1, 1) * half
        boxes = np.hstack([centres - half, centres + half])
        lines = spots[index] + (ends - spots[index])[:, None] * _ALONG[:, None]
        others = np.delete(dots, index, axis=0)
        cost = (
            _REACH
            + 10_000 * _overlaps(boxes, np.vstack([taken, others]))
            + 1000 * ((boxes[:, :2] < bounds[:2]) | (boxes[:, 2:] > bounds[2:])).any(axis=1)
            + 60 * _overlaps(boxes, np.hstack([leaders, leaders])).clip(0, 1)
            + (_DISTANCES[0] < _REACH) * (60 * _crosses(lines, taken) + 20 * _crosses(lines, others))
            + 30 * _crosses(lines, np.hstack([leaders - 1.5, leaders + 1.5]))
            # With no line, a name that touches another point could be taken for its.
            + (_DISTANCES[0] == _REACH) * 50 * _overlaps(boxes, others + np.array([-6, -3, 6, 3]))
        )
        best = int(np.argmin(cost))
        text.set_position(tuple(centres[best] - spots[index]))
        taken = np.vstack([taken, boxes[best]])
        if _REACH[best] > _DISTANCES[0]:
            leaders = np.vstack([leaders, lines[best]])
            _leader(axes, points[index], tuple(axes.transData.inverted().transform(ends[best])))


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box, how many of the others it meets."""
    meets = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return meets.all(axis=2).sum(axis=1)


def _crosses(lines: np.ndarray, boxes: np.ndarray) -> Any:
    steps = lines.reshape(-1, 2)
    return _overlaps(np.hstack([steps, steps]), boxes).reshape(len(lines), -1).any(axis=1)


def _leader(axes: Axes, start: Any, end: Any) -> None:
    line: dict[str, Any] = {"color": FAINT, "linewidth": 0.5, "clip_on": False, "zorder": 1.8}
    axes.plot(*zip(start, end, strict=True), scalex=False, scaley=False, **line)


def spread(heights: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Heights near these, in the same order, but at least `gap` apart and between the limits if they fit."""
    from scipy.optimize import isotonic_regression

    order, steps = np.argsort(heights, kind="stable"), gap * np.arange(len(heights))
    fitted = isotonic_regression(np.array(heights)[order] - steps).x
    placed = np.empty(len(heights))
    placed[order] = np.maximum(low, np.minimum(fitted, high - steps[-1])) + steps
    return placed.tolist()
