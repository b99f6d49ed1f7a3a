"""Ranking a campaign's systems, and storing the ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from omkg.graph.change import Change
from omkg.graph.interpretations.rankings import put_ranking
from omkg.graph.preferences.surveys import survey_iri
from omkg.graph.terms import Iri
from omkg.model.digests import digest
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.measure import Direction
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.weights import Method
from omkg.ranking.problem import DecisionProblem
from omkg.ranking.weights import Fit, fit
from omkg.store.store import Store
from omkg.views.cube.conditions import Conditions
from omkg.views.cube.summary import read_summary
from omkg.views.cube.view import View
from omkg.views.ranking.criteria import CriterionScores
from omkg.views.ranking.systems import RankingOptions, WeightSource, rank_systems
from omkg.views.ranking.tables import Ranking
from omkg.workflows.ranking.surveys import add_answers, find_surveys, flag_contradictions


def rank(
    campaign: str,
    *,
    survey: str | Path | Sequence[str | Path] = (),
    weights: Mapping[str, float] | None = None,
    task: str | None = None,
    sheet: str | None = None,
    engine: str = Method.engine,
    gamma_prior: tuple[float, float] = Method.gamma_prior,
    seed: int = Method.seed,
    importance: Mapping[str, float] | None = None,
    aggregation: str = "mean",
    uncertain: bool = False,
    where: Conditions = (),
    average: str = "micro",
    without: Names = (),
    criteria: Mapping[str, str] | None = None,
    benefit: Names = (),
    cost: Names = (),
    confidence: float = 0.5,
    save: bool = True,
    store: StoreLike = None,
) -> Ranking:
    """By a survey (stored, or in files), stated weights, a task, or else the published weights."""
    home, method = Store.at(store), Method(engine, gamma_prior, seed)
    sources = [survey] if isinstance(survey, str | Path) else survey
    if sum(map(bool, (sources, weights is not None, task))) > 1:
        raise OmkgError("give only one of `survey=`, `weights=` and `task=`")
    if (importance or sheet) and not sources:
        raise OmkgError("`importance=` and `sheet=` need `survey=`")
    directions: dict[str, Direction] = dict.fromkeys(names(benefit), "benefit")
    directions |= dict.fromkeys(names(cost), "cost")
    view = View.of(campaign, where=where, aggregate=average)
    options = RankingOptions(view, aggregation, uncertain, seed, names(without), criteria or {}, directions)
    # A mistyped campaign should not wait for the sampler.
    read_summary(home.read(), campaign)
    stored = False
    if sources:
        surveys, stored = find_surveys(sources, sheet, importance or {}, home)
        if len(surveys) > 1:
            raise OmkgError(f"choose one survey with `sheet=`: {', '.join(each.name for each in surveys)}")
        flag_contradictions(surveys[0])
        weighting = WeightSource.of_fit(fit(surveys[0], method))
    elif weights is not None:
        weighting = WeightSource.of_weights(weights)
    else:
        weighting = WeightSource.of_task(task) if task else WeightSource.published_with(home.read(), campaign)
    if save:
        with home.write() as change:
            result, problem, board = rank_systems(change.reader, weighting, options, confidence)
            if weighting.fit and not stored:
                weighting = replace(
                    weighting, fit=_with_stored_survey(change, weighting.fit, board.evidence.campaign)
                )
            _record(change, weighting, options, problem, board)
    else:
        result = rank_systems(home.read(), weighting, options, confidence)[0]
    for note in result.notes:
        notify(note)
    return result


def _with_stored_survey(change: Change, found: Fit, campaign: Iri) -> Fit:
    """A file's answers become a survey of their own, which cannot mix with a stored one of the same name."""
    survey = found.survey
    answers = [(answer.best_to_other, answer.other_to_worst, answer.importance) for answer in survey.answers]
    name = f"{survey.name[:150]}-{digest(campaign, survey.criteria, answers)[:8]}"
    numbered = tuple(replace(answer, expert=str(number)) for number, answer in enumerate(survey.answers))
    return replace(
        found, survey=add_answers(change, replace(survey, name=name, answers=numbered), owner=campaign)
    )


def _record(
    change: Change,
    weighting: WeightSource,
    options: RankingOptions,
    problem: DecisionProblem,
    board: CriterionScores,
) -> None:
    survey = weighting.fit and weighting.fit.survey
    owners = [survey_iri(change.base, survey.name)] if survey else []
    sampling = weighting.fit and (weighting.fit.method, [a.importance for a in weighting.fit.survey.answers])
    facts = {
        "rdfs:label": f"{options.view.campaigns[0]} by {weighting.label}",
        "prov:wasDerivedFrom": [
            *owners,
            *board.evidence.datasets,
            *([Iri(weighting.task)] if weighting.task else []),
        ],
        "omkg:averagedBy": options.view.aggregate,
        "omkg:restrictedTo": [f"{c.name}{c.operator}{','.join(c.values)}" for c in options.view.where],
    }
    iri = board.evidence.campaign / "ranking" / digest(weighting.label, owners, sampling, options)
    put_ranking(change, iri, problem, board.evidence, weighting.fit, facts, *owners)
