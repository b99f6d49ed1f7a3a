from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from omkg.statistics.significance import CORRECTIONS, Ranks, friedman, holm, mcnemar, wilcoxon

counts = st.integers(0, 300)


def test_mcnemar_gives_the_figures_worked_by_hand():
    # One against seven: the tail holds 1 + 8 of 256 outcomes, and χ² is 36/8, or 25/8 when corrected.
    expected = {"exact": 18 / 256, "mid-p": 10 / 256, "asymptotic": 0.0339, "corrected": 0.0771}
    assert {variant: mcnemar(1, 7, variant).p for variant in expected} == pytest.approx(expected, abs=5e-5)
    assert {mcnemar(0, 0, variant).p for variant in expected} == {1}
    assert mcnemar(2, 2).p == pytest.approx(1 - 6 / 16 / 2)


@given(counts, counts.filter(bool))
def test_the_exact_test_is_the_binomial_test(a, b):
    assert mcnemar(a, b, "exact").p == pytest.approx(stats.binomtest(a, a + b).pvalue)
    assert mcnemar(a, b).p == mcnemar(b, a).p <= mcnemar(a, b, "exact").p


@given(counts, counts)
def test_the_posterior_is_a_binomial_sum(a, b):
    tosses = a + b + 1
    assert mcnemar(a, b).b_better == pytest.approx(sum(comb(tosses, k) for k in range(b + 1)) / 2**tosses)


@given(st.lists(st.integers(-4, 4).filter(bool), min_size=2, max_size=9))
def test_wilcoxon_on_few_cases_counts_every_change_of_signs(gains):
    ranks = stats.rankdata(np.abs(gains))
    seen = abs(np.sign(gains) @ ranks)
    extreme = [abs(ranks @ signs) >= seen for signs in product((1, -1), repeat=len(gains))]
    assert wilcoxon([0] * len(gains), gains).p == pytest.approx(np.mean(extreme))


def test_wilcoxon_drops_equal_pairs_and_ignores_rounding():
    outcome = wilcoxon([0.1, 0.5, 0.1 + 0.2], [0.3, 0.3, 0.3])
    assert (outcome.a_wins, outcome.b_wins, outcome.leaning, outcome.p) == (1, 1, 0, 1)
    assert wilcoxon([1, 2], [1, 2]).p == 1
    assert wilcoxon([1], [2]).p == 1


def test_friedman_by_hand():
    # The same order on four cases: χ² = 12·4 / (3·4) · (1 + 0 + 1) = 8, and with 2 degrees p = exp(−4).
    ranks = friedman([[3] * 4, [2] * 4, [1] * 4])
    assert (ranks.means, ranks.statistic) == ((1, 2, 3), 8)
    assert ranks.p == pytest.approx(np.exp(-4))
    assert friedman([[1, 2]] * 3).p == 1


def test_the_critical_difference_is_demsars():
    # Demšar (2006) has four classifiers on 14 data sets: 1.25 at α = 0.05, and 1.12 at 0.10.
    ranks = Ranks((1.0, 2.2536, 3.0, 3.7), 14, 0, 0)
    assert [ranks.critical_difference(alpha) for alpha in (0.05, 0.1)] == pytest.approx(
        [1.25, 1.12], abs=0.005
    )
    assert ranks.nemenyi(0, 1) == pytest.approx(0.05, abs=1e-4)


def test_corrections_by_hand():
    p_values = [0.04, 0.01, 0.03, 0.6]
    assert holm(p_values) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert CORRECTIONS["bonferroni"](p_values) == pytest.approx([0.16, 0.04, 0.12, 1])
    assert CORRECTIONS["fdr"](p_values) == pytest.approx([0.16 / 3, 0.04, 0.16 / 3, 0.6])
