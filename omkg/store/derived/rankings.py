"""Storing a ranking, with the request from which it is worked out again."""

from collections.abc import Sequence
from dataclasses import asdict

from omkg.graph.campaigns import read_campaign
from omkg.graph.change import Change
from omkg.graph.interpretations.rankings import put_ranking
from omkg.graph.interpretations.requests import StoredRequest, put_request
from omkg.graph.preferences.surveys import survey_iri
from omkg.graph.terms import Iri
from omkg.model.survey import Survey
from omkg.store.derived.inputs import answers_digest, results_digest
from omkg.views.ranking.systems import RankedSystems, RankingRequest, rank_systems, weights_for


def store_ranking(
    change: Change, request: RankingRequest, ranked: RankedSystems, survey: Survey | None
) -> None:
    """`survey` is the request's, as it is stored."""
    owners = [survey_iri(change.base, survey.name)] if survey else []
    iri = put_request(change, ranked.scores.evidence.campaign, "ranking", asdict(request), owners)
    digests = [results_digest(change.reader, request.campaign), *([answers_digest(survey)] if survey else [])]
    _put(change, iri, request, ranked, digests)


def rank_again(change: Change, stored: StoredRequest, survey: Survey | None, digests: Sequence[str]) -> None:
    request = RankingRequest(**stored.options)
    ranked = rank_systems(change.reader, request, weights_for(change.reader, request, survey))
    _put(change, stored.result, request, ranked, digests)


def _put(
    change: Change, iri: Iri, request: RankingRequest, ranked: RankedSystems, digests: Sequence[str]
) -> None:
    source, evidence = ranked.source, ranked.scores.evidence
    owners = [survey_iri(change.base, request.survey)] if request.survey else []
    facts = {
        "rdfs:label": ranked.title,
        "prov:wasDerivedFrom": [*owners, *evidence.datasets, *([Iri(source.task)] if source.task else [])],
        "omkg:averagedBy": request.average_in(
            read_campaign(change.reader, request.campaign, with_tests=False)
        ),
        "omkg:restrictedTo": list(request.where),
        "omkg:inputDigest": list(digests),
    }
    put_ranking(change, iri, ranked.problem, evidence, source.fit, facts, *owners)
