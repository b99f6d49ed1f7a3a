"""The model as the paper states it, sampled by Stan."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from importlib.resources import files
from typing import Any

import numpy as np

from omkg.model.errors import OmkgError
from omkg.ranking import chains
from omkg.ranking.likelihood import log_likelihoods
from omkg.ranking.panel import Panel, Posterior, kish, normalised, resample

CHAINS, WARM_UP = 2, 1_000
# Draws per chain. The second length is tried when the first mixes too slowly.
LENGTHS = (4_000, 16_000)
ENOUGH = 1_000


class _Mute(io.StringIO):
    """Swallows text. pystan silences the compiler only if standard error has a descriptor."""

    def fileno(self) -> int:
        return 2


def sample(panel: Panel, prior: tuple[float, float], seed: int) -> Posterior:
    for length in LENGTHS:
        found = _sample(panel, prior, seed, length)
        if found.effective_draws >= ENOUGH:
            break
    return found


def _sample(panel: Panel, prior: tuple[float, float], seed: int, length: int) -> Posterior:
    # Equation 10 knows no importance. An expert is repeated for its whole part,
    # and the draws are weighted for the rest.
    copies = np.maximum(np.rint(panel.importance), 1).astype(int)
    data = {
        "criteria": panel.best.shape[1],
        "experts": int(copies.sum()),
        "best_to_other": np.repeat(panel.best, copies, axis=0).astype(int),
        "other_to_worst": np.repeat(panel.worst, copies, axis=0).astype(int),
        "shape": prior[0],
        "rate": prior[1],
    }
    # pystan starts an event loop, which it cannot do in a notebook's thread.
    with ThreadPoolExecutor(1) as thread:
        fit = thread.submit(_run, data, seed, length).result()
    group, gamma = fit["group"], fit["concentration"].ravel()
    rest = panel.importance - copies
    log_weights = np.zeros(len(gamma))
    if not np.allclose(rest, 0):
        log_weights = rest @ log_likelihoods(group * gamma, panel.best, panel.worst)
    weights = normalised(log_weights)
    repeats = resample(weights, len(gamma))
    # pystan interleaves the chains.
    by_chain = [draws.reshape(length, CHAINS).T for draws in group]
    return Posterior(
        np.repeat(group.T, repeats.astype(int), axis=0),
        np.repeat(gamma, repeats.astype(int)),
        min(map(chains.effective_draws, by_chain)) * kish(repeats) / len(gamma),
        max(map(chains.r_hat, by_chain)),
        int(fit["divergent__"].sum()),
        (fit["own"] @ weights)[np.cumsum(copies) - 1],
    )


def _run(data: dict[str, Any], seed: int, length: int) -> Any:
    try:
        import stan
    except ImportError as error:
        raise OmkgError(f"the Stan engine needs pystan ({error}): pip install 'omkg[stan]'") from None
    program = files("omkg.ranking").joinpath("best_worst.stan").read_text(encoding="utf-8")
    try:
        # pystan reports its progress on both streams, and standard output is for results.
        with redirect_stdout(io.StringIO()), redirect_stderr(_Mute()):
            model = stan.build(program, data=data, random_seed=seed)
            return model.sample(num_chains=CHAINS, num_warmup=WARM_UP, num_samples=length)
    except RuntimeError as error:
        raise OmkgError(f"Stan failed; it needs a C++ compiler and 2 GB of memory: {error}") from None
