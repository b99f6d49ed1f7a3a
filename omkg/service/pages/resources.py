"""The pages of campaigns, tools, test cases and runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from omkg.formats.config.profiles import to_statements
from omkg.graph.alignments.cells import LINKS, alignment_iri, reference_iri
from omkg.graph.alignments.repairs import repair_iri
from omkg.graph.campaigns import Campaign, campaign_names, on_same_data, read_campaign
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.sparql.library import named_query
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.errors import OmkgError, unknown
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.service.grids import Links, PageTable, grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import page
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.view import View
from omkg.views.plots.kinds import KINDS, possible_plots
from omkg.views.resources.cells import cell_counts, cells_query
from omkg.views.resources.facts import facts_of
from omkg.views.results import Selection
from omkg.views.tables.matrix import score_matrix

_PAGE = 50
_PLUMBING = ("rdf:type", "rdfs:label", "omkg:belongsTo", "omkg:tool", "dcterms:description")
_SCORES = ("precision", "recall", "f1")
_ORIGINS = """SELECT DISTINCT ?cube ?origin {
    ?dataset dcterms:isPartOf $campaign ; omkg:byKind false ; rdfs:label ?cube ; omkg:origin ?origin
} ORDER BY ?origin ?cube"""
_SYSTEMS = (
    "SELECT * { ?iri omkg:tool $tool ; rdfs:label ?name ; doap:revision ?version } ORDER BY ?version ?name"
)
_TOOL_CAMPAIGNS = """SELECT DISTINCT ?name {
    ?system omkg:tool $tool . ?run omkg:belongsTo ?system ; omkg:campaign ?campaign . ?campaign rdfs:label ?name
} ORDER BY ?name"""
_TEST_CAMPAIGNS = "SELECT ?name { ?campaign omkg:testCase $test ; rdfs:label ?name } ORDER BY ?name"
_FILES = """SELECT ?role ?format ?bytes ?entities ?sha256 {
    $test omkg:file ?file . ?file omkg:role ?role ; dcat:byteSize ?bytes ; spdx:checksum/spdx:checksumValue ?sha256 .
    OPTIONAL { ?file dcterms:format ?format } OPTIONAL { ?file omkg:entityCount ?entities }
} ORDER BY ?role"""


def campaign(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    selection = Selection.of(reader, [reader.value(iri, "rdfs:label")])
    (stored,) = selection.campaigns
    systems = {each.system: each.stored[0].system for each in selection.participants}
    board = answer(reader, View.of(stored.name, order=request.all("order")))
    plots = possible_plots(selection) if board.rows else []
    rankings = reader.select(named_query("rankings").bound({"campaign": stored.name}))
    return page(
        "campaign",
        reader,
        request,
        campaign=stored,
        track=reader.value(stored.track, "rdfs:label"),
        harvest=reader.value(iri, "omkg:harvestedFrom"),
        blind=any(_is_blind(reader, test) for test in stored.tests.values()),
        systems=sorted(systems),
        board=grid(board, {"system": lambda row: systems.get(row["system"])}, request),
        matrix=score_matrix(selection, board),
        plots={kind: KINDS[kind].title for kind in plots},
        plot=request.one("plot") if request.one("plot") in plots else next(iter(plots), None),
        rules=_rules(reader, stored.profile),
        origins=reader.select(_ORIGINS, campaign=iri),
        rankings=grid(rankings),
        alike=on_same_data(reader, stored.name),
    )


def _is_blind(reader: Reader, test: Iri) -> bool:
    return test / "reference" in reader.values(test, "omkg:file") and not reader.has(reference_iri(test))


def _rules(reader: Reader, profile: Profile | None) -> list[dict[str, Any]]:
    usual = to_statements(Profile())
    return [
        {
            "iri": rule,
            "label": reader.value(rule, "rdfs:label"),
            "value": value,
            "usual": value == usual[rule],
        }
        for rule, value in (to_statements(profile) if profile else {}).items()
        if value != usual[rule] or value
    ]


def system(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    return tool(reader, request, reader.value(iri, "omkg:tool"))


def tool(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    name, campaigns = reader.value(iri, "rdfs:label"), reader.select(_TOOL_CAMPAIGNS, tool=iri).column("name")
    view = View(
        tuple(campaigns),
        ("track", "year", "system", "version", "campaign"),
        _SCORES,
        (Condition.of("tool", name),),
    )
    results = _results(reader, replace(view, order=tuple(request.all("order"))))
    iris = campaign_names(reader)
    dated = {(row["track"], row["year"]) for row in results if row["year"] and row.get("f1") is not None}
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
        campaigns=campaigns,
        results=grid(
            replace(results, measures={}, best=None),
            {"campaign": lambda row: iris.get(row["campaign"])},
            request,
        ),
        has_trend=len(dated) > len({track for track, _ in dated}),
    )


def _results(reader: Reader, view: View) -> Table:
    """Published campaigns may lack the usual scores; then their own are shown."""
    if not view.campaigns:
        return Table((), ())
    try:
        return answer(reader, view)
    except OmkgError:
        return answer(reader, replace(view, measures=()))


def test_case(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    name, track = reader.value(iri, "rdfs:label"), reader.value(iri, "dcat:inSeries")
    campaigns = [
        read_campaign(reader, each) for each in reader.select(_TEST_CAMPAIGNS, test=iri).column("name")
    ]
    return page(
        "test",
        reader,
        request,
        iri=iri,
        name=name,
        track=(track, reader.value(track, "rdfs:label")),
        files=grid(reader.select(_FILES, test=iri)),
        reference=reference_iri(iri) if reader.has(reference_iri(iri)) else None,
        blind=_is_blind(reader, iri),
        results=[(each, _on_case(reader, each, name)) for each in campaigns],
    )


def _on_case(reader: Reader, stored: Campaign, test: str) -> PageTable:
    def run_of(row: Any) -> str:
        return StoredRun(stored.iri, Iri(), Iri(), row["system"], test).iri

    links: Links = {"system": run_of}
    return grid(answer(reader, View((stored.name,), where=(Condition.of("test", test),))), links)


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
    return page(
        "run",
        reader,
        request,
        iri=iri,
        iris=iris,
        names=names,
        repeat=repeat,
        state=reader.value(iri, "omkg:status"),
        blind=_is_blind(reader, iris["test"]),
        scores=grid(scores),
        alignment=alignment_iri(iri) if shown else None,
        cells=_cells(reader, request, iri) if shown else None,
        conflicts=conflicts,
        origins=_measurements(reader, iri),
    )


def _cells(reader: Reader, request: HttpRequest, iri: Iri) -> dict[str, Any]:
    counts = cell_counts(reader, iri)
    verdict = request.one("verdict") or next((name for name in ("wrong", *LINKS) if counts[name]), "wrong")
    if verdict not in LINKS:
        raise unknown("verdict", verdict, LINKS)
    asked = request.one("page")[:8]
    number = max(1, int(asked)) if asked.isdecimal() else 1
    # One more than fits shows whether there is a next page.
    query = cells_query(
        reader, iri, verdict, request.one("q").strip(), range(_PAGE * (number - 1), _PAGE * number + 1)
    )
    rows = reader.select(query)
    return {
        "counts": counts,
        "verdict": verdict,
        "page": number,
        "rows": rows[:_PAGE],
        "more": len(rows) > _PAGE,
        "query": query,
    }


def _measurements(reader: Reader, iri: Iri) -> Sequence[Any]:
    return reader.select(
        """SELECT * {
            ?activity prov:wasInformedBy $run ;
                omkg:origin ?origin ; prov:endedAtTime ?time ; omkg:softwareVersion ?version .
            OPTIONAL { ?activity dcterms:bibliographicCitation ?citation }
        } ORDER BY ?activity""",
        run=iri,
    )
