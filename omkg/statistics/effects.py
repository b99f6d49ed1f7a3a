"""Main effects in a design where every level is tried in every block."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit


class Effect(NamedTuple):
    mean: float
    # How far the level lies above the mean of all levels in the same block, on average.
    effect: float
    low: float | None
    high: float | None


def main_effects(values: Sequence[Sequence[float]], alpha: float) -> list[Effect]:
    """From a row for each level and a column for each block.

    The interval is that of the analysis of variance for randomised blocks, and needs two blocks.
    """
    table = np.array(values, dtype=float)
    (levels, blocks), deviations = table.shape, table - table.mean(axis=0)
    means, effects = table.mean(axis=1).tolist(), deviations.mean(axis=1)
    if blocks < 2:
        return [
            Effect(mean, effect, None, None) for mean, effect in zip(means, effects.tolist(), strict=True)
        ]
    freedom = (levels - 1) * (blocks - 1)
    residual = ((deviations - effects[:, None]) ** 2).sum() / freedom
    margin = float(stdtrit(freedom, 1 - alpha / 2) * (residual * (levels - 1) / (levels * blocks)) ** 0.5)
    return [
        Effect(mean, effect, effect - margin, effect + margin)
        for mean, effect in zip(means, effects.tolist(), strict=True)
    ]
