"""One person's weights. The group model would take the answer for one of many, and pull it towards equal weights."""

import numpy as np

from omkg.ranking.panel import Panel, Posterior

DRAWS = 16_384
_ROUNDS = 40


def sample(panel: Panel, seed: int) -> Posterior:
    """Draws from a Dirichlet distribution whose mean is the answer's own ratios.

    Its concentration is the sum of the answer's numbers, which the best-worst model reads as counts.
    For two criteria, that is the model's exact posterior without a group.
    """
    (best,), (worst,) = panel.best, panel.worst
    # Each half gives every ratio. Their geometric mean is that ratio wherever they agree.
    ratios = np.sqrt(worst / best)
    weights, concentration = ratios / ratios.sum(), best.sum() + worst.sum()
    draws = np.random.default_rng(seed).dirichlet(concentration * weights, DRAWS)
    # Sampling error in the mean would break ties between systems.
    for _ in range(_ROUNDS):
        draws *= weights / draws.mean(axis=0)
        draws /= draws.sum(axis=1, keepdims=True)
    return Posterior(draws, np.full(DRAWS, concentration), float(DRAWS), own=weights[None])
