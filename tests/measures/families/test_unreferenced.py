"""Multiplicity, consensus, samples and the gain from an input: a case by hand, and invariants, for each."""

from dataclasses import replace
from math import ceil, floor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logic import S, T, alignment, cell, values
from pytest import approx
from scipy.stats import binomtest

from omkg.measures.families import consensus, sampling
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.ontology import CLASS, Ontology
from omkg.model.sample import Sample

cells = st.builds(lambda a, b: cell(f"{a} = {b}"), st.sampled_from("abcd"), st.sampled_from("abcd"))
alignments = st.dictionaries(cells, st.sampled_from([0.3, 0.8, 1.0]), max_size=10).map(Alignment)
MULTIPLICITY = ("targets_per_source", "sources_per_target", "one_to_one")


def test_multiplicity_and_coverage():
    source, target = (
        Ontology("", kinds=dict.fromkeys((ns + n for n in names), CLASS))
        for ns, names in ((S, "abc"), (T, "wxyz"))
    )
    task = MatchingTask(load_source=lambda: source, load_target=lambda: target)
    found = "a = x, a < x, a < y, b = z, c % w, unknown = z"
    assert values(found, task, *MULTIPLICITY, "source_coverage", "target_coverage") == (2, 2, 0, 2 / 3, 3 / 4)
    assert values("a = x, a = y, b = z", task, *MULTIPLICITY) == (2, 1, 1 / 3)


@given(alignments)
def test_turning_an_alignment_swaps_its_multiplicity(found):
    targets, sources, share = values(found, MatchingTask(), *MULTIPLICITY)
    assert values(found.turned(), MatchingTask(), *MULTIPLICITY) == (sources, targets, share)
    assert (share == 1) == (targets == sources == 1)


def test_families_are_told_by_name():
    names = [
        "LogMap",
        "LogMapLt",
        "LogMap-Bio",
        "AML",
        "AMLC",
        "XMap",
        "XMap2",
        "run1",
        "run10",
        "Sim",
        "Simple",
    ]
    grouped = {name: family for name, family in consensus.families(names).items() if name != family}
    assert grouped == {"LogMapLt": "LogMap", "LogMap-Bio": "LogMap", "XMap2": "XMap"}
    assert consensus.families(names, {"AML": ["AMLC"]})["AMLC"] == "AML"


def test_a_family_votes_once():
    peers = {
        "LogMap": alignment("a = a, b = b, c = c"),
        "LogMapLt": alignment("a = a, b = b"),
        "AML": alignment("a = a, c < c, d = d"),
        "DOME": alignment("a = a").turned(),
    }
    task = MatchingTask(load_peers=lambda: peers)
    tally = consensus.votes(consensus.pairs_by_system(task), consensus.families(peers))
    assert consensus.consensus(tally) == alignment("a = a 1.0, c = c 0.7")
    assert consensus.consensus(tally, 3) == alignment("a = a")
    names = ("consensus_precision", "consensus_recall", "unique_cells", "agreement")
    assert values(peers["AML"], task, *names, system="AML") == approx(
        (2 / 3, 1, 1, (2 / 4 + 1 / 4 + 1 / 3) / 3)
    )
    assert values(peers["DOME"], task, *names[:3], system="DOME") == (1, 1 / 2, 0)


@given(alignments, alignments, alignments)
def test_a_variant_that_copies_its_family_changes_no_consensus(first, second, third):
    peers = {"One": first, "Two": second, "Three": third}
    before, after = (
        MatchingTask(load_peers=lambda each=each: each) for each in (peers, peers | {"OneMore": first})
    )
    assert values(second, before, "consensus_f1", system="Two") == values(
        second, after, "consensus_f1", system="Two"
    )
    tp, unique = values(second, before, "consensus_tp", "unique_cells", system="Two")
    assert tp + unique == len(second)


def population(*bands):
    """Made-up cells and their truth, from (size, confidence, how many are right)."""
    rows = [
        (cell(f"c{band}_{n} = x"), confidence, n < right)
        for band, (size, confidence, right) in enumerate(bands)
        for n in range(size)
    ]
    return {each: confidence for each, confidence, _ in rows}, {each: right for each, _, right in rows}


def test_bands_are_weighed_by_their_size():
    found, _ = population((90, 1.0, 0), (10, 0.2, 0))
    high, low = sorted(sampling.strata(found, 7), key=len, reverse=True)
    verdicts = dict.fromkeys(high[:9], True) | {low[0]: True, low[1]: None, low[2]: False, low[5]: False}
    estimate, judged = sampling.estimate_precision(found, Sample("", 7, verdicts))
    # low[5] was drawn for some other system, and is not part of this sample.
    assert judged == 11
    variance = 0.9**2 * (1 / 9 - 1 / 90) + 0.1**2 * (1 / 2 - 1 / 10)
    value, low_end, high_end = sampling.wilson(0.9 * 1 + 0.1 * 0.5, 1 / variance)
    assert estimate == approx((value, floor(100 * low_end) / 100, ceil(100 * high_end) / 100))
    assert sampling.estimate_precision(found, Sample("", 7, dict.fromkeys(high[:9], True))) is None


def test_the_last_unjudged_cell_may_be_wrong():
    found, _ = population((9, 1.0, 0))
    judged = Sample("", 1, dict.fromkeys(sampling.draw(found, 8, 1), True))
    assert sampling.estimate_precision(found, judged)[0] == (1, 8 / 9, 1)


@pytest.mark.parametrize(("right", "size"), [(0, 10), (7, 20), (50, 50)])
def test_the_interval_is_wilsons(right, size):
    assert sampling.wilson(right / size, size)[1:] == approx(
        tuple(binomtest(right, size).proportion_ci(method="wilson"))
    )


def test_intervals_cover_the_true_precision():
    found, truth = population((200, 1.0, 190), (60, 0.8, 30), (40, 0.3, 5))
    estimates = [
        sampling.estimate_precision(
            found, Sample("", seed, {each: truth[each] for each in sampling.draw(found, 40, seed)})
        )[0]
        for seed in range(200)
    ]
    assert sum(low <= 0.75 <= high for _, low, high in estimates) >= 0.95 * 200
    assert sum(value for value, _, _ in estimates) / 200 == approx(0.75, abs=0.015)
    assert max(high - low for _, low, high in estimates) < 0.3


@given(alignments, st.sets(cells), st.integers(0, 999))
def test_judging_every_cell_gives_the_precision_itself(found, true, seed):
    task = MatchingTask(
        sample=Sample("", seed, {each: each in true for each in sampling.draw(found.cells, 99, seed)})
    )
    precision = len(true & found.cells.keys()) / (len(found) or 1)
    names = ("sample_precision_low", "sample_precision", "sample_precision_high")
    assert values(found, task, *names) == approx((precision,) * 3)


def test_recall_comes_from_independently_found_cells():
    true = frozenset(alignment("a = a, b = b, c = c, d = d").cells)
    task = MatchingTask(sample=Sample("", 1, {}, {"": true}))
    names = ("sample_recall", "sample_recall_low", "sample_recall_high")
    assert values("a = a, b = b, c = c, x = x", task, *names) == approx(
        (0.75, *binomtest(3, 4).proportion_ci(method="wilson"))
    )


def test_the_gain_from_an_input():
    task = MatchingTask(reference=alignment("a = a, b = b, c = c, d = d"), input=alignment("a = a"))
    task = replace(task, load_unaided={"Sys": alignment("b = b, x = x, y = y")}.get)
    # With the input added, 2 of 4 were right before, and 3 of 3 are now.
    names = ("with_input_precision", "precision_gain", "recall_gain", "f1_gain")
    assert values("b = b, c = c", task, *names, system="Sys") == approx(
        (1, 1 - 2 / 4, 3 / 4 - 2 / 4, 6 / 7 - 1 / 2)
    )
    assert values("b = b", task, "f1_gain", system="Other") == (None,)


@given(alignments, alignments, alignments)
def test_copying_the_input_gains_nothing(found, given_cells, reference):
    task = MatchingTask(reference=reference, input=given_cells, load_unaided=lambda _: found)
    copied = Alignment({**found.cells, **given_cells.cells})
    assert values(copied, task, "precision_gain", "recall_gain", "f1_gain") == (0, 0, 0)
