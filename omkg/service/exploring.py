"""Views, named queries and plots over HTTP, as pages and as data."""

from dataclasses import replace

from omkg.graph.campaigns import campaign_names, on_same_data
from omkg.graph.reader import Reader
from omkg.graph.sparql import named_queries, named_query
from omkg.model.errors import LimitError, OmkgError
from omkg.model.table import Table
from omkg.service.exchange import Reply, Visit
from omkg.service.grids import Grid, grid
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.cube import pivoted
from omkg.views.dimensions import DIMENSIONS
from omkg.views.holdings import read_holdings
from omkg.views.plots import render_plot
from omkg.views.view import AGGREGATES, DERIVED, View, names

PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_VALUES_ON_A_PAGE = 30_000


def view(reader: Reader, visit: Visit) -> Reply:
    format_name = visit.format(TABLE_TYPES | PICTURE_TYPES)
    if format_name == "html":
        return _explorer(reader, visit)
    table = _table(reader, visit, visit.all("campaign"))
    if format_name in PICTURE_TYPES:
        from omkg.views.chart import render_chart

        return Reply(render_chart(table, format_name), PICTURE_TYPES[format_name])
    return _limited(table_reply(table, format_name, visit.one("campaign")), visit)


def _table(reader: Reader, visit: Visit, campaigns: list[str]) -> Table:
    alike = [other for name in campaigns if visit.one("same_data") for other in on_same_data(reader, name)]
    asked = View.of(
        [*campaigns, *alike],
        visit.all("by") or "system",
        visit.all("measures"),
        visit.all("where"),
        visit.one("aggregate", "micro"),
        visit.all("derive"),
        visit.all("order"),
        bool(visit.one("pool")),
    )
    return pivoted(reader, asked, names(visit.all("pivot")))


def _explorer(reader: Reader, visit: Visit) -> Reply:
    stored = list(campaign_names(reader))
    chosen = visit.all("campaign") or stored[:1]
    result = problem = None
    try:
        sortable = None if visit.all("pivot") else visit
        result = _for_a_page(_table(reader, visit, chosen), sortable) if chosen else None
    except OmkgError as error:
        problem = error
    held = [read_holdings(reader, name) for name in chosen if name in stored]
    return page(
        "explore",
        reader,
        replace(visit, arguments={**visit.arguments, "campaign": chosen}),
        campaigns=stored,
        dimensions=DIMENSIONS,
        by=names(visit.all("by") or "system"),
        measures={
            name: each.measures[name]
            for each in held
            for name in each.campaign.measures
            if name in each.measures
        },
        ticked=names(visit.all("measures")),
        aggregates=AGGREGATES,
        derived=DERIVED,
        result=result,
        problem=problem,
    )


def _for_a_page(table: Table, sortable: Visit | None = None) -> Grid:
    if len(table) * len(table.columns) > _VALUES_ON_A_PAGE:
        raise LimitError(
            f"{len(table):,} rows are too many for a page; narrow the question, or download them"
        )
    return grid(table, sortable=sortable)


def _limited(reply: Reply, visit: Visit) -> Reply:
    if len(reply.body) > visit.settings.result_size:
        raise LimitError(f"the result is larger than the limit of {visit.settings.result_size / 2**20:g} MiB")
    return reply


def library(reader: Reader, visit: Visit) -> Reply:
    format_name = visit.format(TABLE_TYPES)
    if format_name == "html":
        return page("library", reader, visit, queries=named_queries().values())
    rows = (
        {"query": q.name, "parameters": " ".join(q.parameters), "answers": q.question}
        for q in named_queries().values()
    )
    return table_reply(Table.of(rows), format_name, "queries")


def named(reader: Reader, visit: Visit) -> Reply:
    query, format_name = named_query(visit.path.rpartition("/")[2]), visit.format(TABLE_TYPES)
    text = query.bound(
        {name: visit.one(name) for name in visit.arguments if name != "format" and visit.one(name)}
    )
    table = replace(reader.select(text), query=text)
    if format_name != "html":
        return _limited(table_reply(table, format_name, query.name), visit)
    try:
        return page("query", reader, visit, query=query, result=_for_a_page(table), problem=None)
    except LimitError as error:
        return page("query", reader, visit, query=query, result=None, problem=error)


def plot(reader: Reader, visit: Visit) -> Reply:
    format_name = visit.format(PICTURE_TYPES) if visit.one("format") else "svg"
    options = {
        "measure": visit.one("measure") or None,
        "systems": visit.all("system"),
        "tests": visit.all("test"),
    }
    picture = render_plot(reader, visit.one("kind"), visit.all("campaign"), format_name, **options)  # type: ignore[arg-type]
    return Reply(picture, PICTURE_TYPES[format_name])
