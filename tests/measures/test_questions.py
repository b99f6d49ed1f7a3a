"""Rankings in each form, against Bio-ML's own scorer and hand calculations. The data is made up."""

import json
import random

import pytest
from oaei_bioml_eval.equivalence.report import score_global_files, score_local_files
from support import write

import omkg
from omkg.model.candidates import NIL

MEASURES = ["mrr", "hits_at_1", "hits_at_5", "hits_at_10"]
SIZE = 12
POOLS = [
    ("s:a", "t:a", ["t:x", "t:a", "t:y"]),
    ("s:a", "t:y", ["t:y", "t:z", "t:x"]),
    ("s:b", "t:b", ["t:b", "t:x", "t:y"]),
]


def table(path, *rows):
    return write(path, "".join("\t".join(map(str, row)) + "\n" for row in rows))


def answers(tmp_path, questions=POOLS):
    return table(tmp_path / "valid.cands.tsv", ("SrcEntity", "TgtEntity", "TgtCandidates"), *questions)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("form", ["list", "scored block", "block"])
def test_rankings_with_ties_and_repeated_sources_equal_the_official_scorers(tmp_path, form, seed):
    draw = random.Random(seed)
    pools = [(f"http://s#{draw.randrange(15)}", draw.sample(range(20), SIZE)) for _ in range(40)]
    questions = [
        (source, f"http://t#{draw.choice(pool)}", [f"http://t#{n}" for n in pool]) for source, pool in pools
    ]
    ranked = [(source, draw.sample(pool, SIZE)) for source, _, pool in questions]
    # Scores that differ only beyond the twelfth place are tied too.
    rows = [
        (source, target, draw.randrange(3) / 2 + draw.random() * 1e-14)
        for source, own in ranked
        for target in own
    ]
    submitted = {
        "list": [("SrcEntity", "TgtCandidates"), *ranked],
        "scored block": [("SrcEntity", "TgtEntity", "Score"), *rows],
        "block": [("SrcEntity", "TgtEntity"), *(row[:2] for row in rows)],
    }
    file, gold = table(tmp_path / "ranking.tsv", *submitted[form]), answers(tmp_path, questions)
    official = score_local_files(file, gold, candidate_count=SIZE)
    bare = table(tmp_path / "gold.tsv", ("SrcEntity", "TgtEntity"), *(each[:2] for each in questions))
    pool = table(tmp_path / "pool.tsv", ("SrcEntity", "TgtCandidates"), *(each[::2] for each in questions))
    for given in ({"reference": gold}, {"reference": bare}, {"reference": bare, "pool": pool}):
        (row,) = omkg.score(file, profile="bio-ml-2026", measures=MEASURES, **given)
        assert [row[name] for name in MEASURES] == pytest.approx([official[name] for name in MEASURES]), given


def test_the_headline_f1_equals_the_official_scorers(tmp_path):
    draw = random.Random(1)

    def alignment(name, relations):
        pairs = draw.sample([(f"http://s#{a}", f"http://t#{b}") for a in range(9) for b in range(9)], 40)
        omkg.convert([(*pair, draw.choice(relations)) for pair in pairs], tmp_path / name)
        return tmp_path / name

    file, reference = alignment("a.rdf", "==<>?"), alignment("r.rdf", ["=", "=", "<=", ">=", "?"])
    official = score_global_files(file, reference)
    (row,) = omkg.score(file, reference=reference, profile="bio-ml-2026")
    for name in ("precision", "recall", "f1"):
        assert row[name] == pytest.approx(official[f"{name}_coherent"])


@pytest.mark.parametrize(("profile", "mrr"), [("default", 0.5), ("bio-ml-2026", 1)])
def test_the_profile_decides_ties(tmp_path, profile, mrr):
    file = answers(tmp_path, [("s:a", "t:a", [("t:x", 0.5), ("t:a", 0.5)])])
    assert omkg.score(file, profile=profile, measures="mrr")["mrr"] == [mrr]
    cells = [("s:a", "t:x", 0.5), ("s:a", "t:a", 0.5), ("s:b", "t:x", 0.5)]
    assert omkg.score(cells, reference=[("s:a", "t:a")], profile=profile, measures="mrr")["mrr"] == [mrr]


@pytest.mark.parametrize(
    ("last", "fault"),
    [
        (["t:b", "t:x"], "question 3, on <s:b>, lacks <t:y>"),
        (["t:b", "t:x", "t:x"], "has <t:x> twice"),
        (["t:b", "t:x", "t:q"], "has <t:q>, which is not in its pool"),
    ],
)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_a_ranking_that_is_no_permutation_is_not_scored(tmp_path, last, fault, in_blocks):
    ranked = [*(each[::2] for each in POOLS[:2]), ("s:b", last)]
    rows = [(source, target) for source, own in ranked for target in own] if in_blocks else ranked
    file = table(tmp_path / "r.tsv", ("SrcEntity", "TgtEntity" if in_blocks else "TgtCandidates"), *rows)
    with pytest.raises(omkg.FormatError, match=fault):
        omkg.score(file, reference=answers(tmp_path), profile="bio-ml-2026", measures="mrr")


def test_under_other_rules_a_question_left_out_is_a_miss(tmp_path):
    file = table(tmp_path / "r.tsv", ("SrcEntity", "TgtCandidates"), ("s:a", ["t:x", "t:a"]))
    assert omkg.score(file, reference=answers(tmp_path), measures="mrr")["mrr"] == [0.5 / 3]


def test_a_pool_is_no_reference(tmp_path):
    pool = table(tmp_path / "p.tsv", ("SrcEntity", "TgtCandidates"), ("s:a", ["t:x"]))
    with pytest.raises(omkg.FormatError, match="no answers"):
        omkg.score(pool, reference=pool)


def lines(path, records):
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def test_nil_is_ranked_like_any_candidate_and_matches_nothing(tmp_path):
    asked = [
        {"qid": n, "source": f"s:{n}", "type": "CLS", "candidates": ["t:a", "t:b", NIL]} for n in range(3)
    ]
    right = ["t:a", NIL, NIL]
    ranked = [{"qid": 2, "ranking": ["t:b", "t:a", NIL]}, {"qid": 1, "ranking": [NIL, "t:a", "t:b"]}]
    file = lines(tmp_path / "r.jsonl", [*ranked, {"qid": 0, "ranking": ["t:a", NIL, "t:b"]}])
    whole = lines(
        tmp_path / "whole.jsonl", ({**each, "answer": iri} for each, iri in zip(asked, right, strict=True))
    )
    key = lines(tmp_path / "key.jsonl", ({"qid": n, "answer": iri} for n, iri in enumerate(right)))
    for given in ({"reference": whole}, {"reference": key, "pool": lines(tmp_path / "pools.jsonl", asked)}):
        (row,) = omkg.score(file, profile="diso", measures="mrr,rejection_rate", **given)
        assert row["mrr"] == pytest.approx((1 + 1 + 1 / 3) / 3)
        assert (row["rejection_rate"], row["tp"], row["fp"], row["fn"]) == (0.5, 1, 1, 0)
    with pytest.raises(omkg.FormatError, match="has no source; give the pool"):
        omkg.score(file, measures="mrr")


def test_rankings_from_memory_are_stored_and_measured_later(tmp_path):
    answers(tmp_path / "track/a-b").rename(tmp_path / "track/a-b/reference.tsv")
    listed = [{"SrcEntity": source, "TgtCandidates": pool} for source, _, pool in POOLS]
    blocks = [(source, target) for source, _, pool in POOLS for target in pool]
    omkg.evaluate(tmp_path / "track", {"List": listed, "Block": blocks}, "c", profile="bio-ml-2026")
    assert omkg.measure("c", "mrr")["mrr"] == pytest.approx([(0.5 + 1 + 1) / 3] * 2)
