"""Plots of stored results."""

from pathlib import Path

from omkg.graph.store import Store, Where
from omkg.views.canvas import Picture
from omkg.views.digraph import picture_format
from omkg.views.plots import draw
from omkg.views.view import Names


def plot(
    kind: str,
    *campaigns: str,
    measure: str | None = None,
    systems: Names = (),
    tests: Names = (),
    title: str | None = None,
    output: str | Path | None = None,
    store: Where = None,
) -> Picture:
    """Draw a kind of plot. The picture has matplotlib's `figure`, and shows itself in a notebook."""
    if output:
        picture_format(output)
    reader = Store.at(store).read()
    picture = draw(reader, kind, campaigns, measure=measure, systems=systems, tests=tests, title=title)
    if output:
        picture.save(output)
    return picture
