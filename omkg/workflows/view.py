"""Multidimensional views of stored results."""

from omkg.graph.campaigns import on_same_data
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
    same_data: bool = False,
    store: Where = None,
    endpoint: str | None = None,
) -> Table:
    """Select, group and aggregate. The table's `query` is the SPARQL that gave its rows.

    `same_data` adds each campaign, ours or harvested, that has the same test data and scoring rules.
    """
    source = source_of(store, endpoint)
    others = [other for name in campaigns if same_data for other in on_same_data(source, name)]
    asked = View.of([*campaigns, *others], by, measures, where, aggregate, derive, order, pool)
    return cube.pivoted(source, asked, names(pivot))


def source_of(store: Where, endpoint: str | None) -> Source:
    if endpoint is None:
        return Store.at(store).read()
    from omkg.graph.endpoint import Endpoint

    return Endpoint(endpoint)
