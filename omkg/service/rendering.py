"""Replies: pages from the templates, tables and triples in the format asked for, and errors."""

import re
from collections.abc import Iterable
from functools import cache, partial
from http.client import responses
from typing import Any, cast

import jinja2
from pyoxigraph import RdfFormat, Triple, parse, serialize

from omkg.formats.files import built_in
from omkg.graph.repository import read_repository
from omkg.graph.sparql.queries import LimitedBuffer
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, slug
from omkg.model.alignment import local_name
from omkg.model.challenge import shown_time
from omkg.model.display import text_of
from omkg.model.errors import LimitError
from omkg.model.namespaces import OMKG, PREFIXES, PROLOGUE, compact
from omkg.model.notices import plural
from omkg.model.table import Table
from omkg.model.version import VERSION
from omkg.service.messages import HTML, HttpReply, HttpRequest
from omkg.service.prose import passages
from omkg.views.tables.formats import FORMATS, TableFormat, render

RDF_TYPES = {
    "ttl": "text/turtle",
    "nt": "application/n-triples",
    "rdf": "application/rdf+xml",
    "jsonld": "application/ld+json",
}
PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
# JSON comes first for clients that do not mind. `html` is the page, and `fragment` the bare table.
TABLE_TYPES = {"json": "application/json", **HTML} | {
    "fragment" if name == "html" else name: format_.media_type for name, format_ in FORMATS.items()
}


@cache
def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(built_in("web") / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(
        compact=compact, local_name=local_name, plural=plural, shown=text_of, slug=slug, time=shown_time
    )
    environment.tests["iri"] = lambda value: isinstance(value, Iri)
    environment.filters["passages"] = passages
    environment.globals["version"] = VERSION
    return environment


def page(
    template: str, reader: Reader | None, request: HttpRequest, *, status: int = 200, **context: Any
) -> HttpReply:
    repository = reader and read_repository(reader)
    link = partial(href, request, reader.base if reader else None)
    html = (
        _environment()
        .get_template(f"{template}.html")
        .render(request=request, repository=repository, href=link, **context)
    )
    return HttpReply(html.encode(errors="replace"), status=status)


def href(request: HttpRequest, base: str | None, iri: str) -> str | None:
    """Where a link to an IRI leads. Only web addresses are links, so a `javascript:` one is mere text."""
    if base and iri.startswith(base):
        return f"{request.root}/{iri.removeprefix(base).lstrip('/')}"
    if iri.startswith(OMKG.rstrip("#")):
        return f"{request.root}/ns#{iri.partition('#')[2]}"
    return iri if re.match("https?://", iri) else None


def table_reply(table: Table, format_name: str, name: str) -> HttpReply:
    key = cast(TableFormat, "html" if format_name == "fragment" else format_name)
    saved = None if key in ("json", "table") else slug(name) + FORMATS[key].suffix
    return HttpReply(render(table, key), FORMATS[key].media_type, filename=saved)


def picture_reply(picture: bytes, format_name: str, name: str) -> HttpReply:
    """A link to it saves it, and an image still shows it."""
    return HttpReply(picture, PICTURE_TYPES[format_name], filename=f"{slug(name)}.{format_name}")


def limited(reply: HttpReply, request: HttpRequest) -> HttpReply:
    """The reply, unless it is larger than the service allows."""
    if len(reply.body) > request.settings.result_size:
        raise LimitError(
            f"the result is larger than the limit of {request.settings.result_size / 2**20:g} MiB"
        )
    return reply


def triples_reply(triples: Iterable[Triple], format_name: str, request: HttpRequest) -> HttpReply:
    stream = LimitedBuffer(request.settings.result_size)
    serialize(triples, stream, RdfFormat.from_media_type(RDF_TYPES[format_name]), prefixes=PREFIXES)
    return HttpReply(stream.getvalue(), RDF_TYPES[format_name])


def turtle_reply(turtle: str, format_name: str, request: HttpRequest) -> HttpReply:
    return triples_reply(
        (quad.triple for quad in parse(PROLOGUE + turtle, RdfFormat.TURTLE)), format_name, request
    )


def error_reply(request: HttpRequest, status: int, message: str) -> HttpReply:
    if request.prefers(["text/plain", *HTML.values()]) in HTML.values():
        return page(
            "error",
            None,
            request,
            status=status,
            code=status,
            title=responses.get(status, "Stopped"),
            message=message,
        )
    return HttpReply(f"{message}\n".encode(errors="replace"), "text/plain", status)


DUMP_TYPES = {"nq": "application/n-quads", "trig": "application/trig"}
