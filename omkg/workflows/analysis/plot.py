"""Plots of stored results."""

from pathlib import Path

from omkg.model.location import StoreLike
from omkg.model.names import Names
from omkg.store.store import Store
from omkg.views.cube.conditions import Conditions
from omkg.views.plots.canvas import Picture
from omkg.views.plots.digraph import picture_format
from omkg.views.plots.kinds import PlotName, draw


def plot(
    kind: PlotName,
    *campaigns: str,
    measure: str | None = None,
    systems: Names = (),
    tests: Names = (),
    where: Conditions = (),
    cost: str | None = None,
    by: str | None = None,
    title: str | None = None,
    output: str | Path | None = None,
    store: StoreLike = None,
) -> Picture:
    """Draw a kind of plot. The picture has matplotlib's `figure`, and shows itself in a notebook.

    `where` chooses systems, `cost` is what the plot `runtime` sets quality against, and `by` is a factor to show.

    >>> omkg.plot("triangle", "demo").render("svg")[:5]
    b'<?xml'
    """
    if output:
        picture_format(output)
    reader = Store.at(store).read()
    picture = draw(
        reader,
        kind,
        campaigns,
        measure=measure,
        systems=systems,
        tests=tests,
        where=where,
        cost=cost,
        by=by,
        title=title,
    )
    if output:
        picture.save(output)
    return picture
