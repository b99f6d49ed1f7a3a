import pytest
from hypothesis import given
from hypothesis import strategies as st

from omkg.statistics.scaling import fit_power_law


@given(st.floats(1e-6, 1e6), st.floats(0.1, 3))
def test_an_exact_law_is_recovered(coefficient, exponent):
    law = fit_power_law((size, coefficient * size**exponent) for size in (10, 1000, 10**6))
    assert (law.exponent, law.r_squared) == pytest.approx((exponent, 1))
    assert law.at(50) == pytest.approx(coefficient * 50**exponent)


def test_by_hand():
    # In powers of ten: (1, 0), (2, 2), (3, 1). Slope 1/2, intercept 0, residual 3/2 of 2.
    law = fit_power_law([(10, 1), (100, 100), (1000, 10)])
    assert (law.coefficient, law.exponent, law.r_squared, law.points) == pytest.approx((1, 0.5, 0.25, 3))


def test_too_few_points():
    assert fit_power_law([(10, 1), (10, 2), (100, 0)]) is None
    assert fit_power_law([(10, 1), (100, 2)]).r_squared is None
