"""The SPARQL 1.1 Protocol, for queries."""

from flask import Request
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from omkg.graph import queries
from omkg.graph.reader import Reader
from omkg.graph.sparql import named_queries
from omkg.graph.terms import Iri, known, node
from omkg.model.errors import OmkgError, QueryError
from omkg.model.namespaces import PREFIXES
from omkg.service.exchange import HTML, NotAcceptableError, Reply, Visit
from omkg.service.grids import grid
from omkg.service.rendering import RDF_TYPES, page, turtle_reply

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
    "triples": {"application/json": "jsonld", "application/xml": "rdf", "text/plain": "nt"},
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
_ROWS_ON_A_PAGE = 1000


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


def answer(reader: Reader, visit: Visit) -> Reply:
    machine_types = [media_type for offered in _OFFERED.values() for media_type in offered.values()]
    if not visit.one("format") and visit.prefers([*machine_types, *HTML.values()]) in HTML.values():
        return _editor(reader, visit)
    if "query" not in visit.arguments:
        return turtle_reply(_service_description(reader, visit), visit.format(RDF_TYPES), visit)
    chosen = {form: _media_type(visit, form) for form in _OFFERED}
    body, media_type = queries.serialise(reader, _request(visit), chosen, visit.settings.result_size)
    if not media_type:
        raise NotAcceptableError(f"results come as {', '.join(machine_types)}, as fits the form of the query")
    return Reply(body, media_type)


def _request(visit: Visit) -> queries.Request:
    graphs = visit.all("default-graph-uri"), visit.all("named-graph-uri")
    return queries.Request(visit.one("query"), *graphs, visit.settings.allow_service)


def _media_type(visit: Visit, form: str) -> str | None:
    offered, loose = _OFFERED[form], _LOOSELY[form]
    if visit.one("format") in offered:
        return offered[visit.one("format")]
    best = visit.prefers([*offered.values(), *loose])
    return offered[loose[best]] if best in loose else best


def _service_description(reader: Reader, visit: Visit) -> str:
    features = ["sd:UnionDefaultGraph", *["sd:BasicFederatedQuery"] * bool(visit.settings.allow_service)]
    facts = {
        "sd:endpoint": Iri(visit.origin + "/sparql"),
        "sd:supportedLanguage": known("sd:SPARQL11Query"),
        "sd:resultFormat": [Iri(f"http://www.w3.org/ns/formats/{name}") for name in _FORMATS],
        "sd:feature": list(map(known, features)),
        "dcat:servesDataset": reader.base,
    }
    return node(visit.origin + "/sparql", "sd:Service", facts)


def _editor(reader: Reader, visit: Visit) -> Reply:
    examples = named_queries()
    example = examples.get(visit.one("example"), examples["leaderboard"])
    results = problem = None
    if visit.one("query"):
        try:
            results = queries.tabulate(reader, _request(visit), _ROWS_ON_A_PAGE)
        except OmkgError as error:
            problem = error
    return page(
        "sparql",
        reader,
        visit,
        status=400 if isinstance(problem, QueryError) else 200,
        text=visit.one("query") or visit.one("edit") or example.text,
        examples=examples.values(),
        prefixes=PREFIXES,
        results=None if results is None else grid(results),
        problem=problem,
    )
