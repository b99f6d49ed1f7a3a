import csv
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from support import program, require

from benchmarks.surveys import random_survey
from omkg.formats.survey.answers import read_surveys
from omkg.model.errors import OmkgError
from omkg.model.survey import Answer, Survey
from omkg.model.track import Document
from omkg.model.weights import Method
from omkg.ranking import numpy_engine, stan_engine
from omkg.ranking.consistency import consistency
from omkg.ranking.panel import Panel
from omkg.ranking.weights import Fit, Weights, fit

FOR, AGAINST = Answer("for", (1, 7), (7, 1)), Answer("against", (7, 1), (1, 7))


@pytest.fixture(scope="module")
def sheets(oaei):
    return read_surveys([Document.at(oaei / "surveys" / "Preferences- Anonymized.xlsx")])


def crosscheck(oaei, name, survey, prior):
    with open(oaei / "crosschecks" / name) as file:
        rows = list(csv.DictReader(file))
    return [row for row in rows if row["track"] == survey.name and float(row["gamma_prior"]) == prior]


@pytest.mark.parametrize("prior", [0.01, 0.1])
def test_all_six_sheets_match_the_crosschecks(oaei, sheets, prior):
    assert len(sheets) == 6
    for survey in sheets:
        weights = fit(survey, Method(gamma_prior=(prior, prior))).weights
        rows = crosscheck(oaei, "bwm-weights.csv", survey, prior)
        assert survey.criteria == tuple(row["criterion"] for row in rows)
        assert len(survey.answers) == int(rows[0]["experts"])
        assert weights.mean == pytest.approx([float(row["posterior_mean"]) for row in rows], abs=0.003)
        assert weights.sd == pytest.approx([float(row["posterior_sd"]) for row in rows], abs=0.003)
        pairs = crosscheck(oaei, "bwm-credal.csv", survey, prior)
        assert len(pairs) >= 3
        for row in pairs:
            pair = survey.criteria.index(row["criterion"]), survey.criteria.index(row["other"])
            assert weights.credal[pair] == pytest.approx(float(row["p_more_important"]), abs=0.02)


def test_the_default_prior_gives_the_published_anatomy_weights(sheets):
    assert fit(sheets[0], Method()).weights.mean == pytest.approx(
        [0.0913, 0.261, 0.248, 0.283, 0.115], abs=0.003
    )


def test_twenty_of_the_papers_56_answers_contradict_themselves(sheets):
    found = [consistency(answer, survey.criteria) for survey in sheets for answer in survey.answers]
    assert (len(found), sum(bool(each.contradiction) for each in found)) == (56, 20)


def test_a_seed_repeats_whatever_the_order_of_the_experts():
    survey = random_survey(4, 3, 0)
    first = fit(survey, Method()).weights.draws
    assert np.array_equal(first, fit(replace(survey, answers=survey.answers[::-1]), Method()).weights.draws)
    assert not np.array_equal(first, fit(survey, Method(seed=1)).weights.draws)


def test_importance_shifts_influence_and_only_its_ratios_matter():
    def first_weight(one, other):
        answers = (replace(FOR, importance=one), replace(AGAINST, importance=other))
        return fit(Survey("s", ("a", "b"), answers), Method()).weights.mean[0]

    assert first_weight(5, 5) == pytest.approx(0.5, abs=0.003)
    assert first_weight(3, 1) == pytest.approx(first_weight(30, 10))
    assert first_weight(3, 1) > 0.55


def test_importance_two_is_the_same_as_answering_twice():
    halves = [replace(AGAINST, expert=name, importance=0.5) for name in "xy"]
    weighted = Survey("s", ("a", "b"), (replace(FOR, importance=2), *halves))
    repeated = Survey("s", ("a", "b"), (FOR, replace(FOR, expert="again"), AGAINST))
    assert fit(weighted, Method()).weights.mean == pytest.approx(
        fit(repeated, Method()).weights.mean, abs=0.002
    )


@pytest.mark.parametrize(("experts", "criteria"), [(2, 2), (2, 9), (2, 12), (40, 9), (100, 2)])
def test_extreme_panels_keep_their_effective_draws(experts, criteria):
    found = fit(random_survey(experts, criteria, 0, split=True), Method())
    assert found.diagnostics.effective_draws > 2000
    assert found.own.sum(axis=1) == pytest.approx(np.ones(experts))


@pytest.mark.parametrize(
    ("best", "worst", "ratios"),
    [((1, 9), (9, 1), (9, 1)), ((2, 1, 8, 4), (4, 8, 1, 2), (4, 8, 1, 2)), ((1, 1, 1), (1, 1, 1), (1, 1, 1))],
)
def test_one_consistent_answer_gives_its_own_ratios(best, worst, ratios):
    found = fit(Survey("s", tuple("abcd")[: len(best)], (Answer("me", best, worst),)), Method())
    expected = [ratio / sum(ratios) for ratio in ratios]
    assert found.weights.mean == pytest.approx(expected, abs=1e-13)
    assert found.own[0] == pytest.approx(expected)


def test_one_answer_on_two_criteria_has_the_beta_posterior():
    # Each half counts 7 for a and 1 for b, so a's weight is Beta(14, 2).
    weights = fit(Survey("s", ("a", "b"), (FOR,)), Method()).weights
    assert weights.sd[0] == pytest.approx((14 * 2 / (16**2 * 17)) ** 0.5, rel=0.03)


def test_too_few_effective_draws_are_an_error(monkeypatch):
    monkeypatch.setattr(numpy_engine, "DRAWS", 300)
    with pytest.raises(OmkgError, match=r"cannot be trusted: only \d+ draws are effective"):
        fit(random_survey(3, 3, 0), Method())


@pytest.mark.parametrize(
    ("experts", "criteria", "split", "importance"),
    [(1, 2, False, 1), (2, 9, True, 1), (5, 4, True, 3), (12, 3, True, 1)],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
def test_the_engines_agree(experts, criteria, split, importance):
    require(find_spec("stan"), "pystan is not installed")
    program("g++")
    survey = random_survey(experts, criteria, 1, split)
    survey = replace(survey, answers=(replace(survey.answers[0], importance=importance), *survey.answers[1:]))
    # `fit` would give a panel of one to neither engine.
    ours, stans = (
        Fit(survey, Method(), engine.sample(Panel.of(survey), Method.gamma_prior, Method.seed))
        for engine in (numpy_engine, stan_engine)
    )
    # Four standard errors of Stan's estimate.
    tolerance = 4 * ours.weights.sd.max() / stans.diagnostics.effective_draws**0.5
    assert ours.weights.mean == pytest.approx(stans.weights.mean, abs=tolerance)
    assert ours.weights.sd == pytest.approx(stans.weights.sd, rel=0.1)
    assert ours.weights.credal == pytest.approx(stans.weights.credal, abs=0.05)
    assert ours.own == pytest.approx(stans.own, abs=0.012)


def test_stated_weights_are_scaled_and_a_zero_is_dropped():
    weights = Weights.stated({"a": 1, "b": 0, "c": 3})
    assert (weights.criteria, weights.mean.tolist()) == (("a", "c"), [0.25, 0.75])


@pytest.mark.parametrize(
    "weights", [{"a": -1, "b": 2}, {"a": 0}, {"a": float("nan")}, {"a": float("inf")}, {}]
)
def test_impossible_weights_are_refused(weights):
    with pytest.raises(OmkgError, match="weight"):
        Weights.stated(weights)
