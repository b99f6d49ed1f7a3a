"""Systems ranked on their scores: everything that a ranking says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from omkg.model.measure import Measure
from omkg.ranking.ecp import COUNTS, EcpSummary, outcome, places, scale, weighted_f
from omkg.ranking.likelihood import Array
from omkg.ranking.sensitivity import Upset, nearest_upset
from omkg.ranking.weights import Weights


@dataclass(frozen=True, eq=False)
class DecisionProblem:
    """Every list and array has an entry per system, in the order of `scores`."""

    # Each system's values by measure id: the criteria, and F1 and the counts where it has them.
    scores: Mapping[str, Mapping[str, float]] = field(repr=False)
    # The measure that each criterion of the weights stands for.
    measures: tuple[Measure, ...]
    weights: Weights
    aggregation: str = "mean"
    uncertain: bool = False
    seed: int = 0

    @cached_property
    def systems(self) -> list[str]:
        return list(self.scores)

    @property
    def is_random(self) -> bool:
        """Whether ECP has a distribution, and not one value."""
        return self.uncertain or len(self.weights.draws) > 1

    @cached_property
    def scaled(self) -> Array:
        return scale(self._matrix([measure.id for measure in self.measures]), self.measures, self.aggregation)

    @cached_property
    def outcome(self) -> EcpSummary:
        values = self._matrix([measure.id for measure in self.measures])
        counts = self._matrix(list(COUNTS)) if self.uncertain else None
        return outcome(values, self.measures, self.weights, self.aggregation, counts, self.seed)

    @cached_property
    def ranks(self) -> list[int]:
        return places(self.outcome.ecp.tolist())

    @cached_property
    def order(self) -> list[int]:
        """The systems' indices, best first."""
        return sorted(range(len(self.systems)), key=self.ranks.__getitem__)

    @cached_property
    def f1(self) -> list[float | None]:
        return [values.get("f1", _f(values, 1, 1)) for values in self.scores.values()]

    @cached_property
    def f1_ranks(self) -> list[int | None]:
        ranks = iter(places([value for value in self.f1 if value is not None]))
        return [None if value is None else next(ranks) for value in self.f1]

    @cached_property
    def expert_f(self) -> list[float | None]:
        """F under the weights of precision and recall, if both are criteria."""
        weight = dict(zip((measure.id for measure in self.measures), self.weights.mean.tolist(), strict=True))
        if not {"precision", "recall"} <= weight.keys():
            return [None] * len(self.systems)
        return [_f(values, weight["precision"], weight["recall"]) for values in self.scores.values()]

    @cached_property
    def upset(self) -> Upset | None:
        return nearest_upset(self.scaled, self.weights.mean, self.order[0], self.aggregation)

    def _matrix(self, ids: list[str]) -> Array:
        return np.array([[values[name] for name in ids] for values in self.scores.values()], dtype=float)


def _f(values: Mapping[str, float], precision_weight: float, recall_weight: float) -> float | None:
    if not {"precision", "recall"} <= values.keys():
        return None
    return weighted_f(values["precision"], values["recall"], precision_weight, recall_weight)
