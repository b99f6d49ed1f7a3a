"""The page of a run: its scores, its cells, and its other repeats."""

from typing import Any

from omkg.graph.alignments.cells import alignment_iri
from omkg.graph.alignments.repairs import repair_iri
from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.sparql.library import named_query
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.errors import unknown
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.pages.campaigns import rules_of
from omkg.service.rendering import href, page
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.view import View
from omkg.views.resources.blindness import is_blind
from omkg.views.resources.cells import cell_counts, cells_query

_PAGE = 50
# A static site has one page for each verdict.
_STATIC_PAGE = 2000
_REPEATS = """SELECT ?iri ?repeat ?status ?name {
    ?iri omkg:belongsTo $test .
    GRAPH ?iri { ?iri omkg:system $system ; omkg:campaign $campaign ; omkg:repeat ?repeat ; omkg:status ?status }
    OPTIONAL { GRAPH ?iri { ?iri omkg:repeatName ?name } }
} ORDER BY ?repeat"""
_MEASUREMENTS = """SELECT * {
    ?activity prov:wasInformedBy $run ; omkg:origin ?origin ; prov:endedAtTime ?time ; omkg:softwareVersion ?version .
    OPTIONAL { ?activity dcterms:bibliographicCitation ?citation }
} ORDER BY ?activity"""


def find_run(reader: Reader, request: HttpRequest) -> HttpReply:
    """Leads from the names of a campaign, a system and a test case to the first such run."""
    runs = read_runs(reader, read_campaign(reader, request.one("campaign")), request.one("system"))
    first = {each.test_name: each for each in reversed(runs)}
    if (test := request.one("test")) not in first:
        raise unknown(f"test case of {request.one('system')}", test, first)
    return HttpReply(b"", status=303, headers={"Location": href(request, reader.base, first[test].iri) or ""})


def run(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    iris = {role: reader.value(iri, f"omkg:{role}") for role in ("campaign", "system", "test")}
    names = {role: reader.value(value, "rdfs:label") for role, value in iris.items()}
    repeat = reader.value(iri, "omkg:repeat")
    where = (
        Condition.of("system", names["system"]),
        Condition.of("test", names["test"]),
        Condition.of("run", repeat),
    )
    scores = answer(reader, View((names["campaign"],), ("kind",), where=where))
    shown = reader.has(alignment_iri(iri))
    own = {**names, "repeat": repeat}
    conflicts = reader.select(named_query("conflicts").bound(own)) if reader.has(repair_iri(iri)) else ()
    campaign = read_campaign(reader, names["campaign"], with_tests=False)
    return page(
        "run",
        reader,
        request,
        iri=iri,
        iris=iris,
        names=names,
        campaign=campaign,
        rules=rules_of(reader, campaign.profile),
        repeat=repeat,
        repeats=reader.select(_REPEATS, **iris),
        submitted=reader.value(iri, "dcterms:dateSubmitted"),
        state=reader.value(iri, "omkg:status"),
        blind=is_blind(reader, iris["test"]),
        scores=grid(scores),
        alignment=alignment_iri(iri) if shown else None,
        cells=_cells(reader, request, iri) if shown else None,
        conflicts=conflicts,
        origins=reader.select(_MEASUREMENTS, run=iri),
    )


def _cells(reader: Reader, request: HttpRequest, iri: Iri) -> dict[str, Any]:
    counts = cell_counts(reader, iri)
    verdict = request.one("verdict") or next((name for name in ("wrong", *counts) if counts[name]), "wrong")
    if verdict not in counts:
        raise unknown("verdict", verdict, counts)
    asked = request.one("page")[:8]
    number = max(1, int(asked)) if asked.isdecimal() else 1
    size = _STATIC_PAGE if request.static else _PAGE
    # One more than fits shows whether there is a next page.
    query = cells_query(
        reader, iri, verdict, request.one("q").strip(), range(size * (number - 1), size * number + 1)
    )
    rows = reader.select(query)
    return {
        "counts": counts,
        "verdict": verdict,
        "page": number,
        "rows": rows[:size],
        "more": len(rows) > size,
        "query": query,
    }
