"""The named queries over HTTP, as pages and as data."""

from dataclasses import replace

from omkg.graph.sparql.library import named_queries, named_query
from omkg.graph.sparql.reader import Reader
from omkg.model.table import Table
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import TABLE_TYPES, limited, page, table_reply
from omkg.views.queries import bound_query
from omkg.views.remarks import withheld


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
    remarks: list[str] = []
    text = bound_query(query, given, reader, remarks.append)
    table = replace(reader.select(text), query=text)
    if format_name != "html":
        return limited(table_reply(table, format_name, query.name), request)
    return page(
        "query", reader, request, query=query, result=grid(table), remarks=[*remarks, *withheld(reader, text)]
    )
