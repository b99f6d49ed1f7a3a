"""How weights were estimated."""

from dataclasses import dataclass
from typing import Literal, get_args

from omkg.model.errors import OmkgError, unknown

Engine = Literal["numpy", "stan"]
Aggregation = Literal["mean", "harmonic", "product"]
ENGINES, AGGREGATIONS = get_args(Engine), get_args(Aggregation)


@dataclass(frozen=True)
class Method:
    engine: str = "numpy"
    # Shape and rate of the prior on γ, the experts' agreement. This one reproduces the publication.
    gamma_prior: tuple[float, float] = (0.01, 0.01)
    seed: int = 0

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise unknown("engine", self.engine, ENGINES)
        if len(self.gamma_prior) != 2 or not all(1e-6 <= value <= 1e4 for value in self.gamma_prior):
            raise OmkgError("the gamma prior is a shape and a rate, each from 0.000001 to 10000")
        if self.gamma_prior[0] / self.gamma_prior[1] > 1e6:
            raise OmkgError("the gamma prior's mean, its shape over its rate, may be at most 1000000")
        if not 0 <= self.seed < 2**31:
            raise OmkgError(f"the seed must be from 0 to {2**31 - 1}")


@dataclass(frozen=True)
class Diagnostics:
    draws: int
    effective_draws: float
    r_hat: float | None = None
    divergences: int | None = None
