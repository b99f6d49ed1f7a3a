"""The pages of a track and of its test cases."""

from omkg.graph.alignments.cells import reference_iri
from omkg.graph.campaigns import Campaign, read_campaign
from omkg.graph.campaigns.runs import run_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.service.grids import Links, PageTable, grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import page
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.view import View
from omkg.views.plots.series import over_the_years
from omkg.views.resources.blindness import is_blind
from omkg.views.resources.leaders import leads

_CASES = """SELECT ?iri ?name ?version {
    ?iri dcat:inSeries $track ; rdfs:label ?name OPTIONAL { ?iri dcat:version ?version }
} ORDER BY ?name ?version"""
_TEST_CAMPAIGNS = "SELECT ?name { ?campaign omkg:testCase $test ; rdfs:label ?name } ORDER BY ?name"
_FILES = """SELECT ?role ?format ?bytes ?entities ?sha256 {
    $test omkg:file ?file . ?file omkg:role ?role ; dcat:byteSize ?bytes ; spdx:checksum/spdx:checksumValue ?sha256 .
    OPTIONAL { ?file dcterms:format ?format } OPTIONAL { ?file omkg:entityCount ?entities }
} ORDER BY ?role"""


def track(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    found = leads(reader, iri)
    names = [each.campaign.name for each in found if "f1" in each.campaign.measures]
    return page(
        "track",
        reader,
        request,
        name=reader.value(iri, "rdfs:label"),
        leads=found,
        cases=reader.select(_CASES, track=iri),
        series=over_the_years(reader, names) if names else [],
    )


def test_case(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    name, series = reader.value(iri, "rdfs:label"), reader.value(iri, "dcat:inSeries")
    campaigns = [
        read_campaign(reader, each) for each in reader.select(_TEST_CAMPAIGNS, test=iri).column("name")
    ]
    return page(
        "test",
        reader,
        request,
        iri=iri,
        name=name,
        track=(series, reader.value(series, "rdfs:label")),
        files=grid(reader.select(_FILES, test=iri)),
        reference=reference_iri(iri) if reader.has(reference_iri(iri)) else None,
        blind=is_blind(reader, iri),
        where=str(Condition.of("test", name)),
        results=[(each, _on_case(reader, each, name)) for each in campaigns],
    )


def _on_case(reader: Reader, stored: Campaign, test: str) -> PageTable:
    links: Links = {"system": lambda row: run_iri(stored.iri, row["system"], test)}
    return grid(answer(reader, View((stored.name,), where=(Condition.of("test", test),))), links)
