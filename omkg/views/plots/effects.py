"""Each level's effect on a measure, with its interval."""

from omkg.views.comparison.effects import effects_table
from omkg.views.plots.canvas import FAINT, caption, frame, look, short
from omkg.views.plots.scatters import Drawn
from omkg.views.results import NoDataError, Selection

_MOST_LEVELS = 60


def effects(selection: Selection, name: str | None, by: str | None = None) -> Drawn:
    measure = selection.measure(name)
    table, remarks = effects_table(selection, [measure], [by] if by else [])
    if len(table) > _MOST_LEVELS:
        raise NoDataError(
            f"the plot shows up to {_MOST_LEVELS} levels, not {len(table)}; choose a factor with `by=`"
        )
    axes, factors = frame(4.6, max(1.0, 0.26 * len(table))), list(dict.fromkeys(table["factor"]))
    axes.axvline(0, color=FAINT, linewidth=0.8)
    for height, row in enumerate(table):
        style = look(factors.index(row["factor"]))
        axes.plot(row["effect"], height, **style, zorder=3)
        if row["low"] is not None:
            axes.plot([row["low"], row["high"]], [height, height], color=style["color"], linewidth=1.2)
    axes.set_yticks(range(len(table)), [f"{short(row['factor'])}: {short(row['level'])}" for row in table])
    axes.set(xlabel=f"Effect on {caption(measure)}", ylim=(len(table) - 0.4, -0.6))
    axes.grid(axis="x")
    said = "Each level against the mean of all levels, under the same other factors and case; 95% intervals."
    return axes, [said, *(f"{remark}." for remark in remarks)]
