"""Campaigns in the graph."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from omkg.formats.config.profiles import from_statements, to_statements
from omkg.graph.change import Change
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri, known, node, now
from omkg.graph.vocabulary.measures import measure_graphs, put_measure
from omkg.measures.catalogue import lookup
from omkg.model.errors import unknown
from omkg.model.names import check_name
from omkg.model.profile import Headline, Profile

_TESTS = "SELECT * { GRAPH $iri { $iri omkg:testCase ?test } GRAPH ?test { ?test rdfs:label ?name } }"
_FACTS = "SELECT ?key ?value { GRAPH ?g { $iri ?key ?value } FILTER (?key != omkg:testCase) }"
_CRITERIA = """SELECT ?id ?position {
    GRAPH ?g { $iri omkg:criteria ?measure . ?g dcterms:identifier ?id ; omkg:position ?position }
} ORDER BY ?position ?id"""
_NAMED = "SELECT ?iri { GRAPH ?g { ?iri rdfs:label $name ; a omkg:Campaign } }"
_TEST_CHECKSUMS = """SELECT ?name ?sha256 {
    GRAPH ?c { ?c a omkg:Campaign ; rdfs:label ?name ; omkg:testCase ?t }
    GRAPH ?t { ?t spdx:checksum ?checksum . ?checksum spdx:checksumValue ?sha256 }
}"""


@dataclass(frozen=True)
class Campaign:
    """One evaluation of systems on a track under a profile."""

    name: str
    iri: Iri
    track: Iri
    # Each test case's IRI, by name.
    tests: Mapping[str, Iri] = field(default_factory=dict)
    # Published results come with no profile that omkg could apply.
    profile: Profile | None = None
    origin: str = "computed"
    year: int | None = None
    # The measures that every run should have, and that tables show unless told otherwise.
    measures: tuple[str, ...] = ()
    description: str | None = None
    creator: str | None = None
    # Where published results were published.
    citation: str | None = None
    headline: Headline = "micro"

    @property
    def version(self) -> str:
        """What stands for the version of a system that states none."""
        return str(self.year or self.name)


def campaign_iri(base: Iri, name: str) -> Iri:
    check_name("campaign", name)
    return base / "campaign" / name


def year_in(*names: str) -> int | None:
    years = (re.findall(r"(?<!\d)20\d\d(?!\d)", name) for name in names)
    return next((int(found[-1]) for found in years if found), None)


def put_campaign(change: Change, campaign: Campaign) -> None:
    """Writes nothing if the stored campaign is the same."""
    iri, profile = campaign.iri, campaign.profile
    put_criteria(change, iri, campaign.measures)
    stored = (
        read_campaign(change.reader, campaign.name) if change.has(iri) and iri not in change.written else None
    )
    if stored == replace(campaign, measures=stored.measures if stored else ()):
        return
    created = change.reader.value(iri, "dcterms:created")
    facts = {
        "rdfs:label": campaign.name,
        "omkg:track": campaign.track,
        "omkg:testCase": list(campaign.tests.values()),
        "omkg:profile": profile and iri / "profile",
        "omkg:origin": campaign.origin,
        "omkg:year": campaign.year,
        "omkg:headline": campaign.headline if campaign.headline != Campaign.headline else None,
        "omkg:classification": known("omkg:CampaignLevel"),
        "dcterms:description": campaign.description,
        "dcterms:creator": campaign.creator,
        "dcterms:bibliographicCitation": campaign.citation,
        "dcterms:created": datetime.fromisoformat(created) if created else now(),
    }
    statements = [node(iri, "omkg:Campaign", facts)]
    if profile:
        rules: dict[str, object] = {Iri(rule): value for rule, value in to_statements(profile).items()}
        statements.append(node(iri / "profile", "omkg:Profile", {"rdfs:label": profile.name, **rules}))
    change.put(iri, [campaign.track], statements)


def put_criteria(change: Change, campaign: Iri, ids: Sequence[str]) -> None:
    """Add measures to the campaign's. Each has a graph of its own, which is as private as the measure."""
    for position, name in enumerate(ids, 1):
        iri, home = campaign / "criteria" / name, change.base / "measure" / name
        if not change.has(iri):
            described = change.reader.select("SELECT * { GRAPH $home { ?p omkg:direction ?d } }", home=home)[
                "p"
            ]
            measure = None if described else lookup(name)
            link = put_measure(change, measure) if measure else next(iter(described), home)
            facts = {"dcterms:identifier": name, "omkg:position": position}
            said = node(campaign, None, {"omkg:criteria": link}) + node(iri, "omkg:CampaignCriterion", facts)
            change.put(iri, [campaign, *measure_graphs(change, [name])], said)


def campaign_names(source: Source) -> dict[str, Iri]:
    rows = source.select(
        "SELECT ?name ?iri { GRAPH ?g { ?iri a omkg:Campaign ; rdfs:label ?name } } ORDER BY ?name"
    )
    return {row["name"]: row["iri"] for row in rows}


def find_campaign(source: Source, name: str) -> Campaign | None:
    return read_campaign(source, name) if source.select(_NAMED, name=name) else None


def read_campaign(source: Source, name: str, *, with_tests: bool = True) -> Campaign:
    found = source.select(_NAMED, name=name)
    if not found:
        raise unknown("campaign", name, campaign_names(source))
    iri = found[0]["iri"]
    facts = {key: values[0] for key, values in _facts(source, iri).items()}
    tests = source.select(_TESTS, iri=iri) if with_tests else ()
    return Campaign(
        name,
        iri,
        facts[known("omkg:track")],
        dict(sorted((row["name"], row["test"]) for row in tests)),
        _profile(source, facts.get(known("omkg:profile"))),
        facts[known("omkg:origin")],
        facts.get(known("omkg:year")),
        tuple(source.select(_CRITERIA, iri=iri)["id"]),
        description=facts.get(known("dcterms:description")),
        creator=facts.get(known("dcterms:creator")),
        citation=facts.get(known("dcterms:bibliographicCitation")),
        headline=facts.get(known("omkg:headline"), Campaign.headline),
    )


def on_same_data(source: Source, name: str) -> list[str]:
    """The other campaigns whose test cases have the same checksums, and whose rules are the same."""
    own, checksums = read_campaign(source, name), dict[str, set[str]]()
    for row in source.select(_TEST_CHECKSUMS):
        checksums.setdefault(row["name"], set()).add(row["sha256"])
    alike = sorted(other for other in checksums if other != name and checksums[other] == checksums.get(name))
    rules = {other: read_campaign(source, other).profile for other in alike}
    return [
        other
        for other, p in rules.items()
        if p and own.profile == replace(p, name=own.profile.name if own.profile else "")
    ]


def _facts(source: Source, iri: Iri) -> dict[str, list[Any]]:
    facts: dict[str, list[Any]] = {}
    for row in source.select(_FACTS, iri=iri):
        facts.setdefault(row["key"], []).append(row["value"])
    return facts


def _profile(source: Source, iri: Iri | None) -> Profile | None:
    if iri is None:
        return None
    facts = _facts(source, iri)
    written = {key: [str(v).lower() if isinstance(v, bool) else str(v) for v in facts[key]] for key in facts}
    return from_statements(written[known("rdfs:label")][0], written, iri)
