"""Views, named queries and plots over HTTP, as pages and as data."""

from dataclasses import replace

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.library import named_queries, named_query
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import LimitError, OmkgError
from omkg.model.names import names
from omkg.model.table import Table
from omkg.service.grids import PageTable, grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.cube.dimensions import DIMENSIONS
from omkg.views.cube.pivot import pivoted
from omkg.views.cube.summary import read_summary
from omkg.views.cube.view import AGGREGATES, DERIVED, View
from omkg.views.plots.kinds import render_plot
from omkg.views.queries import bound_query

PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_VALUES_ON_A_PAGE = 30_000


def view(reader: Reader, request: HttpRequest) -> HttpReply:
    format_name = request.format(TABLE_TYPES | PICTURE_TYPES)
    if format_name == "html":
        return _explorer(reader, request)
    table = _table(reader, request, request.all("campaign"))
    if format_name in PICTURE_TYPES:
        from omkg.views.chart import render_chart

        return HttpReply(render_chart(table, format_name), PICTURE_TYPES[format_name])
    return _limited(table_reply(table, format_name, request.one("campaign")), request)


def _table(reader: Reader, request: HttpRequest, campaigns: list[str]) -> Table:
    asked = View.of(
        campaigns,
        request.all("by") or "system",
        request.all("measures"),
        request.all("where"),
        request.one("aggregate", View.aggregate),
        request.all("derive"),
        request.all("order"),
        bool(request.one("pool")),
    )
    return pivoted(reader, asked, names(request.all("pivot")), same_data=bool(request.one("same_data")))


def _explorer(reader: Reader, request: HttpRequest) -> HttpReply:
    stored = list(campaign_names(reader))
    chosen = request.all("campaign") or stored[:1]
    result = problem = None
    try:
        sortable = None if request.all("pivot") else request
        result = _for_a_page(_table(reader, request, chosen), sortable) if chosen else None
    except OmkgError as error:
        problem = error
    summaries = [read_summary(reader, name) for name in chosen if name in stored]
    return page(
        "explore",
        reader,
        replace(request, arguments={**request.arguments, "campaign": chosen}),
        campaigns=stored,
        dimensions=DIMENSIONS,
        by=names(request.all("by") or "system"),
        measures={
            name: each.measures[name]
            for each in summaries
            for name in each.campaign.measures
            if name in each.measures
        },
        ticked=names(request.all("measures")),
        aggregates=AGGREGATES,
        derived=DERIVED,
        result=result,
        problem=problem,
    )


def _for_a_page(table: Table, sortable: HttpRequest | None = None) -> PageTable:
    if len(table) * len(table.columns) > _VALUES_ON_A_PAGE:
        raise LimitError(
            f"{len(table):,} rows are too many for a page; narrow the question, or download them"
        )
    return grid(table, sortable=sortable)


def _limited(reply: HttpReply, request: HttpRequest) -> HttpReply:
    if len(reply.body) > request.settings.result_size:
        raise LimitError(
            f"the result is larger than the limit of {request.settings.result_size / 2**20:g} MiB"
        )
    return reply


def library(reader: Reader, request: HttpRequest) -> HttpReply:
    format_name = request.format(TABLE_TYPES)
    if format_name == "html":
        return page("library", reader, request, queries=named_queries().values())
    rows = (
        {"query": q.name, "parameters": " ".join(q.parameters), "answers": q.question}
        for q in named_queries().values()
    )
    return table_reply(Table.of(rows), format_name, "queries")


def named(reader: Reader, request: HttpRequest) -> HttpReply:
    query, format_name = named_query(request.path.rpartition("/")[2]), request.format(TABLE_TYPES)
    given = {name: request.one(name) for name in request.arguments if name != "format" and request.one(name)}
    text = bound_query(query, given, reader)
    table = replace(reader.select(text), query=text)
    if format_name != "html":
        return _limited(table_reply(table, format_name, query.name), request)
    try:
        return page("query", reader, request, query=query, result=_for_a_page(table), problem=None)
    except LimitError as error:
        return page("query", reader, request, query=query, result=None, problem=error)


def plot(reader: Reader, request: HttpRequest) -> HttpReply:
    format_name = request.format(PICTURE_TYPES) if request.one("format") else "svg"
    options = {
        "measure": request.one("measure") or None,
        "systems": request.all("system"),
        "tests": request.all("test"),
    }
    picture = render_plot(reader, request.one("kind"), request.all("campaign"), format_name, **options)  # type: ignore[arg-type]
    return HttpReply(picture, PICTURE_TYPES[format_name])
