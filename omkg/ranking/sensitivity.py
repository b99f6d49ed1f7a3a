"""The smallest change of weights that changes the winner."""

from typing import NamedTuple

import numpy as np

from omkg.ranking.ecp import linearised
from omkg.ranking.likelihood import Array


class Upset(NamedTuple):
    """Weights at which a rival draws level with the winner; any further and it leads."""

    rival: int
    # How much weight moves: half the sum of the absolute changes.
    shift: float
    weights: Array


def nearest_upset(scaled: Array, weights: Array, winner: int, aggregation: str = "mean") -> Upset | None:
    """None when the winner is at least as good as every rival on every criterion."""
    scores = linearised(scaled, aggregation)
    upsets = [
        _level(rival, lead, weights) for rival, lead in enumerate(scores[winner] - scores) if lead.min() < 0
    ]
    return min(upsets, key=lambda upset: upset.shift, default=None)


def _level(rival: int, lead: Array, weights: Array) -> Upset:
    """A linear programme that greed solves: move weight from the winner's best criteria to its worst."""
    weakest, moved = lead.argmin(), weights.copy()
    for criterion in np.argsort(-lead):
        gap, gain = lead @ moved, lead[criterion] - lead[weakest]
        if gap <= 0 or gain <= 0:
            break
        amount = min(moved[criterion], gap / gain)
        moved[criterion] -= amount
        moved[weakest] += amount
    return Upset(rival, float(np.abs(moved - weights).sum() / 2), moved)
