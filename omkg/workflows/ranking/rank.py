"""Ranking a campaign's systems, and storing the ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from omkg.formats.config.task_profiles import task_profile
from omkg.graph.campaigns import read_campaign
from omkg.graph.change import Change
from omkg.graph.terms import Iri
from omkg.model.digests import digest
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.measure import Direction
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.survey import Survey
from omkg.model.weights import Aggregation, Engine, Method
from omkg.ranking.weights import Fit
from omkg.store.derived.rankings import store_ranking
from omkg.store.store import Store
from omkg.views.cube.conditions import Conditions, parse_conditions
from omkg.views.ranking.systems import RankingRequest, WeightSource, rank_systems, weights_for
from omkg.views.ranking.tables import Ranking
from omkg.workflows.ranking.surveys import add_answers, find_surveys, flag_contradictions


def rank(
    campaign: str,
    *,
    survey: str | Path | Sequence[str | Path] = (),
    weights: Mapping[str, float] | None = None,
    task: str | None = None,
    sheet: str | None = None,
    engine: Engine = "numpy",
    gamma_prior: tuple[float, float] = Method.gamma_prior,
    seed: int = Method.seed,
    importance: Mapping[str, float] | None = None,
    aggregation: Aggregation = "mean",
    uncertain: bool = False,
    where: Conditions = (),
    average: Literal["headline", "micro", "mean", "macro"] = "headline",
    without: Names = (),
    criteria: Mapping[str, str] | None = None,
    benefit: Names = (),
    cost: Names = (),
    confidence: float = 0.5,
    save: bool = True,
    store: StoreLike = None,
) -> Ranking:
    """Rank a campaign's systems by a survey (stored, or in files), stated weights, a task, or its published weights.

    The stored ranking is worked out again whenever the results or the answers change.

    >>> omkg.rank("demo", weights={"precision": 3, "recall": 1})[0]["system"]
    'Careful'
    """
    home, sources = Store.at(store), [survey] if isinstance(survey, str | Path) else survey
    if sum(map(bool, (sources, weights is not None, task))) > 1:
        raise OmkgError("give only one of `survey=`, `weights=` and `task=`")
    if (importance or sheet) and not sources:
        raise OmkgError("`importance=` and `sheet=` need `survey=`")
    directions: dict[str, Direction] = dict.fromkeys(names(benefit), "benefit")
    directions |= dict.fromkeys(names(cost), "cost")
    request = RankingRequest(
        campaign,
        weights=None if weights is None else {name: float(weight) for name, weight in weights.items()},
        task=task and task_profile(task).name,
        engine=engine,
        gamma_prior=tuple(map(float, gamma_prior)),
        seed=seed,
        aggregation=aggregation,
        uncertain=uncertain,
        where=tuple(map(str, parse_conditions(where))),
        average=average,
        without=names(without),
        criteria=dict(criteria or {}),
        directions=directions,
    )
    with home.read() as reader:
        # A mistyped campaign should not wait for the sampler.
        iri = read_campaign(reader, campaign, with_tests=False).iri
        answered, told, stored = (
            _one_survey(sources, sheet, importance or {}, home) if sources else (None, {}, False)
        )
        request = replace(request, survey=answered.name if answered else None, importance=told)
        source = weights_for(reader, request, answered)
        ranked = None if save and home.can_keep("the ranking") else rank_systems(reader, request, source)
    if ranked is None:
        with home.write() as change:
            if source.fit and not stored:
                source, answered = _with_stored_survey(change, source, source.fit, iri)
                request = replace(request, survey=answered.name, importance={})
            ranked = rank_systems(change.reader, request, source)
            store_ranking(change, request, ranked, answered)
    for note in ranked.notes:
        notify(note)
    return ranked.tables(confidence)


def _one_survey(
    sources: Sequence[str | Path], sheet: str | None, importance: Mapping[str, float], home: Store
) -> tuple[Survey, dict[str, float], bool]:
    surveys, told, stored = find_surveys(sources, sheet, importance, home)
    if len(surveys) > 1:
        raise OmkgError(f"choose one survey with `sheet=`: {', '.join(each.name for each in surveys)}")
    flag_contradictions(surveys[0])
    return surveys[0], told, stored


def _with_stored_survey(
    change: Change, source: WeightSource, found: Fit, campaign: Iri
) -> tuple[WeightSource, Survey]:
    """A file's answers become a survey of their own, which cannot mix with a stored one of the same name."""
    survey = found.survey
    answers = [(answer.best_to_other, answer.other_to_worst, answer.importance) for answer in survey.answers]
    name = f"{survey.name[:150]}-{digest(campaign, survey.criteria, answers)[:8]}"
    numbered = tuple(replace(answer, expert=str(number)) for number, answer in enumerate(survey.answers))
    kept = add_answers(change, replace(survey, name=name, answers=numbered), owner=campaign)
    return replace(source, label=f"the survey {name}", fit=replace(found, survey=kept)), kept
