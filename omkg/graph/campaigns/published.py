"""Published figures in the graph. Each measure has a cube of its own, since tables have gaps."""

from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.earlier import keep_earlier
from omkg.graph.campaigns.observations import put_observations, result_iri
from omkg.graph.campaigns.runs import StoredRun, put_run
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, checksum_of, node
from omkg.graph.vocabulary.measures import put_measure
from omkg.model.measure import Measure, Scores
from omkg.model.ontology import ALL
from omkg.model.published import Figure
from omkg.model.run import Observation

# The test of a figure that stands for all of a track's cases together.
WHOLE_TRACK = "whole track"
# What the name of a published measure's cube starts with.
PUBLISHED_CUBE = "published-"


def cube_name(measure: Measure) -> str:
    return PUBLISHED_CUBE + measure.id


def stored_figure(change: Change, run: StoredRun, measure: Measure) -> tuple[float, str | None] | None:
    """The value and the side that it bounds."""
    observation = result_iri(run, cube_name(measure)) / ALL
    if not change.reader.has(result_iri(run, cube_name(measure))):
        return None
    found = change.reader.select(
        "SELECT ?value { $o $p ?value }", o=observation, p=put_measure(change, measure)
    )
    sides = (side for side in ("lower", "upper") if change.reader.value(observation, f"omkg:{side}BoundOn"))
    return found[0]["value"], next(sides, None)


def put_figure(change: Change, run: StoredRun, figure: Figure, citation: str) -> Iri:
    """A figure that it replaces is kept as an earlier result."""
    measure, cube = figure.measure, cube_name(figure.measure)
    if not change.has(run.iri):
        put_run(change, run)
    if change.reader.has(result_iri(run, cube)):
        keep_earlier(change, run)
        change.remove(result_iri(run, cube))
    scores = Scores({measure.id: figure.value}, {measure.id: figure.bound} if figure.bound else {})
    put_observations(change, run, cube, [Observation(cube, (measure,), scores)], citation=citation)
    return result_iri(run, cube)


def put_source(change: Change, campaign: Iri, sha256: str, citation: str, results: list[Iri]) -> None:
    """The file that these results were read from. Each says so in its own graph, and so stays as private."""
    iri = campaign / "table" / sha256[:12]
    described = node(iri, "omkg:ResultTable", {"dcterms:bibliographicCitation": citation})
    change.put(iri, [campaign], described + checksum_of(iri, sha256))
    for result in results:
        graph = change.written[result]
        change.put(result, graph.belongs_to, [*graph.statements, node(result, None, {"omkg:readFrom": iri})])


def published_tests(reader: Reader, campaign: Iri, measure: Measure) -> set[str]:
    """The names of the tests for which the campaign has published values of the measure."""
    rows = reader.select(
        "SELECT DISTINCT ?name { ?o qb:dataSet $dataset ; omkg:test ?test . ?test rdfs:label ?name }",
        dataset=campaign / "cube" / cube_name(measure),
    )
    return set(rows.column("name"))


def published_measures(reader: Reader, campaign: Campaign) -> set[str]:
    """The campaign's measures that came from a table."""
    return {name for name in campaign.measures if reader.has(campaign.iri / "cube" / (PUBLISHED_CUBE + name))}
