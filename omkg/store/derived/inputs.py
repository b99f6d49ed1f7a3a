"""Digests of what a ranking or a comparison rests on. While they stay the same, so does it."""

from omkg.graph.campaigns import read_campaign
from omkg.graph.preferences.weights import published_weights
from omkg.graph.sparql.reader import Reader
from omkg.model.digests import digest
from omkg.model.measure import Scores
from omkg.model.survey import Survey
from omkg.views.results import Participant

_SYSTEMS = """SELECT ?name ?tool ?runs {
    ?total omkg:totalOf $campaign ; omkg:systemName ?name ; omkg:inputDigest ?runs ;
        omkg:totalFor/omkg:tool/rdfs:label ?tool
} ORDER BY ?name"""


def runs_digest(participant: Participant) -> str:
    """Of a system's runs, with their files and values."""
    return digest(
        [
            (stored.key, stored.status, stored.sha256, [_plain(each.scores) for each in run.observations])
            for stored, run in zip(participant.stored, participant.runs, strict=True)
        ]
    )


def _plain(scores: Scores) -> object:
    return sorted(scores.values.items()), sorted(scores.bounds.items())


def results_digest(reader: Reader, name: str) -> str:
    """Of a campaign's runs, which its totals have digested, and of any weights that it was published with."""
    campaign = read_campaign(reader, name)
    systems = [tuple(row.values()) for row in reader.select(_SYSTEMS, campaign=campaign.iri)]
    versions = [reader.value(test, "dcat:version") for test in campaign.tests.values()]
    return digest(systems, versions, published_weights(reader, campaign.iri), campaign.headline)


def answers_digest(survey: Survey) -> str:
    """The secret pseudonyms are part of it, so nobody can try answers until one fits."""
    return digest(
        sorted((a.expert, a.best_to_other, a.other_to_worst, float(a.importance)) for a in survey.answers)
    )
