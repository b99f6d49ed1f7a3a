"""The weights of criteria: estimated from a survey by the Bayesian best-worst method, or stated."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from omkg.model.errors import OmkgError
from omkg.model.survey import Survey
from omkg.model.weights import Diagnostics, Method
from omkg.ranking import numpy_engine, single_answer, stan_engine
from omkg.ranking.likelihood import Array, own_weights
from omkg.ranking.panel import Panel, Posterior

# The ends of the 95% credible interval.
INTERVAL = (0.025, 0.975)
# With fewer effective draws, a probability could be out by more than 0.05.
MIN_EFFECTIVE_DRAWS = 400
MAX_R_HAT = 1.02
MAX_DIVERGENT_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Weights:
    """Equally likely vectors of weights, one per row. Stated weights are a single row."""

    criteria: tuple[str, ...]
    draws: Array = field(repr=False)

    @classmethod
    def stated(cls, weights: Mapping[str, float]) -> "Weights":
        for criterion, weight in weights.items():
            if not 0 <= weight < math.inf:
                raise OmkgError(f"the weight of {criterion} must be a number from 0 up, not {weight}")
        # A criterion without weight is none: no system should be left out for lacking it.
        kept = {criterion: weight for criterion, weight in weights.items() if weight}
        if not kept:
            raise OmkgError("at least one weight must be above 0")
        row = np.array([list(kept.values())]) / max(kept.values())
        return cls(tuple(kept), row / row.sum())

    @property
    def mean(self) -> Array:
        return self.draws.mean(axis=0)

    @property
    def sd(self) -> Array:
        return self.draws.std(axis=0)

    @property
    def interval(self) -> Array:
        return np.quantile(self.draws, INTERVAL, axis=0)

    @cached_property
    def credal(self) -> Array:
        """The probability that the row's criterion matters more than the column's (Equation 12)."""
        return np.array([(weight[:, None] > self.draws).mean(axis=0) for weight in self.draws.T])

    def only(self, criteria: Sequence[str]) -> "Weights":
        """Some of the criteria, their weights scaled to sum to 1 again."""
        if not criteria:
            raise OmkgError("no criterion is left to rank by")
        draws = self.draws[:, [self.criteria.index(criterion) for criterion in criteria]]
        return replace(self, criteria=tuple(criteria), draws=draws / draws.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Fit:
    """The posterior of a survey's weights."""

    survey: Survey
    method: Method
    sample: Posterior = field(repr=False)

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.survey.criteria, self.sample.weights)

    @property
    def diagnostics(self) -> Diagnostics:
        sample = self.sample
        return Diagnostics(len(sample.gamma), sample.effective_draws, sample.r_hat, sample.divergences)

    @cached_property
    def own(self) -> Array:
        """Each expert's mean weights, a row for each answer of the survey."""
        if self.sample.own is not None:
            return self.sample.own
        panel = Panel.of(self.survey)
        # They vary little between draws, so a large panel makes do with fewer.
        draws = int(np.clip(200_000 // panel.best.size // len(self.survey.criteria), 128, 2_048))
        picked = np.argsort(self.sample.gamma)[
            ((np.arange(draws) + 0.5) * len(self.sample.gamma) / draws).astype(int)
        ]
        return own_weights(self.sample.weights[picked].T * self.sample.gamma[picked], panel.best, panel.worst)


def fit(survey: Survey, method: Method) -> Fit:
    """Sample the posterior, which for one answer needs no engine. A sample that cannot be trusted is an error."""
    if not survey.answers:
        raise OmkgError(f"the survey {survey.name} has no answers yet")
    if len(survey.answers) == 1:
        return Fit(survey, method, single_answer.sample(Panel.of(survey), method.seed))
    engine = stan_engine if method.engine == "stan" else numpy_engine
    found = Fit(survey, method, engine.sample(Panel.of(survey), method.gamma_prior, method.seed))
    if fault := _fault(found.diagnostics):
        raise OmkgError(
            f"the weights of {survey.name} cannot be trusted: {fault}. Try the other engine or another prior"
        )
    return found


def _fault(found: Diagnostics) -> str:
    if not found.effective_draws >= MIN_EFFECTIVE_DRAWS:
        return f"only {found.effective_draws:.0f} draws are effective, and {MIN_EFFECTIVE_DRAWS} are needed"
    if found.r_hat is not None and not found.r_hat <= MAX_R_HAT:
        return f"the chains disagree (R-hat is {found.r_hat:.3f})"
    if found.divergences and found.divergences > MAX_DIVERGENT_SHARE * found.draws:
        return f"{found.divergences:,} of {found.draws:,} draws diverged"
    return ""
