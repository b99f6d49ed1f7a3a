"""The page of a tool, which is also that of each of its versions."""

from dataclasses import replace

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.errors import OmkgError
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import page
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.view import View
from omkg.views.resources.facts import facts_of

_PLUMBING = (
    "rdf:type",
    "rdfs:label",
    "omkg:belongsTo",
    "omkg:tool",
    "omkg:currentVersion",
    "dcterms:description",
)
_SCORES = ("precision", "recall", "f1")
_KEYS = ("campaign", "track", "year", "system", "version", "origin")
_SYSTEMS = (
    "SELECT * { ?iri omkg:tool $tool ; rdfs:label ?name ; doap:revision ?version } ORDER BY ?version ?name"
)
_RUNS = """SELECT * {
    ?version omkg:tool $tool ; rdfs:label ?system .
    ?iri omkg:belongsTo ?version .
    GRAPH ?iri { ?iri omkg:campaign ?c ; omkg:test ?t ; omkg:repeat ?repeat ; omkg:status ?status }
    ?c rdfs:label ?campaign . ?t rdfs:label ?test
}"""


def system(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    return tool(reader, request, reader.value(iri, "omkg:tool"))


def tool(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    name, runs = reader.value(iri, "rdfs:label"), _runs(reader, iri)
    campaigns = tuple(dict.fromkeys(campaign for campaign, _ in runs))
    order = tuple(request.all("order")) or ("track", "year")
    view = View(campaigns, _KEYS, _SCORES, (Condition.of("tool", name),), order=order)
    results, iris = _results(reader, view), campaign_names(reader)
    dated = {(row["track"], row["year"]) for row in results if row["year"] and row.get("f1") is not None}
    links = {
        "campaign": lambda row: iris[row["campaign"]],
        "track": lambda row: reader.value(iris[row["campaign"]], "omkg:track"),
    }
    return page(
        "tool",
        reader,
        request,
        iri=iri,
        name=name,
        description=reader.value(iri, "dcterms:description"),
        facts=facts_of(reader, iri, _PLUMBING),
        versions=[
            (row, facts_of(reader, row["iri"], (*_PLUMBING, "doap:revision")))
            for row in reader.select(_SYSTEMS, tool=iri)
        ],
        current=reader.value(iri, "omkg:currentVersion"),
        view=view,
        # Its results in different campaigns do not compete.
        results=grid(replace(results, best=frozenset()), links, request, pinned="campaign"),
        runs=runs,
        has_trend=len(dated) > len({track for track, _ in dated}),
    )


def _runs(reader: Reader, tool: Iri) -> dict[tuple[str, str], list[Row]]:
    """By campaign and system."""
    runs: dict[tuple[str, str], list[Row]] = {}
    rows = reader.select(_RUNS, tool=tool)
    for row in sorted(rows, key=lambda row: (row["campaign"], row["system"], row["test"], row["repeat"])):
        runs.setdefault((row["campaign"], row["system"]), []).append(row)
    return runs


def _results(reader: Reader, view: View) -> Table:
    """Published campaigns may lack the usual scores; then their own are shown."""
    if not view.campaigns:
        return Table((), ())
    try:
        return answer(reader, view)
    except OmkgError:
        return answer(reader, replace(view, measures=()))
