"""Results, criteria and measures as format 2 states them."""

from omkg.graph.access import withhold_with
from omkg.graph.campaigns import campaign_names, put_criteria, read_campaign
from omkg.graph.campaigns.observations import put_observations, read_scores, result_iri
from omkg.graph.campaigns.published import PUBLISHED_CUBE
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.campaigns.unaided import put_unaided, unaided_of
from omkg.graph.change import Change
from omkg.graph.terms import Iri, known
from omkg.graph.vocabulary.measures import describe_measure, measure_at
from omkg.measures.catalogue import MEASURES, lender_of
from omkg.measures.families.coherence import COHERENCE, CONSISTENCY
from omkg.model.measure import Scores
from omkg.model.namespaces import OMKG
from omkg.model.ontology import ALL
from omkg.model.run import Observation

_RENAMES = """
DELETE { GRAPH ?g { ?g prov:used ?run } } INSERT { GRAPH ?g { ?g prov:wasInformedBy ?run } }
WHERE { GRAPH ?g { ?g prov:used ?run ; a omkg:Measurement } } ;
DELETE { GRAPH ?g { ?g prov:wasDerivedFrom ?run } } INSERT { GRAPH ?g { ?g omkg:comparedRun ?run } }
WHERE { GRAPH ?g { ?g a omkg:SystemComparison ; prov:wasDerivedFrom ?run } FILTER CONTAINS(STR(?run), "/run/")
    GRAPH ?run { ?run a omkg:Run } }"""
# So that the cube, whose name says what was measured, is as private as the measure.
_CUBES_BELONG = """INSERT { GRAPH ?cube { ?cube omkg:belongsTo ?measure } }
WHERE { GRAPH ?measure { ?measure omkg:direction ?direction } GRAPH ?cube { ?component qb:measure ?measure } }"""
# The rule makes no difference without excluded cells. With some, the stored scores are of the other rule.
_MELT_RULE = """INSERT { GRAPH ?c { ?profile omkg:exclusionRule "submitted" } } WHERE {
    GRAPH ?c { ?c omkg:profile ?profile . ?profile rdfs:label "melt" }
    FILTER NOT EXISTS { GRAPH ?c { ?profile omkg:exclusionRule ?rule } }
    FILTER NOT EXISTS { GRAPH ?c { ?c omkg:testCase ?test } GRAPH ?test { ?file omkg:role "exclusion" } }
}"""
_RATIOS = """SELECT ?graph ?property { GRAPH ?graph {
    ?property omkg:aggregation "ratio" FILTER NOT EXISTS { ?property omkg:numerator ?term } } }"""
_CRITERIA = (
    "SELECT ?campaign ?ids { GRAPH ?campaign { ?campaign omkg:criteria ?ids } FILTER isLiteral(?ids) }"
)
_NO_CRITERIA = """DELETE { GRAPH ?c { ?c omkg:criteria ?ids } }
WHERE { GRAPH ?c { ?c omkg:criteria ?ids } FILTER isLiteral(?ids) }"""
_HELD = """SELECT ?cube ?name ?campaign ?component ?property { GRAPH ?cube {
    ?cube a qb:DataSet ; rdfs:label ?name ; dcterms:isPartOf ?campaign . ?component qb:measure ?property } }"""
_DROP = """
DELETE { GRAPH ?g { ?o $property ?value } } WHERE { GRAPH ?g { ?o qb:dataSet $cube ; $property ?value } } ;
DELETE WHERE { GRAPH $cube { ?structure qb:component $component . $component ?p ?o } }"""
_NO_BOUND = (
    "DELETE { GRAPH ?g { ?o omkg:lowerBoundOn $property } } WHERE { GRAPH ?g { ?o qb:dataSet $cube } }"
)
_NO_GUESS = """DELETE { GRAPH ?g { ?o ?p ?value } }
WHERE { GRAPH ?g { ?o qb:dataSet $cube ; omkg:upperBoundOn omkg:coherent ; ?p ?value } }"""


def rename_properties(change: Change) -> None:
    change.reader.update(_RENAMES)


def state_exclusion_rule(change: Change) -> None:
    """So that a campaign under the profile `melt` still takes new systems under that name."""
    change.reader.update(_MELT_RULE)


def describe_measures(change: Change) -> None:
    """A ratio such as F2 now names its parts."""
    change.reader.update(_CUBES_BELONG)
    for row in change.reader.select(_RATIOS):
        if row["graph"].startswith(change.base) and row["property"].startswith(OMKG):
            measure = measure_at(change.reader, row["property"])
            change.put(row["graph"], [], describe_measure(change.base, row["property"], measure))


def list_criteria(change: Change) -> None:
    """They were one text, with spaces between the ids."""
    for row in change.reader.select(_CRITERIA):
        put_criteria(change, row["campaign"], row["ids"].split())
    change.reader.update(_NO_CRITERIA)


def store_counts_once(change: Change) -> None:
    """Each family had its own copy of the counts that it shares with others."""
    reader = change.reader
    for row in reader.select(_HELD):
        measure, cube = measure_at(reader, row["property"]), str(row["name"])
        lender = None if cube.startswith(PUBLISHED_CUBE) else lender_of(measure, cube)
        if lender is None:
            continue
        if lender.measures == (measure,):
            _move_to_own_cube(change, row["campaign"], cube, measure.id, row["property"])
        reader.update(_DROP, cube=row["cube"], component=row["component"], property=row["property"])


def _move_to_own_cube(change: Change, iri: Iri, cube: str, name: str, property: Iri) -> None:
    reader, measure = change.reader, MEASURES[name]
    campaign = read_campaign(reader, reader.value(iri, "rdfs:label"))
    for run in read_runs(reader, campaign):
        if reader.has(result_iri(run, cube)):
            scores = read_scores(reader, run, cube, ALL, {name: property})
            observations = [Observation(name, (measure,), scores)] if scores else []
            put_observations(change, run, name, observations, harvested=campaign.origin == "harvested")


def split_coherence(change: Change) -> None:
    """An undecided `coherent` was 1 and marked as a bound. It now has no value, so `inconsistent` stands apart."""
    reader = change.reader
    for row in reader.select(_HELD):
        if row["name"] == COHERENCE.id and row["property"] == known("omkg:inconsistent"):
            _put_consistency(change, row["campaign"])
            reader.update(_NO_GUESS, cube=row["cube"])
            reader.update(_NO_BOUND, cube=row["cube"], property=row["property"])
            reader.update(_DROP, cube=row["cube"], component=row["component"], property=row["property"])


def _put_consistency(change: Change, iri: Iri) -> None:
    reader = change.reader
    campaign = read_campaign(reader, reader.value(iri, "rdfs:label"))
    properties = {name: known(f"omkg:{name}") for name in ("coherent", "inconsistent")}
    for run in read_runs(reader, campaign):
        if reader.has(result_iri(run, COHERENCE.id)):
            observations = []
            if old := read_scores(reader, run, COHERENCE.id, ALL, properties):
                values = {"inconsistent": old.values["inconsistent"], "undecided": "coherent" in old.bounds}
                scores = Scores(values, old.bounds)
                observations.append(Observation(CONSISTENCY.id, CONSISTENCY.measures, scores))
            harvested = campaign.origin == "harvested"
            put_observations(change, run, CONSISTENCY.id, observations, harvested=harvested)


def link_unaided(change: Change) -> None:
    """Only its name said that a campaign was another's unaided twin."""
    campaigns = campaign_names(change.reader)
    for name, iri in campaigns.items():
        twin = campaigns.get(f"{name}-unaided")
        if twin and change.reader.has(iri / "cube" / "gain") and not unaided_of(change.reader, iri):
            put_unaided(change, iri, twin)
            withhold_with(change, twin, {twin: [iri]})
