"""Ranking a campaign's systems, and storing the ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from omkg.graph.change import Change
from omkg.graph.rankings import put_ranking
from omkg.graph.store import Store, Where
from omkg.graph.surveys import survey_iri
from omkg.graph.terms import Iri
from omkg.graph.weights import digest
from omkg.model.errors import OmkgError
from omkg.model.measure import Direction
from omkg.model.notices import notify
from omkg.model.weights import Method
from omkg.ranking.contest import Contest
from omkg.ranking.weights import Fit, fit
from omkg.views import view as views
from omkg.views.criteria import Scoreboard
from omkg.views.holdings import read_holdings
from omkg.views.ranking import Ranking
from omkg.views.view import Names, View, names
from omkg.workflows.contests import Basis, Terms, hold_contest
from omkg.workflows.surveys import add_answers, find_surveys, flag_contradictions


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
    where: views.Where = (),
    average: str = "micro",
    without: Names = (),
    criteria: Mapping[str, str] | None = None,
    benefit: Names = (),
    cost: Names = (),
    confidence: float = 0.5,
    save: bool = True,
    store: Where = None,
) -> Ranking:
    """By a survey (stored, or in files), stated weights, a task, or else the published weights."""
    home, method = Store.at(store), Method(engine, gamma_prior, seed)
    sources = [survey] if isinstance(survey, str | Path) else survey
    if sum(map(bool, (sources, weights is not None, task))) > 1:
        raise OmkgError("give only one of --survey, --weights and --task")
    if (importance or sheet) and not sources:
        raise OmkgError("--importance and --sheet need --survey")
    directions: dict[str, Direction] = dict.fromkeys(names(benefit), "benefit")
    directions |= dict.fromkeys(names(cost), "cost")
    view = View.of(campaign, where=where, aggregate=average)
    terms = Terms(view, aggregation, uncertain, seed, names(without), criteria or {}, directions)
    # A mistyped campaign should not wait for the sampler.
    read_holdings(home.read(), campaign)
    stored = False
    if sources:
        surveys, stored = find_surveys(sources, sheet, importance or {}, home)
        if len(surveys) > 1:
            raise OmkgError(f"choose one survey with --sheet: {', '.join(each.name for each in surveys)}")
        flag_contradictions(surveys[0])
        basis = Basis.of_fit(fit(surveys[0], method))
    elif weights is not None:
        basis = Basis.of_weights(weights)
    else:
        basis = Basis.of_task(task) if task else Basis.published_with(home.read(), campaign)
    if save:
        with home.write() as change:
            result, contest, board = hold_contest(change.reader, basis, terms, confidence)
            if basis.fit and not stored:
                basis = replace(basis, fit=_with_stored_survey(change, basis.fit, board.evidence.campaign))
            _record(change, basis, terms, contest, board)
    else:
        result = hold_contest(home.read(), basis, terms, confidence)[0]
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


def _record(change: Change, basis: Basis, terms: Terms, contest: Contest, board: Scoreboard) -> None:
    survey = basis.fit and basis.fit.survey
    owners = [survey_iri(change.base, survey.name)] if survey else []
    sampling = basis.fit and (basis.fit.method, [a.importance for a in basis.fit.survey.answers])
    facts = {
        "rdfs:label": f"{terms.view.campaigns[0]} by {basis.label}",
        "prov:wasDerivedFrom": [
            *owners,
            *board.evidence.datasets,
            *([Iri(basis.task)] if basis.task else []),
        ],
        "omkg:averagedBy": terms.view.aggregate,
        "omkg:restrictedTo": [f"{c.name}{c.operator}{','.join(c.values)}" for c in terms.view.where],
    }
    iri = board.evidence.campaign / "ranking" / digest(basis.label, owners, sampling, terms)
    put_ranking(change, iri, contest, board.evidence, basis.fit, facts, *owners)
