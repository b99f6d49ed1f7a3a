"""Measures that are computed together and share a cube."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from omkg.measures.comparison import Comparison
from omkg.model.measure import Measure, Ratio, Scores

Need = Literal["reference", "ontologies", "input", "peers", "unaided", "sample"]


@dataclass(frozen=True)
class Family:
    """A family gives all of its measures or none, which keeps its cube dense."""

    id: str
    measures: tuple[Measure, ...]
    # Gives every measure that is not a Ratio, or None where the family does not apply.
    # A family without a function is recorded or imported, not computed.
    compute: Callable[[Comparison], Scores | None] | None = None
    needs: tuple[Need, ...] = ()
    # Whether it is also reported for classes, properties and instances apart.
    by_kind: bool = False
    # Whether a missing or failed result is scored as an empty alignment.
    counts_missing: bool = True

    def score(self, comparison: Comparison) -> Scores | None:
        scores = self.compute(comparison) if self.compute else None
        return None if scores is None else self.completed(scores)

    def completed(self, scores: Scores) -> Scores:
        """With each ratio that follows from the other values."""
        values = {
            measure.id: measure.aggregate.of(scores.values)
            if isinstance(measure.aggregate, Ratio) and measure.id not in scores.values
            else scores.values[measure.id]
            for measure in self.measures
        }
        return Scores(values, scores.bounds)
