import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, stats

from omkg.model.measure import Measure, Ratio
from omkg.model.weights import AGGREGATIONS
from omkg.ranking.ecp import aggregate, outcome, places, scale, weighted_f
from omkg.ranking.sensitivity import nearest_upset
from omkg.ranking.weights import Weights

GAIN, COST = Measure("gain", "Gain", "benefit"), Measure("cost", "Cost", "cost")
PRECISION = Measure("precision", "Precision", "benefit", Ratio({"tp": 1}, {"tp": 1, "fp": 1}))
EVEN = Weights.stated({"a": 1, "b": 1})


@pytest.mark.parametrize(
    ("column", "gain", "cost"),
    [
        ([1, 2, 4], [0.25, 0.5, 1], [0.75, 0.5, 0]),
        ([0, 0, 0], [0, 0, 0], [1, 1, 1]),
        ([-2, 0, 2], [0, 0.5, 1], [1, 0.5, 0]),
        ([-5, -3, -1], [0, 0.5, 1], [1, 0.5, 0]),
    ],
)
def test_scaling(column, gain, cost):
    assert scale(np.array([column, column], float).T, [GAIN, COST]).T.tolist() == [gain, cost]


@pytest.mark.parametrize(("aggregation", "expected"), [("mean", 0.625), ("harmonic", 0.4), ("product", 0.5)])
def test_aggregations_by_hand(aggregation, expected):
    found = outcome(np.array([[1, 1], [0.25, 1], [0, 1]]), [GAIN, GAIN], EVEN, aggregation)
    assert found.ecp == pytest.approx([1, expected, 0.5 if aggregation == "mean" else 0])


@pytest.mark.parametrize("aggregation", AGGREGATIONS)
def test_an_all_zero_column_leaves_the_order_to_the_others(aggregation):
    first, second = outcome(np.array([[0.9, 0], [0.5, 0]]), [GAIN, GAIN], EVEN, aggregation).ecp
    assert first > second > 0


def test_outranking_counts_the_draws():
    weights = Weights(("a", "b"), np.array([[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.2, 0.8]]))
    found = outcome(np.eye(2), [GAIN, GAIN], weights)
    assert found.outranking.tolist() == [[0.5, 0.75], [0.25, 0.5]]
    assert found.ranks.tolist() == [[0.75, 0.25], [0.25, 0.75]]


def test_tied_systems_share_their_ranks():
    found = outcome(np.array([[0.1, 0.7], [0.7, 0.1], [0.1, 0.1]]), [GAIN, GAIN], EVEN)
    assert places(found.ecp) == [1, 1, 3]
    assert found.outranking[0, 1] == 0.5
    assert found.ranks.tolist() == [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]]


def test_uncertain_precision_follows_the_beta_posteriors():
    counts = np.array([[8, 2, 5], [14, 6, 0]], float)
    found = outcome(np.array([[0.8], [0.7]]), [PRECISION], Weights.stated({"p": 1}), counts=counts)
    expected = stats.beta(9, 3).expect(stats.beta(15, 7).cdf)
    assert found.outranking[0, 1] == pytest.approx(expected, abs=0.012)


@given(arrays(float, (5, 3), elements=st.integers(-3, 3)), st.sampled_from(AGGREGATIONS))
def test_probabilities_add_up_for_any_scores(scores, aggregation):
    weights = Weights(("a", "b", "c"), np.random.default_rng(0).dirichlet([2, 2, 2], 50))
    found = outcome(scores, [GAIN, COST, GAIN], weights, aggregation)
    assert ((found.ecp >= 0) & (found.ecp <= 1)).all()
    assert found.outranking + found.outranking.T == pytest.approx(np.ones((5, 5)))
    assert found.ranks.sum(axis=0) == pytest.approx(np.ones(5))
    assert found.ranks.sum(axis=1) == pytest.approx(np.ones(5))


def test_weighted_f():
    assert weighted_f(0.5, 1, 0.3, 0.3) == pytest.approx(2 / 3)
    assert weighted_f(0.5, 1, 0.1, 0.4) == pytest.approx(5 * 0.5 / (4 * 0.5 + 1))  # F2
    assert weighted_f(0, 0, 1, 1) == 0


@pytest.mark.parametrize("seed", range(10))
def test_the_nearest_upset_matches_a_linear_programme(seed):
    random = np.random.default_rng(seed)
    scaled, weights = random.random((6, 4)), random.dirichlet(np.ones(4))
    winner = (scaled @ weights).argmax()
    # The variables are how much each weight rises, then how much each falls.
    solutions = [
        optimize.linprog(
            np.full(8, 0.5),
            [[*lead, *-lead]],
            [-lead @ weights],
            [[1] * 4 + [-1] * 4],
            [0],
            [(0, None)] * 4 + [(0, weight) for weight in weights],
        )
        for lead in np.delete(scaled[winner] - scaled, winner, axis=0)
    ]
    smallest = min(solution.fun for solution in solutions if solution.success)
    assert nearest_upset(scaled, weights, winner).shift == pytest.approx(smallest)


@pytest.mark.parametrize("aggregation", AGGREGATIONS)
def test_the_rival_draws_level_at_the_upset(aggregation):
    scaled = np.array([[1, 0.8], [0.5, 1]])
    upset = nearest_upset(scaled, np.array([0.5, 0.5]), 0, aggregation)
    winner, rival = aggregate(scaled, upset.weights[None], aggregation)[0]
    assert (upset.rival, rival) == (1, pytest.approx(winner))


def test_nothing_upsets_a_system_that_is_best_throughout():
    assert nearest_upset(np.array([[1, 1], [1, 0.5]]), np.array([0.5, 0.5]), 0) is None
