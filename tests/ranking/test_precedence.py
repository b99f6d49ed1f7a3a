import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from omkg.ranking.precedence import reduced

THREE = [[0.5, 0.6, 0.99], [0.4, 0.5, 0.95], [0.01, 0.05, 0.5]]


def test_an_implied_edge_is_left_out():
    assert reduced(THREE) == [(0, 1, 0.6), (1, 2, 0.95)]


def test_a_higher_confidence_leaves_close_systems_side_by_side():
    assert reduced(THREE, 0.9) == [(0, 2, 0.99), (1, 2, 0.95)]


def test_a_circle_loses_its_weakest_edge():
    assert reduced([[0.5, 0.7, 0.4], [0.3, 0.5, 0.8], [0.6, 0.2, 0.5]]) == [(0, 1, 0.7), (1, 2, 0.8)]


@given(arrays(float, (7, 7), elements=st.sampled_from([0.5, 0.6, 0.9, 1])))
def test_the_reduction_equals_the_definition(upper):
    probabilities = np.triu(upper, 1)
    direct = (probabilities > 0.5).astype(int)
    indirect = sum(np.linalg.matrix_power(direct, steps) for steps in range(2, 7))
    expected = np.argwhere((direct > 0) & (indirect == 0)).tolist()
    assert [[edge.above, edge.below] for edge in reduced(probabilities.tolist())] == expected
