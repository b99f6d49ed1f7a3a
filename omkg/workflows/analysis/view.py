"""Multidimensional views of stored results."""

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.measures.catalogue import MeasureChoice, measure_names
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.views.cube.conditions import Conditions
from omkg.views.cube.pivot import pivoted
from omkg.views.cube.view import Aggregate, View
from omkg.views.resources.leaders import on_fewer_cases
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
    source = source_of(store, endpoint)
    table = pivoted(source, asked, names(pivot), same_data=same_data)
    is_leaderboard = len(asked.campaigns) == 1 and table.keys == ("system",) and not (where or pivot)
    if is_leaderboard and isinstance(source, Reader):
        iri = campaign_names(source).get(asked.campaigns[0])
        if remark := iri and on_fewer_cases(source, iri):
            notify(remark)
    return table
