import numpy as np
import pytest
from scipy import special, stats

from omkg.ranking.likelihood import log_gamma, log_likelihoods, own_weights


def exact(alpha, best, worst):
    """The same integral with SciPy's Bessel function, on a fine grid."""
    p, log_t = (alpha + worst - best)[:, None], np.linspace(-25, 12, 4000)
    x = 2 * np.exp(log_t / 2)
    terms = best.sum() * log_t + (p / 2 * log_t + np.log(special.kve(p, x)) - x).sum(axis=0)
    constant = special.betaln(worst.sum(), alpha.sum()) - special.gammaln(alpha).sum()
    return special.logsumexp(terms[np.isfinite(terms)]) + constant


def test_log_gamma_matches_scipy():
    x = np.logspace(-12, 8, 200)
    assert log_gamma(x) == pytest.approx(special.gammaln(x), abs=1e-7, rel=1e-12)


@pytest.mark.parametrize(
    ("best", "worst"),
    [
        ((1, 1), (1, 1)),  # Small orders and arguments, where Debye's expansion is weakest.
        ((1, 9), (9, 1)),
        ((9, 9), (1, 1)),
        ((1, 1, 1), (9, 9, 9)),
        ((5, 2, 2, 1, 9), (2, 4, 4, 9, 1)),
        ((1, 2, 3, 4, 5, 6, 7, 8, 9), (9, 5, 3, 2, 2, 2, 1, 1, 1)),
    ],
)
def test_likelihood_matches_the_exact_integral_up_to_a_constant(best, worst):
    best, worst = np.array(best, float), np.array(worst, float)
    random = np.random.default_rng(0)
    alpha = random.dirichlet(np.full(len(best), 3), 30).T * np.logspace(-1.5, 1.8, 30)
    errors = log_likelihoods(alpha, best[None], worst[None])[0] - [exact(a, best, worst) for a in alpha.T]
    assert np.ptp(errors) < 0.03


def test_likelihood_and_own_weights_match_equation_10_integrated_directly():
    best, worst = np.array([[1.0, 4.0]]), np.array([[3.0, 1.0]])
    alpha = np.array([[2.0, 30.0, 0.7], [1.0, 50.0, 4.0]])
    w = np.linspace(0, 1, 20001)[1:-1, None]
    # For two criteria, 1/w normalised is w reversed.
    joint = stats.beta.pdf(w, *alpha) * stats.binom.pmf(3, 4, w) * stats.binom.pmf(1, 5, 1 - w)
    assert np.ptp(log_likelihoods(alpha, best, worst)[0] - np.log(joint.sum(axis=0))) < 0.01
    mean = ((joint * w).sum(axis=0) / joint.sum(axis=0)).mean()
    assert own_weights(alpha, best, worst)[0] == pytest.approx([mean, 1 - mean], abs=0.001)
