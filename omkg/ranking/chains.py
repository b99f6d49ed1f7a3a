"""Diagnostics of Markov chains, after Gelman and others, Bayesian Data Analysis (2013), 11.4 and 11.5.

Each takes one quantity's draws, a chain per row.
"""

import numpy as np

from omkg.ranking.likelihood import Array


def r_hat(chains: Array) -> float:
    """Near 1 when the halves of all chains cover the same ground."""
    within, total = _variances(_halves(chains))
    return float(np.sqrt(total / within))


def effective_draws(chains: Array) -> float:
    halves = _halves(chains)
    length = halves.shape[1]
    within, total = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)
    covariances = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / length
    correlations = 1 - (within - covariances) / total
    # Geyer's rule: sum adjacent pairs for as long as they stay positive and keep falling.
    pairs = correlations[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.maximum(np.minimum.accumulate(pairs), 0).sum() - 1
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


def _halves(chains: Array) -> Array:
    half = chains.shape[1] // 2
    return np.vstack([chains[:, :half], chains[:, -half:]])


def _variances(chains: Array) -> tuple[float, float]:
    length = chains.shape[1]
    within = chains.var(axis=1, ddof=1).mean()
    return within, within * (length - 1) / length + chains.mean(axis=1).var(ddof=1)
