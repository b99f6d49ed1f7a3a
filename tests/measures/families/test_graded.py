"""Relaxed, uncertain, threshold and ranking measures: a case worked by hand, and invariants, for each."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logic import S, T, alignment, cell, values
from pytest import approx

from omkg.measures.families import curves
from omkg.measures.families.relaxed import best_pairing
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.ontology import Ontology

NAMES = ["Top", "Mid", "Low", "Sib"]
RELAXED = [f"{kind}_{name}" for kind in ("relaxed", "effort", "oriented") for name in ("precision", "recall")]
confidences = st.sampled_from([0.1, 0.4, 0.5, 0.8, 1.0])
cells = st.builds(lambda *words: cell(" ".join(words)), *map(st.sampled_from, (NAMES, "=<>", NAMES)))
alignments = st.dictionaries(cells, confidences, max_size=8).map(Alignment)
judged = st.lists(st.tuples(confidences, st.booleans()), max_size=20)


def against(reference):
    def tree(prefix):
        steps = {"Mid": "Top", "Low": "Mid", "Sib": "Mid"}
        kinds = {prefix + name: "class" for name in NAMES}
        return lambda: Ontology(
            "", kinds=kinds, parents={prefix + sub: (prefix + sup,) for sub, sup in steps.items()}
        )

    reference = alignment(reference) if isinstance(reference, str) else reference
    return MatchingTask(reference=reference, load_source=tree(S), load_target=tree(T))


@pytest.mark.parametrize(
    ("found", "symmetric", "effort", "for_precision", "for_recall"),
    [
        ("Mid = Mid 0.2", 1, 1, 1, 1),
        ("Low = Mid", 0.5, 0.6, 0.5, 1),
        ("Top = Mid", 0.5, 0.4, 1, 0.5),
        ("Mid = Low", 0.5, 0.6, 1, 0.5),
        ("Mid = Top", 0.5, 0.4, 0.5, 1),
        ("Mid < Mid", 0.5, 0.5, 0.5, 1),
        ("Mid > Mid", 0.5, 0.5, 1, 0.5),
        ("Mid % Mid", 0, 0.5, 0, 0),
        ("Low < Top 0.8", 0.125 * 0.8, 0.6 * 0.4 * 0.5, 0.125 * 0.8, 0.8),
        ("Other = Mid", 0, 0, 0, 0),
    ],
)
def test_relaxed_factors(found, symmetric, effort, for_precision, for_recall):
    expected = (symmetric, symmetric, effort, effort, for_precision, for_recall)
    assert values(found, against("Mid = Mid"), *RELAXED) == approx(expected)


def test_relaxed_credit_goes_one_step_and_to_one_cell():
    assert values("Top = Mid, Sib = Mid", against("Low = Mid"), "relaxed_recall") == (0,)
    assert values("Low = Mid, Sib = Mid", against("Mid = Mid"), *RELAXED[:2]) == (0.25, 0.5)


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.floats(0.01, 1)))
def test_the_pairing_is_optimal(weights):
    best = max(sum(weights.get(pair, 0) for pair in enumerate(order)) for order in permutations(range(4)))
    assert best_pairing(weights) == approx(best, abs=1e-8)


@given(alignments, alignments)
def test_relaxed_measures_lie_between_the_classical_ones_and_one(found, reference):
    *relaxed, precision, recall = values(found, against(reference), *RELAXED, "precision", "recall")
    assert all(
        low - 1e-9 <= value <= 1 + 1e-9 for value, low in zip(relaxed, [precision, recall] * 3, strict=True)
    )
    assert values(reference, against(found), "relaxed_recall") == approx(relaxed[:1])


def test_uncertain_references():
    crowd = against("a = a 0.9, b = b 0.4, c = c 0.6")
    found = "a = a 1.0, b = b 0.7, d = d 0.2"
    assert values(found, crowd, "discrete_precision", "discrete_recall") == (1 / 2, 1 / 2)
    # tp = 0.9 + 0.28; fp = 0.1 + 0.3 + 0.2; fn = 0.6.
    assert values(found, crowd, "continuous_tp", "continuous_fp", "continuous_fn") == approx((1.18, 0.6, 0.6))
    assert values(found, crowd, "continuous_f1") == approx((1.18 / 1.78,))


@given(st.sets(cells), st.sets(cells))
def test_with_no_doubt_the_uncertain_measures_are_classical(found, reference):
    found, task = Alignment(dict.fromkeys(found, 1.0)), against(Alignment(dict.fromkeys(reference, 1.0)))
    for name in ("precision", "recall", "f1"):
        assert len(set(values(found, task, name, f"discrete_{name}", f"continuous_{name}"))) == 1


def test_the_sweep_and_its_curve():
    points = curves.sweep([(0.5, True), (0.9, True), (0.7, False), (0.5, True), (0.2, False)], 4)
    assert [point[:4] for point in points] == [(0.9, 1, 0, 3), (0.7, 1, 1, 3), (0.5, 3, 1, 1), (0.2, 3, 2, 1)]
    assert curves.best_threshold(points) == (0.5, 3, 1, 1, 0.75, 0.75, 0.75)
    assert curves.average_precision(points) == 0.25 * 1 + 0.5 * 0.75
    assert curves.precision_recall_curve(points, 4) == [(0, 1), (0.25, 1), (0.5, 0.75), (0.75, 0.75), (1, 0)]
    found = "a = a 0.9, x = x 0.7, b = b 0.5, c = c 0.5, y = y 0.2"
    task = against("a = a, b = b, c = c, d = d")
    assert values(found, task, "best_threshold", "best_f1", "average_precision") == (0.5, 0.75, 0.625)


@given(alignments, alignments, st.floats(0, 1.2))
def test_a_point_of_the_sweep_is_the_score_above_its_threshold(found, reference, threshold):
    pairs = [(confidence, each in reference.cells) for each, confidence in found.cells.items()]
    points = curves.sweep(pairs, len(reference))
    (point,) = curves.at_thresholds(points, [threshold], len(reference))
    assert point[1:] == values(
        found.above(threshold), against(reference), *curves.ThresholdScores._fields[1:]
    )
    assert values(found, against(reference), "best_f1")[0] >= point.f1


@given(judged)
def test_the_curve_never_rises_and_ignores_the_order_of_ties(pairs):
    expected = sum(right for _, right in pairs) + 1
    points = curves.sweep(pairs, expected)
    precisions = [precision for _, precision in curves.precision_recall_curve(points)]
    assert precisions == sorted(precisions, reverse=True)
    assert points == curves.sweep(pairs[::-1], expected)


def test_a_plain_alignment_is_ranked_by_confidence():
    # The ranks are 2, then 1 and 1 for a source with two right targets, and one answer is absent.
    found = "a = x 0.9, a = a 0.5, b = b 0.8, b = c 0.7, b = x 0.7"
    task = against("a = a, b = b, b = c, d = d")
    assert values(found, task, "hits_at_1", "hits_at_2", "mrr") == (2 / 4, 3 / 4, 2.5 / 4)


@given(alignments, alignments)
def test_hits_grow_with_k_up_to_recall(found, reference):
    one, mrr, ten, recall = values(found, against(reference), "hits_at_1", "mrr", "hits_at_10", "recall")
    assert one <= mrr <= ten == recall
