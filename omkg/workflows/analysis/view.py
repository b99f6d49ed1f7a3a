"""Multidimensional views of stored results."""

from omkg.graph.campaigns import on_same_data
from omkg.graph.sparql.text import Source
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.table import Table
from omkg.store.store import Store
from omkg.views.cube.conditions import Conditions
from omkg.views.cube.pivot import pivoted
from omkg.views.cube.view import View


def view(
    *campaigns: str,
    by: Names = "system",
    measures: Names = (),
    where: Conditions = (),
    aggregate: str = "micro",
    derive: Names = (),
    order: Names = (),
    pivot: Names = (),
    pool: bool = False,
    same_data: bool = False,
    store: StoreLike = None,
    endpoint: str | None = None,
) -> Table:
    """Select, group and aggregate. The table's `query` is the SPARQL that gave its rows.

    `same_data` adds each campaign, ours or harvested, that has the same test data and scoring rules.
    """
    source = source_of(store, endpoint)
    others = [other for name in campaigns if same_data for other in on_same_data(source, name)]
    asked = View.of([*campaigns, *others], by, measures, where, aggregate, derive, order, pool)
    return pivoted(source, asked, names(pivot))


def source_of(store: StoreLike, endpoint: str | None) -> Source:
    if endpoint is None:
        return Store.at(store).read()
    from omkg.graph.sparql.endpoint import Endpoint

    return Endpoint(endpoint)
