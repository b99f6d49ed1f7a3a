"""The SPARQL 1.1 Protocol, for queries."""

import json

from flask import Request
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from omkg.graph.sparql import queries
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, node
from omkg.service.messages import HTML, LOOSE_RDF_TYPES, HttpReply, HttpRequest, NotAcceptableError
from omkg.service.pages.editor import editor
from omkg.service.rendering import RDF_TYPES, turtle_reply
from omkg.views.remarks import remarks_on

_SOLUTION_TYPES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
_OFFERED = {"solutions": _SOLUTION_TYPES, "triples": RDF_TYPES}
# What clients say when they mean one of the above.
_LOOSELY = {
    "solutions": {"application/json": "json", "application/xml": "xml"},
    "triples": LOOSE_RDF_TYPES,
}
_FORMATS = (
    "Turtle",
    "N-Triples",
    "RDF_XML",
    "JSON-LD",
    *(f"SPARQL_Results_{name.upper()}" for name in _SOLUTION_TYPES),
)
_FORM = "application/x-www-form-urlencoded"
_DIRECT = "application/sparql-query"
_NO_UPDATES = "this endpoint takes no updates"
# A JSON list of sentences on why a query may find less than expected.
REMARKS = "Omkg-Remarks"


def arguments(request: Request) -> dict[str, list[str]]:
    """The parameters of any of the protocol's three ways to send a query."""
    stated = request.args.to_dict(flat=False)
    if request.method == "POST":
        if request.mimetype == "application/sparql-update":
            raise BadRequest(_NO_UPDATES)
        if request.mimetype not in (_FORM, _DIRECT):
            raise UnsupportedMediaType(f"send the query as {_DIRECT} or as {_FORM}")
        body = request.form.to_dict(flat=False) if request.mimetype == _FORM else {"query": [_text(request)]}
        stated = {name: stated.get(name, []) + body.get(name, []) for name in {*stated, *body}}
    if "update" in stated:
        raise BadRequest(_NO_UPDATES)
    if len(stated.get("query", ())) > 1 or (request.method == "POST" and "query" not in stated):
        raise BadRequest("send exactly one query")
    return stated


def _text(request: Request) -> str:
    try:
        return request.get_data().decode()
    except UnicodeDecodeError:
        raise BadRequest("a query is UTF-8 text") from None


def answer(reader: Reader, request: HttpRequest) -> HttpReply:
    machine_types = [media_type for offered in _OFFERED.values() for media_type in offered.values()]
    candidates = [*machine_types, *LOOSE_RDF_TYPES, *HTML.values()]
    if not request.one("format") and request.prefers(candidates) in HTML.values():
        return editor(reader, request, _query_of(request))
    if "query" not in request.arguments:
        return turtle_reply(_service_description(reader, request), request.format(RDF_TYPES), request)
    chosen = {form: _media_type(request, form) for form in _OFFERED}
    body, media_type = queries.serialise(reader, _query_of(request), chosen, request.settings.result_size)
    if not media_type:
        raise NotAcceptableError(f"results come as {', '.join(machine_types)}, as fits the form of the query")
    remarks = remarks_on(reader, request.one("query"))
    return HttpReply(body, media_type, headers={REMARKS: json.dumps(remarks)} if remarks else {})


def _query_of(request: HttpRequest) -> queries.Request:
    graphs = request.all("default-graph-uri"), request.all("named-graph-uri")
    return queries.Request(request.one("query"), *graphs, request.settings.allow_service)


def _media_type(request: HttpRequest, form: str) -> str | None:
    offered, loose = _OFFERED[form], _LOOSELY[form]
    name = request.one("format")
    if form == "triples" and name in _SOLUTION_TYPES:
        # Triples have a JSON and an XML form too, but no CSV or TSV.
        return offered.get(loose.get(f"application/{name}", ""))
    if name in offered:
        return offered[name]
    best = request.prefers([*offered.values(), *loose])
    return offered[loose[best]] if best in loose else best


def _service_description(reader: Reader, request: HttpRequest) -> str:
    features = ["sd:UnionDefaultGraph"]
    if request.settings.allow_service:
        features.append("sd:BasicFederatedQuery")
    facts = {
        "sd:endpoint": Iri(request.origin + "/sparql"),
        "sd:supportedLanguage": known("sd:SPARQL11Query"),
        "sd:resultFormat": [Iri(f"http://www.w3.org/ns/formats/{name}") for name in _FORMATS],
        "sd:feature": list(map(known, features)),
        "dcat:servesDataset": reader.base,
    }
    return node(request.origin + "/sparql", "sd:Service", facts)
