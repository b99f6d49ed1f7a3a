"""How much systems' totals would vary with another draw of test cases."""

from collections.abc import Sequence

import numpy as np

from omkg.measures.aggregation import HEADLINE, Repeats, is_macro, weighted_total
from omkg.model.measure import Measure
from omkg.model.profile import Headline
from omkg.statistics.bootstrap import draws


def resampled(
    measure: Measure, systems: Sequence[Repeats], headline: Headline = "micro", seed: int = 0
) -> np.ndarray:
    """A row of totals for each system. All see the same draws of cases, so differences are paired."""
    batches, macro = draws(len(systems[0][0]), seed), is_macro(measure, HEADLINE, headline)
    return np.hstack(
        [[weighted_total(measure, repeats, batch, macro=macro) for repeats in systems] for batch in batches]
    )
