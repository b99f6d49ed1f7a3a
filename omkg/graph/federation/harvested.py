"""Another repository's results as graphs of ours.

All that is copied moves under one IRI of our own, and may speak only of things under it. So a harvest cannot
overwrite, add to or pose as any of our own statements.
"""

from collections.abc import Collection, Iterable, Iterator

from pyoxigraph import RdfFormat, parse

from omkg.graph.access import private_graphs
from omkg.graph.alignments.cells import reference_iri
from omkg.graph.campaigns import campaign_names
from omkg.graph.change import Change
from omkg.graph.copying import FOREIGN, TripleText, iri_in, joined, moved, statements_of
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, node, now, term
from omkg.graph.tools.systems import put_tool
from omkg.graph.vocabulary.measures import measure_at, put_measure
from omkg.model.digests import text_digest
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure

_TYPE, _LABEL, _ORIGIN, _FROM = (
    term(known(name)) for name in ("rdf:type", "rdfs:label", "omkg:origin", "omkg:harvestedFrom")
)
# These are looked up by name across the store, so a harvest may not bring any.
_OURS_ALONE = {
    term(known(f"omkg:{name}")) for name in ("Repository", "Harvest", "Restriction", "Survey", "Tool")
}


def open_harvest(change: Change, name: str, repository_id: str, content: Iterable[str]) -> Iri | None:
    """The IRI that the results go under, cleared of the last harvest; None if that had the same content."""
    digest = text_digest("".join(sorted(content)))
    home, reader = change.base / "harvest" / name, change.reader
    if reader.has(home) and reader.value(home, "dcterms:identifier") != repository_id:
        raise OmkgError(f"another repository was harvested as {name}; choose a name with `name=`")
    if reader.value(home, "omkg:harvestDigest") == digest:
        return None
    earlier = reader.select("SELECT ?iri { ?iri dcterms:identifier $id ; a omkg:Harvest }", id=repository_id)
    for iri in earlier.column("iri"):
        change.remove(iri)
    facts = {
        "rdfs:label": name,
        "dcterms:identifier": repository_id,
        "omkg:harvestDigest": digest,
        "dcterms:modified": now(),
    }
    change.put(home, [], node(home, "omkg:Harvest", facts))
    return home


def harvestable(theirs: Reader) -> set[Iri]:
    """Their own public campaigns, with the systems, test data and measures that these need. Not what they harvested."""

    def typed(name: str) -> list[Iri]:
        return theirs.select("SELECT ?iri { ?iri a $class }", **{"class": known(f"omkg:{name}")}).column(
            "iri"
        )

    left_out = private_graphs(theirs) | theirs.dependents([*typed("Harvest"), *typed("Survey")])
    # An unreleased challenge shows no runs, so there is nothing to take yet.
    with_runs = {theirs.value(run, "omkg:campaign") for run in set(typed("Run")) - left_out}
    campaigns = with_runs.intersection(typed("Campaign")) - left_out
    results = theirs.dependents(campaigns) - left_out
    owners = {owner for graph in results for owner in theirs.values(graph, "omkg:belongsTo")}
    measures = {graph for graph in theirs.graphs() if graph.startswith(theirs.base / "measure" + "/")}
    listed = (test for campaign in campaigns for test in theirs.values(campaign, "omkg:testCase"))
    tests = owners.union(listed).intersection(typed("TestCase"))
    needed = {
        *tests,
        *map(reference_iri, tests),
        *owners.intersection([*typed("Track"), *typed("System")]),
        *measures,
    }
    return {graph for graph in (results | needed) - left_out if theirs.has(graph)}


def put_harvested(change: Change, home: Iri, name: str, theirs: Reader, graphs: Collection[Iri]) -> None:
    move = moved(theirs, theirs.base, home + "/")
    tools = theirs.select("SELECT DISTINCT ?tool ?name { ?system omkg:tool ?tool . ?tool rdfs:label ?name }")
    ours = {row["tool"]: put_tool(change, str(row["name"])) for row in tools}
    named = theirs.select("SELECT * { ?iri a omkg:Campaign ; rdfs:label ?name }")
    check_names(change, (f"{row['name']}@{name}" for row in named))
    campaigns = {f"<{move(row['iri'])}>" for row in named}
    for graph in graphs:
        if measure := _universal_measure(theirs, graph):
            put_measure(change, measure)
            ours[graph] = change.base / "measure" / measure.id
    for graph in graphs:
        if graph in ours:
            continue
        said = list(statements_of(theirs, graph, lambda iri: ours.get(iri) or move(iri)))
        _check(change, home, move(graph), said, set(ours.values()))
        change.put(Iri(move(graph)), [home], joined(_marked(said, home, name, campaigns)))


def _universal_measure(theirs: Reader, graph: Iri) -> Measure | None:
    """The measure that a graph describes, if its property is the same everywhere, so that we describe it ourselves."""
    if not graph.startswith(theirs.base / "measure" + "/"):
        return None
    described = theirs.select(
        "SELECT ?property { GRAPH $graph { ?property omkg:direction ?direction } }", graph=graph
    )
    return next((measure_at(theirs, iri) for iri in described["property"] if iri != graph), None)


def check_names(change: Change, names: Iterable[str]) -> None:
    stored = campaign_names(change.reader)
    for name in names:
        if name in stored and stored[name] not in change.removed:
            raise OmkgError(f"a campaign is already named {name}; choose another name with `name=`")


def _marked(
    said: Iterable[TripleText], home: Iri, name: str, campaigns: Collection[str]
) -> Iterator[TripleText]:
    for subject, predicate, value in said:
        if predicate == _ORIGIN:
            value = term("harvested")
        elif predicate == _LABEL and subject in campaigns:
            (label,) = parse(joined([(subject, predicate, value)]), RdfFormat.N_TRIPLES)
            value = term(f"{getattr(label.object, 'value', '')}@{name}")
            yield subject, _FROM, term(home)
        yield subject, predicate, value


def _check(change: Change, home: Iri, graph: str, said: Iterable[TripleText], tools: set[Iri]) -> None:
    def refuse(cause: str) -> OmkgError:
        return OmkgError(f"nothing was harvested, because one of their graphs {cause}")

    if not graph.startswith(home + "/"):
        raise refuse(f"is not under their own base IRI: <{graph}>")
    theirs, ours = f"<{home}/", f"<{change.base}"
    for subject, predicate, value in said:
        if not subject.startswith(theirs):
            raise refuse(f"makes statements about {subject}, which is not theirs")
        if predicate == _TYPE and value in _OURS_ALONE:
            raise refuse(f"describes a {value}")
        is_ours = value.startswith(ours) and not value.startswith(theirs)
        if is_ours and predicate not in FOREIGN and iri_in(value) not in tools:
            raise refuse(f"attaches its results to our {value}")
