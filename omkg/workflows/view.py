"""Multidimensional views of stored results."""

from dataclasses import replace

from omkg.graph.sparql import Source
from omkg.graph.store import Store, Where
from omkg.model.table import Table
from omkg.views import cube
from omkg.views import view as views
from omkg.views.view import Names, View, names


def view(
    *campaigns: str,
    by: Names = "system",
    measures: Names = (),
    where: views.Where = (),
    aggregate: str = "micro",
    derive: Names = (),
    order: Names = (),
    pivot: Names = (),
    pool: bool = False,
    store: Where = None,
    endpoint: str | None = None,
) -> Table:
    """Select, group and aggregate. The table's `query` is the SPARQL that gave its rows."""
    asked = View.of(campaigns, by, measures, where, aggregate, derive, order, pool)
    return pivoted(source_of(store, endpoint), asked, pivot)


def pivoted(source: Source, asked: View, across: Names) -> Table:
    spread = names(across)
    table = cube.answer(source, replace(asked, by=names([*asked.by, *spread])))
    return cube.pivot(table, spread) if spread else table


def source_of(store: Where, endpoint: str | None) -> Source:
    if endpoint is None:
        return Store.at(store).read()
    from omkg.graph.endpoint import Endpoint

    return Endpoint(endpoint)
