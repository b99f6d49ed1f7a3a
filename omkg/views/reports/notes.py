"""The parts of a report that are read from the graph as they stand: rankings, rules and inputs."""

from collections.abc import Iterator
from dataclasses import fields
from functools import partial

from omkg.graph.campaigns import Campaign
from omkg.graph.repository import read_repository
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.tracks.cases import stored_checksums
from omkg.model.display import printable, text_of
from omkg.model.measure import Measure
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.ranking.precedence import reduced
from omkg.views.plots.canvas import styled
from omkg.views.plots.digraph import Digraph
from omkg.views.reports.document import Block, Drawing, Grid, Paragraph

_RANKINGS = "SELECT * { ?iri omkg:rankingOf $campaign ; rdfs:label ?label } ORDER BY ?label ?iri"
_STANDINGS = """SELECT ?system ?rank ?ecp ?low ?high ?f1_rank ?iri {
    $ranking omkg:standing ?standing .
    ?standing omkg:ecpRank ?rank ; omkg:ecp ?ecp ; omkg:rankedSystem ?iri . ?iri rdfs:label ?system .
    OPTIONAL { ?standing omkg:credibleLow ?low ; omkg:credibleHigh ?high }
    OPTIONAL { ?standing omkg:f1Rank ?f1_rank }
} ORDER BY ?rank ?system"""
_WEIGHTS = """SELECT * {
    $ranking omkg:weightSet ?set . ?set omkg:weight ?weight .
    ?weight rdfs:label ?name ; omkg:weightValue ?value
} ORDER BY DESC(?value) ?name"""
_OUTRANKING = """SELECT * {
    $ranking omkg:precedence ?pair . ?pair omkg:ahead ?ahead ; omkg:behind ?behind ; omkg:chance ?chance
}"""
_MADE = """SELECT ?version (MAX(?time) AS ?last) {
    ?run omkg:belongsTo $campaign .
    ?made prov:wasInformedBy ?run ; omkg:softwareVersion ?version ; prov:endedAtTime ?time
} GROUP BY ?version ORDER BY ?last"""
_MACHINES = """SELECT DISTINCT ?processor ?cores ?limit ?shared {
    ?run omkg:belongsTo $campaign ; omkg:execution ?execution .
    ?execution omkg:machineProcessor ?processor ; omkg:machineCores ?cores ; omkg:timeLimit ?limit ;
        omkg:sharedCores ?shared
} ORDER BY ?processor ?cores ?limit ?shared"""
_STANDING_HEADINGS = {"system": "System", "rank": "Rank", "ecp": "ECP", "low": "Low", "high": "High"}
_MOST_NODES = 6


def rankings(reader: Reader, campaign: Campaign) -> list[Block]:
    stored = reader.select(_RANKINGS, campaign=campaign.iri)
    return [
        block for n, row in enumerate(stored, 1) for block in _ranking(reader, row["iri"], row["label"], n)
    ]


def _ranking(reader: Reader, iri: Iri, label: str, number: int) -> Iterator[Block]:
    standings = reader.select(_STANDINGS, ranking=iri)
    weights = ", ".join(f"{row['name']} {row['value']:.2f}" for row in reader.select(_WEIGHTS, ranking=iri))
    restricted = "; ".join(sorted(reader.values(iri, "omkg:restrictedTo")))
    left_out = sorted(reader.value(system, "rdfs:label") for system in reader.values(iri, "omkg:leftOut"))
    uncertain = standings[0]["low"] is not None
    said = [
        f"{label}. Expert-based collective performance (ECP) is the weighted",
        f"{reader.value(iri, 'omkg:aggregatedBy')} of the scaled scores, with the weights {weights}.",
        "Low and High bound its credible interval." if uncertain else "",
        f"Only results with {restricted} count." if restricted else "",
        f"Left out: {', '.join(left_out)}." if left_out else "",
    ]
    rows = [{**row, "system": printable(row["system"])} for row in standings]
    headings = _STANDING_HEADINGS | {"f1_rank": "Rank by F1"}
    yield Grid.of(
        " ".join(filter(None, said)),
        Table.of(rows, measures={"ecp": Measure("ecp", "ECP", "benefit")}),
        {name: heading for name, heading in headings.items() if any(row[name] is not None for row in rows)},
    )
    if uncertain:
        first = standings[:_MOST_NODES]
        chances = {
            (row["ahead"], row["behind"]): row["chance"] for row in reader.select(_OUTRANKING, ranking=iri)
        }
        matrix = [[chances.get((one["iri"], other["iri"]), 0.0) for other in first] for one in first]
        graph = Digraph(
            label, tuple((r["system"], f"ECP {r['ecp']:.3f}") for r in first), tuple(reduced(matrix))
        )
        which = f"the first {len(first)} systems" if len(first) < len(standings) else "the systems"
        caption = f"Outranking of {which}: an arrow has the probability that the upper one is better."
        yield Drawing(f"outranking-{number}", caption, partial(_painted, graph))


def _painted(graph: Digraph, format: str) -> bytes:
    with styled():
        return graph.render(format)


def inputs(reader: Reader, campaign: Campaign) -> list[Block]:
    return [*_provenance(reader, campaign), *_rules(campaign.profile), *_cases(reader, campaign)]


def _provenance(reader: Reader, campaign: Campaign) -> Iterator[Paragraph]:
    verb = "Imported" if campaign.origin == "published" else "Computed"
    made = (
        f"omkg {row['version']}, last on {row['last'][:10]}"
        for row in reader.select(_MADE, campaign=campaign.iri)
    )
    source, repository = reader.value(campaign.iri, "omkg:harvestedFrom"), read_repository(reader)
    said = [
        f"{verb} by {versions}." if (versions := " and by ".join(made)) else "",
        f"Harvested from {source}." if source else "",
        f"Publisher: {repository.publisher}." if repository and repository.publisher else "",
        f"Licence: {repository.license}." if repository and repository.license else "",
    ]
    yield Paragraph(" ".join(filter(None, said)))
    for row in reader.select(_MACHINES, campaign=campaign.iri):
        shared = ", several at once" if row["shared"] else ""
        yield Paragraph(
            f"Matchers ran on {row['processor']} (cores: {row['cores']}){shared}, "
            f"for up to {row['limit']:g} s a run."
        )


def _rules(profile: Profile | None) -> Iterator[Grid]:
    if profile:
        stated = ((rule.name, getattr(profile, rule.name)) for rule in fields(profile) if rule.name != "name")
        rows = (
            {
                "rule": name.replace("_", " "),
                "value": ", ".join(value) if isinstance(value, tuple) else text_of(value),
            }
            for name, value in stated
            if value or getattr(Profile(), name)
        )
        caption = f"The scoring profile {profile.name}. Rules that are not listed are off."
        yield Grid.of(caption, Table.of(rows), {"rule": "Rule", "value": "Value"})


def _cases(reader: Reader, campaign: Campaign) -> Iterator[Grid]:
    table = Table.of(
        {"test": printable(name), "entities": reader.value(iri, "omkg:entityCount")}
        | {role: sha256[:12] for role, sha256 in stored_checksums(reader, iri).items()}
        for name, iri in campaign.tests.items()
    )
    if roles := sorted(table.columns[2:], key=lambda role: (role not in ("source", "target"), role)):
        headings = {"test": "Test case"} | ({"entities": "Entities"} if any(table.column("entities")) else {})
        caption = "The test cases, with the first digits of each file's SHA-256."
        yield Grid.of(caption, table, headings | {role: role.capitalize() for role in roles})
