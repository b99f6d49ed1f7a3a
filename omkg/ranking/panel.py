"""What both engines take and give."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from omkg.model.survey import Survey
from omkg.ranking.likelihood import Array


@dataclass(frozen=True, eq=False)
class Panel:
    """A survey's answers, an expert per row."""

    best: Array
    worst: Array
    # Scaled to a mean of 1, so that importance shifts influence and adds no certainty.
    importance: Array

    @classmethod
    def of(cls, survey: Survey) -> "Panel":
        importance = np.array([answer.importance for answer in survey.answers])
        importance = importance / importance.max()
        return cls(
            np.array([answer.best_to_other for answer in survey.answers], dtype=float),
            np.array([answer.other_to_worst for answer in survey.answers], dtype=float),
            importance / importance.mean(),
        )

    def distinct(self) -> "Panel":
        """The same evidence with equal answers merged, in an order that does not depend on the experts'."""
        rows, which = np.unique(np.hstack([self.best, self.worst]), axis=0, return_inverse=True)
        best, worst = np.hsplit(rows, 2)
        return Panel(best, worst, np.bincount(which.ravel(), self.importance).astype(float))


class Posterior(NamedTuple):
    """Equally likely posterior draws."""

    # The group's weights, a draw per row, and the concentration γ of each.
    weights: Array
    gamma: Array
    effective_draws: float
    # Only a Markov chain has these.
    r_hat: float | None = None
    divergences: int | None = None
    # Each expert's mean weights, where the engine samples them.
    own: Array | None = None


def normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def resample(weights: Array, size: int) -> Array:
    """How often to repeat each weighted draw so that all count alike (systematic resampling)."""
    return np.diff(np.rint(np.cumsum(weights) * size), prepend=0)


def kish(weights: Array) -> float:
    """The number of independent draws that weighted ones are worth."""
    return float(weights.sum() ** 2 / (weights**2).sum())
