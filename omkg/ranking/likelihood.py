"""The Bayesian best-worst model with each expert's own weights integrated out.

With α = γw*, b an expert's best-to-others vector, a the others-to-worst vector, A = Σa, B = Σb and
p = α + a − b, that expert's likelihood is, up to a constant,

    L(α) = Γ(γ) / Γ(γ + A) / ∏ Γ(α_j) · ∫ t^(B − 1) ∏ t^(p_j / 2) K_{p_j}(2√t) dt

where K is the modified Bessel function of the second kind. The posterior then has one dimension per
criterion, however many experts there are. Arrays hold a criterion per row and a point per column.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
_LOG_NODE_WEIGHTS = np.log(_NODE_WEIGHTS) + _NODES**2 / 2
# Values per step: few enough for the processor's cache, which more than doubles the speed.
_BLOCK = 16_384


def log_likelihoods(alpha: Array, best: Array, worst: Array) -> Array:
    """log L for each expert (rows, as in `best` and `worst`) at each point (columns)."""
    points = max(1, _BLOCK // best.size)
    blocks = [alpha[:, start : start + points] for start in range(0, alpha.shape[1], points)]
    difference, total = (worst - best).T[:, :, None], best.sum(axis=1)[:, None]
    integrals = np.hstack([_log_integral(block[:, None, :] + difference, total) for block in blocks])
    gamma = alpha.sum(axis=0)
    sums, which = np.unique(worst.sum(axis=1), return_inverse=True)
    shared = log_gamma(gamma) - log_gamma(alpha).sum(axis=0)
    return integrals + (shared - log_gamma(gamma + sums[:, None]))[which]


def own_weights(alpha: Array, best: Array, worst: Array) -> Array:
    """Each expert's posterior mean weights, given draws of α: E[w_j | α] ∝ L with a_j raised by one."""
    raised = np.stack([log_likelihoods(alpha, best, worst + unit) for unit in np.eye(len(alpha))])
    odds = np.exp(raised - raised.max(axis=0))
    return (odds / odds.sum(axis=0)).mean(axis=2).T


def _log_integral(p: Array, total: Array) -> Array:
    """By Gauss-Hermite quadrature in log t, around the mode."""
    squared, p_sum = p * p, p.sum(axis=0)
    # With r = √(p² + 4t), the slope in log t is B − Σ ((r − p) / 2 + t / r²). Newton's method finds its zero.
    t = total / (1 / (np.maximum(p, 0) + 1)).sum(axis=0)
    for _ in range(3):
        r = np.sqrt(squared + 4 * t)
        inverse = 1 / r
        curvature = t * inverse.sum(axis=0)
        slope = total - (r.sum(axis=0) - p_sum) / 2 - t * (inverse * inverse).sum(axis=0)
        t = t * np.exp(slope / curvature)
    width = 1 / np.sqrt(curvature)
    log_t = np.log(t)
    terms = np.stack(
        [
            weight + total * (at := log_t + node * width) + _log_bessels(p, squared, np.exp(at))
            for node, weight in zip(_NODES, _LOG_NODE_WEIGHTS, strict=True)
        ]
    )
    peak = terms[len(_NODES) // 2]
    return peak + np.log(np.exp(terms - peak).sum(axis=0) * width)


def _log_bessels(p: Array, squared: Array, t: Array) -> Array:
    """Σ log(t^(p/2) K_p(2√t)) up to a constant, by Debye's uniform expansion."""
    r_squared = squared + 4 * t
    r = np.sqrt(r_squared)
    order = squared / r_squared
    # The expansion divides by r alone, and fails for small p and t. This divisor holds its next term.
    correction = (5 / 24 * order - 1 / 8) / (r + (1 - order) / 2)
    return (p * np.log((p + r) / 2) - r + correction).sum(axis=0) - np.log(r.prod(axis=0)) / 2


def log_gamma(x: Array) -> Array:
    """log Γ to 1e-8, by Stirling's series at x + 4. SciPy takes longer to import than a fit does."""
    y = x + 4
    inverse = 1 / (y * y)
    series = (1 / 12 - inverse * (1 / 360 - inverse / 1260)) / y
    stirling = (y - 0.5) * np.log(y) - y + np.log(2 * np.pi) / 2 + series
    return stirling - np.log(x * (x + 1) * (x + 2) * (x + 3))
