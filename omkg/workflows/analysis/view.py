"""Multidimensional views of stored results."""

from omkg.measures.catalogue import MeasureChoice, measure_names
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.table import Table
from omkg.views.cube.conditions import Conditions
from omkg.views.cube.pivot import pivoted
from omkg.views.cube.view import Aggregate, View
from omkg.workflows.analysis.sources import source_of


def view(
    *campaigns: str,
    by: Names = "system",
    measures: MeasureChoice = (),
    where: Conditions = (),
    aggregate: Aggregate = "headline",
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

    >>> omkg.view("demo", where="precision>0.9", measures="f1")["system"]
    ['Careful']
    """
    asked = View.of(campaigns, by, measure_names(measures), where, aggregate, derive, order, pool)
    return pivoted(source_of(store, endpoint), asked, names(pivot), same_data=same_data)
