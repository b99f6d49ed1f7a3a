import pytest

from omkg.model.survey import Answer
from omkg.ranking.consistency import consistency


def check(best, worst):
    return consistency(Answer("e", best, worst), tuple("abcdefghij")[: len(best)])


def test_an_answer_that_multiplies_out_has_ratio_zero():
    found = check((1, 2, 8), (8, 4, 1))
    assert (found.ratio, found.threshold, found.acceptable) == (0, 0.1309, True)


def test_ratio_by_hand():
    found = check((9, 3, 3, 1, 9), (1, 7, 7, 9, 1))
    assert found.ratio == pytest.approx((3 * 7 - 9) / (81 - 9))
    assert (found.threshold, found.acceptable) == (0.3062, True)
    assert check((1, 4, 5), (5, 4, 1)).acceptable is False


def test_indifference_is_consistent():
    assert check((1, 1, 1), (1, 1, 1)).acceptable


def test_no_threshold_is_published_for_ten_criteria():
    assert check((1,) * 9 + (3,), (3,) * 9 + (1,)).acceptable is None


@pytest.mark.parametrize(
    ("best", "worst", "reason"),
    [
        ((1, 2, 5), (8, 4, 1), "5 in one half and 8 in the other"),
        ((4, 1, 1), (4, 1, 1), "b is both best and worst"),
        ((2, 3, 4), (4, 2, 1), "as the best"),
        ((1, 3, 4), (4, 2, 2), "as the worst"),
    ],
)
def test_contradictions_are_named(best, worst, reason):
    found = check(best, worst)
    assert reason in found.contradiction
    assert found.acceptable is False


def test_the_stated_best_decides_among_ties():
    halves = (1, 1, 5), (3, 5, 1)
    assert not check(*halves).contradiction
    stated = consistency(Answer("e", *halves, best="a", worst="c"), ("a", "b", "c"))
    assert stated.contradiction == "best against worst is 5 in one half and 3 in the other"
