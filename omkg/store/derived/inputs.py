"""Digests of what a ranking or a comparison rests on. While they stay the same, so does it."""

from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.preferences.weights import published_weights
from omkg.graph.sparql.reader import Reader
from omkg.model.digests import digest
from omkg.model.survey import Survey
from omkg.views.results import participants_of


def results_digest(reader: Reader, name: str) -> str:
    """Of a campaign's runs, with their files and values, and of any weights that it was published with."""
    campaign = read_campaign(reader, name)
    results = [
        (
            each.tool,
            stored.key,
            stored.status,
            stored.sha256,
            [(sorted(s.scores.values.items()), sorted(s.scores.bounds.items())) for s in run.observations],
        )
        for each in participants_of(reader, campaign, read_runs(reader, campaign))
        for stored, run in zip(each.stored, each.runs, strict=True)
    ]
    versions = [reader.value(test, "dcat:version") for test in campaign.tests.values()]
    return digest(results, versions, published_weights(reader, campaign.iri))


def answers_digest(survey: Survey) -> str:
    """The secret pseudonyms are part of it, so nobody can try answers until one fits."""
    return digest(
        sorted((a.expert, a.best_to_other, a.other_to_worst, float(a.importance)) for a in survey.answers)
    )
