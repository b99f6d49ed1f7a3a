"""The graph algorithms, against slow and obvious ones."""

import math
from itertools import combinations, pairwise
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from omkg.reasoning import hierarchy
from omkg.reasoning.repair.hitting import Hitter, without_supersets
from omkg.reasoning.repair.search import smallest

NODES = list("abcdefghij")
conflicts = st.lists(st.frozensets(st.integers(0, 8), min_size=1, max_size=3), max_size=14, unique=True)


def fewest(family):
    subsets = (set(cells) for size in range(10) for cells in combinations(range(9), size))
    return len(next(cells for cells in subsets if all(cells & conflict for conflict in family)))


@given(st.dictionaries(st.sampled_from(NODES), st.lists(st.sampled_from(NODES), max_size=3)))
def test_the_closure_is_the_same_in_blocks_of_any_size(up):
    closure = {(node, node) for node in NODES} | {(sub, sup) for sub in up for sup in up[sub]}
    for _ in range(4):
        closure |= {(a, d) for a, b in closure for c, d in closure if b == c}
    with patch.object(hierarchy, "BLOCK", 3):
        closed = hierarchy.Hierarchy(up, ())
        assert closed.entailed((a, b) for a in NODES for b in NODES) == closure
        assert closed.count_above(NODES) == [sum(sub == node for sub, _ in closure) for node in NODES]


def test_a_deep_hierarchy_needs_no_recursion():
    names = [f"c{number}" for number in range(5000)]
    chain = hierarchy.Hierarchy({sub: [sup] for sub, sup in pairwise(names)}, ())
    assert sum(chain.count_above(names)) == 5000 * 5001 // 2


@given(conflicts, st.lists(st.floats(-1, 2), min_size=9, max_size=9))
def test_the_hitting_set_is_minimum_whatever_the_confidences(family, confidences):
    chosen, least = Hitter(confidences).minimum(family, math.inf)
    assert all(chosen & conflict for conflict in family)
    assert len(chosen) == least == fewest(family)
    proof = Hitter(confidences).proof(family, least, math.inf)
    assert set(proof) <= set(family)
    assert fewest(proof) == least


@given(conflicts)
def test_out_of_time_the_minimum_is_bracketed(family):
    chosen, least = Hitter([1] * 9).minimum(family, 0)
    assert all(chosen & conflict for conflict in family)
    assert least <= fewest(family) <= len(chosen)


def test_an_odd_ring_needs_the_solver():
    ring = [frozenset({cell, (cell + 1) % 5}) for cell in range(5)]
    assert Hitter([1] * 5).minimum(ring, 0)[1] == 2
    assert Hitter([1] * 5).minimum(ring, math.inf)[1] == 3


@given(conflicts.filter(bool))
def test_quickxplain_gives_a_minimal_conflict(family):
    found = smallest(list(range(9)), lambda cells: any(conflict <= set(cells) for conflict in family))
    assert frozenset(found) in without_supersets(family)
    assert not any(conflict < set(found) for conflict in family)
