import numpy as np
import pytest
from scipy import stats

from omkg.statistics.effects import main_effects


@pytest.mark.parametrize(("levels", "blocks"), [(2, 5), (4, 2), (5, 7)])
def test_effects_equal_those_of_a_regression_on_levels_and_blocks(levels, blocks):
    values = np.random.default_rng(levels).random((levels, blocks))
    # Levels are coded so that their coefficients add up to 0.
    coding = np.vstack([np.eye(levels - 1), -np.ones(levels - 1)])
    design = np.hstack([np.repeat(coding, blocks, axis=0), np.tile(np.eye(blocks), (levels, 1))])
    fitted, (squares,), *_ = np.linalg.lstsq(design, values.ravel())
    freedom = values.size - design.shape[1]
    error = (squares / freedom * np.linalg.inv(design.T @ design)[0, 0]) ** 0.5
    first = main_effects(values.tolist(), 0.1)[0]
    assert (first.low, first.high) == pytest.approx(stats.t.interval(0.9, freedom, fitted[0], error))
