import numpy as np
import pytest
from scipy.signal import lfilter

from omkg.ranking.chains import effective_draws, r_hat


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_effective_draws_of_an_autoregression_follow_theory(memory):
    chains = lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=(4, 20_000)))
    assert effective_draws(chains) == pytest.approx(80_000 * (1 - memory) / (1 + memory), rel=0.15)
    assert r_hat(chains) == pytest.approx(1, abs=0.005)


def test_chains_that_stand_apart_are_noticed():
    chains = np.random.default_rng(0).normal([[0], [2]], size=(2, 2000))
    assert r_hat(chains) > 1.4
    assert effective_draws(chains) < 10
