"""Effective draws per second beside JAGS and pystan, and whether the engines agree on many panels."""

import secrets
import shutil
import time
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from benchmarks.harness import OMKG, Result, Unavailable, corpus, process, scratch, timed
from benchmarks.surveys import random_survey
from omkg.formats.survey.answers import read_surveys
from omkg.model.survey import Survey
from omkg.model.track import Document
from omkg.model.weights import Method
from omkg.ranking import numpy_engine, stan_engine
from omkg.ranking.chains import effective_draws
from omkg.ranking.panel import Panel
from omkg.ranking.weights import Weights, fit

# Equation 10 of Mohammadi and Rezaei (2020).
_JAGS_MODEL = """model {
  group ~ ddirch(flat)
  concentration ~ dgamma(0.01, 0.01)
  for (k in 1:experts) {
    own[k, 1:criteria] ~ ddirch(concentration * group)
    best[k, ] ~ dmulti(1 / own[k, ], best_total[k])
    worst[k, ] ~ dmulti(own[k, ], worst_total[k])
  }
}"""
_JAGS_SCRIPT = """model in model.bug
data in data.R
compile, nchains(1)
initialize
update 2000
monitor group
update 100000
coda *
exit
"""
# Experts, criteria, and whether the panel is split.
_PANELS = (
    (1, 2, False),
    (1, 9, False),
    (2, 2, True),
    (3, 7, True),
    (5, 4, False),
    (10, 9, True),
    (20, 5, False),
    (30, 6, True),
    (50, 8, True),
    (100, 2, True),
    (100, 3, False),
    (100, 9, True),
)


def run() -> Iterator[Result]:
    workbook = corpus() / "surveys" / "Preferences- Anonymized.xlsx"
    seconds = timed(lambda: process(*OMKG, "weights", workbook, "--sheet", "Anatomy"))
    yield Result("`omkg weights` on the anatomy sheet", f"{seconds:.2f} s", "1 s", seconds <= 1)

    (survey,) = read_surveys([Document.at(workbook)], "Anatomy")
    ours = fit(survey, Method())
    rate = ours.diagnostics.effective_draws / timed(lambda: fit(survey, Method()))
    peers = (("JAGS, one chain", _jags, 50), ("pystan, two chains, once compiled", _stan, None))
    for name, sample, target in peers:
        theirs, means = sample(survey)
        assert np.allclose(means, ours.weights.mean, atol=0.005), f"{name} finds other weights"
        met = target and rate / theirs >= target
        work = "Effective draws per second on the anatomy sheet"
        yield Result(
            work, f"{rate:,.0f}", f"{target}x" if target else "", met, f"{name}: {theirs:,.0f}", rate / theirs
        )
    yield _agreement()


def _jags(survey: Survey) -> tuple[float, np.ndarray]:
    if not shutil.which("jags"):
        raise Unavailable("JAGS is not installed")
    panel = Panel.of(survey)
    experts, criteria = panel.best.shape
    data = {"experts": experts, "criteria": criteria, "flat": _vector(np.ones(criteria))}
    for name, matrix in (("best", panel.best), ("worst", panel.worst)):
        data[name] = f"structure({_vector(matrix.T.ravel())}, .Dim = c({experts}, {criteria}))"
        data[f"{name}_total"] = _vector(matrix.sum(axis=1))
    with scratch() as folder:
        (folder / "model.bug").write_text(_JAGS_MODEL)
        (folder / "data.R").write_text("".join(f'"{name}" <- {value}\n' for name, value in data.items()))
        (folder / "script").write_text(_JAGS_SCRIPT)
        seconds = process("jags", "script", cwd=folder).seconds
        draws = np.loadtxt(folder / "CODAchain1.txt")[:, 1].reshape(criteria, -1)
    return min(effective_draws(chain[None]) for chain in draws) / seconds, draws.mean(axis=1)


def _vector(values: np.ndarray) -> str:
    return f"c({', '.join(f'{value:g}' for value in values)})"


def _stan(survey: Survey) -> tuple[float, np.ndarray]:
    if not find_spec("stan"):
        raise Unavailable("pystan is not installed")
    fit(random_survey(2, 2, 0), Method("stan"))
    started = time.perf_counter()
    # pystan answers a seed that it has seen from its cache.
    found = fit(survey, Method("stan", seed=secrets.randbelow(2**31)))
    return found.diagnostics.effective_draws / (time.perf_counter() - started), found.weights.mean


def _agreement() -> Result:
    weight = credal = 0.0
    for experts, criteria, split in _PANELS:
        survey = random_survey(experts, criteria, 0, split)
        # `fit` would give a panel of one to neither engine.
        ours, stans = (
            Weights(survey.criteria, engine.sample(Panel.of(survey), Method.gamma_prior, Method.seed).weights)
            for engine in (numpy_engine, stan_engine)
        )
        weight = max(weight, np.abs(ours.mean - stans.mean).max())
        credal = max(credal, np.abs(ours.credal - stans.credal).max())
    return Result(
        f"Largest difference from Stan on {len(_PANELS)} made-up panels (1-100 experts, 2-9 criteria)",
        f"weights {weight:.4f}, credal {credal:.3f}",
        "0.01, 0.05",
        bool(weight <= 0.01 and credal <= 0.05),
    )
