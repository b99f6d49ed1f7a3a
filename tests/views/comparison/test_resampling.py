import numpy as np
import pytest
from scipy import stats

from omkg.measures.aggregation import total
from omkg.measures.catalogue import MEASURES
from omkg.model.measure import Scores
from omkg.statistics.bootstrap import interval
from omkg.views.comparison.resampling import resampled


def cases(tp, fn):
    return [Scores({"tp": a, "fn": b, "recall": a / (a + b)}) for a, b in zip(tp, fn, strict=True)]


def test_totals_aggregate_as_each_measure_says():
    assert total(MEASURES["recall"], [cases([1, 9], [1, 1])]) == 10 / 12
    assert total(MEASURES["recall"], [[Scores({"recall": 0.5}), Scores({"recall": 0.9})]]) == 0.7
    assert (
        total(
            MEASURES["runtime"],
            [
                [Scores({"runtime": 1}), Scores({"runtime": 2})],
                [Scores({"runtime": 3}), Scores({"runtime": 4})],
            ],
        )
        == 5
    )
    assert (
        total(
            MEASURES["peak_memory"], [[Scores({"peak_memory": 5}), Scores({"peak_memory": 2})], [None, None]]
        )
        == 5
    )


def test_the_interval_of_a_paired_difference_is_scipys():
    random = np.random.default_rng(1)
    sizes = random.integers(5, 50, 30)
    a = random.binomial(sizes, random.uniform(0.3, 0.8, 30))
    b = np.minimum(sizes, a + random.integers(0, 4, 30))
    drawn = resampled(MEASURES["recall"], [[cases(a, sizes - a)], [cases(b, sizes - b)]])
    theirs = stats.bootstrap(
        (a, b, sizes),
        lambda a, b, n, axis: (b.sum(axis) - a.sum(axis)) / n.sum(axis),
        paired=True,
        method="percentile",
        rng=random,
    )
    assert interval(drawn[1] - drawn[0], 0.05) == pytest.approx(tuple(theirs.confidence_interval), abs=0.002)


def test_draws_repeat():
    systems = [[cases([1, 2, 3], [3, 1, 1])]]
    assert (resampled(MEASURES["recall"], systems) == resampled(MEASURES["recall"], systems)).all()
