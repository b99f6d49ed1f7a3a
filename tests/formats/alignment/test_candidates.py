import ast
import csv

import pytest
from support import write

import omkg

HEADER = "SrcEntity\tTgtEntity\tTgtCandidates\n"
MEASURES = ["mrr", "hits_at_1", "hits_at_2"]


def scored(tmp_path, *lines, **details):
    (row,) = omkg.score(
        write(tmp_path / "ranked.tsv", HEADER + "\n".join(lines)), measures=MEASURES, **details
    )
    return row


@pytest.mark.parametrize(
    "candidates",
    [
        "['t:x', 't:a(1)', 't:y']",
        "('t:x', 't:a(1)', 't:y',)",
        "[('t:y', 0.1), ('t:a(1)', 5e-1), ('t:x', 2)]",
        '[["t:x", -1], ["t:a(1)", -1], ["t:y", -1]]',
        "[('t:a(1)', 0.5, True), ('t:x', 0.9, False)]",
    ],
)
def test_each_form_ranks_the_answer_second(tmp_path, candidates):
    row = scored(tmp_path, f"s:a\tt:a(1)\t{candidates}")
    assert [row[name] for name in MEASURES] == [0.5, 0, 1]


def test_absent_answers_count_and_unmatched_sources_do_not(tmp_path):
    assert scored(tmp_path, "s:a\tt:a\t['t:a']", "s:b\tt:b\t['t:x']", "s:c\tUnMatched\t['t:x']")["mrr"] == 0.5


def test_the_organisers_questions_count_and_the_answer_column_earns_nothing(tmp_path):
    asked = write(tmp_path / "test.cands.tsv", HEADER + "s:a\tt:a\t['t:x', 't:a']\ns:b\tt:b\t['t:b']")
    row = scored(tmp_path, "s:a\tt:a\t['t:x', 't:a']", reference=asked)
    assert (row["mrr"], row["tp"], row["fp"], row["fn"]) == (0.25, 0, 1, 2)


@pytest.mark.parametrize("candidates", ["print(1)", "['t:a', 1]", "[('t:a', NaN)]", "[" * 5000, "", "'t:a'"])
def test_anything_else_is_an_error_at_its_place(tmp_path, candidates):
    with pytest.raises(omkg.FormatError, match="line 2, column 3: the candidates are not"):
        scored(tmp_path, f"s:a\tt:a\t{candidates}")


def test_the_bio_ml_example_against_a_count_of_better_scores(oaei):
    path = oaei / "tracks/bio-ml/examples/example_scored_candidate_mappings.tsv"
    with path.open() as table:
        rows = [
            (row["TgtEntity"], dict(ast.literal_eval(row["TgtCandidates"])))
            for row in csv.DictReader(table, delimiter="\t")
        ]
    ranks = [sum(score >= scores[answer] for score in scores.values()) for answer, scores in rows]
    assert omkg.score(path, measures="mrr")[0]["mrr"] == pytest.approx(sum(1 / rank for rank in ranks) / 3)
