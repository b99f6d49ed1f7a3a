"""Adaptive importance sampling from the collapsed posterior.

A point is (log γ, log w_1/w_n, …, log w_(n−1)/w_n), in which the posterior is close to normal.
"""

from collections.abc import Callable
from functools import partial
from itertools import count, islice

import numpy as np

from omkg.ranking.likelihood import Array, log_likelihoods
from omkg.ranking.panel import Panel, Posterior, kish, normalised, resample

Density = Callable[[Array], Array]

DRAWS = 16_384
PILOT_DRAWS, PILOT_ROUNDS = 1_024, 2
BATCHES = 4
# Of the Student-t proposal, whose tails must be heavier than the posterior's.
DEGREES = 10
# No mass lies further out, and floating point would fail there.
EDGE = 20.0


def sample(panel: Panel, prior: tuple[float, float], seed: int) -> Posterior:
    random = np.random.default_rng(seed)
    density = partial(_log_posterior, panel.distinct(), prior)
    typical = (panel.importance @ np.log(panel.worst / panel.best)) / panel.importance.sum() / 2
    centre, covariance = _laplace(density, np.array([2.5, *(typical[:-1] - typical[-1])]))
    for _ in range(PILOT_ROUNDS):
        centre, covariance = _adapt(*_draw(density, centre, covariance, PILOT_DRAWS, random), covariance)

    # An awkward posterior gets further batches, each from a proposal fitted to all before it.
    points, log_weights = np.empty((len(centre), 0)), np.empty(0)
    for _ in range(BATCHES):
        more, more_log_weights = _draw(density, centre, covariance, DRAWS, random)
        points, log_weights = np.hstack([points, more]), np.hstack([log_weights, more_log_weights])
        if kish(normalised(log_weights)) > DRAWS / 3:
            break
        centre, covariance = _adapt(points, log_weights, covariance)

    repeats = resample(normalised(log_weights), DRAWS)
    kept = np.repeat(points, repeats.astype(int), axis=1)
    return Posterior(_simplex(kept).T, np.exp(kept[0]), kish(repeats))


def _simplex(points: Array) -> Array:
    odds = np.vstack([np.exp(points[1:]), np.ones(points.shape[1])])
    return odds / odds.sum(axis=0)


def _log_posterior(panel: Panel, prior: tuple[float, float], points: Array) -> Array:
    inside = np.clip(points, -EDGE, EDGE)
    gamma, weights = np.exp(inside[0]), _simplex(inside)
    shape, rate = prior
    # Both priors with their Jacobians.
    density = shape * inside[0] - rate * gamma + np.log(weights).sum(axis=0)
    for start in range(0, len(panel.best), 64):
        experts = slice(start, start + 64)
        each = log_likelihoods(gamma * weights, panel.best[experts], panel.worst[experts])
        density += panel.importance[experts] @ each
    return np.where((inside == points).all(axis=0), density, -np.inf)


def _laplace(density: Density, point: Array) -> tuple[Array, Array]:
    """The mode, by Newton's method with a line search, and the inverse of the curvature there."""
    lengths = 0.5 ** np.arange(10)
    for _ in range(50):
        gradient, hessian = _derivatives(density, point)
        curvatures, axes = np.linalg.eigh(-hessian)
        covariance = axes / np.maximum(np.abs(curvatures), 0.1) @ axes.T
        step = covariance @ gradient
        if step @ gradient < 0.01:
            break
        candidates = point[:, None] + np.outer(step / max(1, np.abs(step).max() / 2), lengths)
        point = candidates[:, density(candidates).argmax()]
    return point, covariance


def _derivatives(density: Density, point: Array, step: float = 0.02) -> tuple[Array, Array]:
    size = len(point)
    rows, columns = np.triu_indices(size)
    shifts = step * (np.eye(size)[:, rows] + np.eye(size)[:, columns])
    values = density(point[:, None] + np.hstack([shifts, -shifts, np.zeros((size, 1))]))
    ahead, behind = np.split(values[:-1], 2)
    # The second difference along each e_i + e_j is H_ii + 2 H_ij + H_jj.
    second = np.empty((size, size))
    second[rows, columns] = second[columns, rows] = (ahead + behind - 2 * values[-1]) / step**2
    diagonal = np.diag(second) / 4
    return (ahead - behind)[rows == columns] / (4 * step), (second - diagonal - diagonal[:, None]) / 2


def _draw(
    density: Density, centre: Array, covariance: Array, draws: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Points from a Student-t proposal, and their log importance weights."""
    size = len(centre)
    pairs = (size + 1) // 2
    uniform = _lattice(2 * pairs + DEGREES // 2, draws, random)
    radius, angle = np.sqrt(-2 * np.log(uniform[:pairs])), 2 * np.pi * uniform[pairs : 2 * pairs]
    normal = np.vstack([radius * np.cos(angle), radius * np.sin(angle)])[:size]
    student = normal * np.sqrt(DEGREES / (-2 * np.log(uniform[2 * pairs :].prod(axis=0))))
    root = np.linalg.cholesky(covariance)
    proposal = -(DEGREES + size) / 2 * np.log1p((student**2).sum(axis=0) / DEGREES)
    points = centre[:, None] + root @ student
    return points, density(points) - proposal + np.log(np.diag(root)).sum()


def _lattice(dimensions: int, draws: int, random: np.random.Generator) -> Array:
    """Richtmyer's points in (0, 1], randomly shifted. They cover the cube more evenly than random ones."""
    primes = (number for number in count(2) if all(number % factor for factor in range(2, number)))
    steps = np.sqrt(list(islice(primes, dimensions)))
    return 1 - (np.outer(steps, np.arange(draws)) + random.random((dimensions, 1))) % 1


def _adapt(points: Array, log_weights: Array, covariance: Array) -> tuple[Array, Array]:
    """The weighted moments, held towards the last covariance while few points carry the weight."""
    weights = normalised(log_weights)
    centre = points @ weights
    offsets = points - centre[:, None]
    trust = kish(weights) / (kish(weights) + 5 * len(centre))
    return centre, trust * (offsets * weights) @ offsets.T + (1 - trust) * covariance
