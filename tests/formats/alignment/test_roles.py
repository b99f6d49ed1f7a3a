"""Every column is understood, cannot change the score, or stops the reading. All data is made up."""

import csv
import io
import json
from collections import namedtuple

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from support import write

import omkg

A, B, C, D = "http://s#a", "http://t#b", "http://s#c", "http://t#d"
YES_AND_NO = {(A, B, "="): 1.0, (C, D, "not ="): 1.0}
SCORED = {(A, B, "="): 0.9, (C, D, "="): 0.25}


@pytest.fixture
def read(tmp_path):
    """The cells of two rows that have these further columns."""

    def reading(titles, first, second, **columns):
        text = f"source,target,{titles}\n{A},{B},{first}\n{C},{D},{second}\n"
        return omkg.read_alignment(write(tmp_path / "a.csv", text), columns=columns).cells

    return reading


@pytest.mark.parametrize(
    "column",
    [
        ("Prediction", "True", "False"),
        ("isMatch", "1", "0"),
        ("LLM answer", '"Yes, both are cats."', "**No**"),
        ("accepted?", "WAHR", "FALSCH"),
        ("label", "1.0", "0.0"),
        ("Entscheidung", "match", "no match"),
        ("status", "accepted", "rejected"),
        ("rejected", "no", "yes"),
        ("author_decision", "yes", "no"),
        ("relation", "equivalent", "none"),
        ("verdict,gold", "y,no", "n,yes"),
    ],
)
def test_yes_and_no_decide(read, column):
    assert read(*column) == YES_AND_NO


@pytest.mark.parametrize(
    "column",
    [
        ("prob", 0.9, 0.25),
        ("Value", 0.9, 0.25),
        ("cosineSimilarity", 0.9, 0.25),
        ("Score in percent", 90, 25),
        ("similarity,confidence", "0.1,0.9", "0.2,0.25"),
        ("score,lexical score,tokens,comment,kind", "0.9,0.1,512,fine,class", "0.25,0.2,80,,property"),
    ],
)
def test_the_confidence_is_found(read, column):
    assert read(*column) == SCORED


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (("reviewed", "yes", "no"), "'reviewed' may say which rows are matches"),
        (("is_correct", "1", "0"), "may say which rows are matches"),
        (("label,score", "1,0.9", "0,0.9"), "'label' may say which rows are matches"),
        (("prediction", "yes", "maybe"), "such as 'maybe' and 'yes'"),
        (("prediction", "yes", ""), "line 3, column 3: the decision '' is not yes or no"),
        (("gpt answer,llama answer", "yes,yes", "no,yes"), "may both be the decision"),
        (("Value", 1, 0), "may say which rows are matches"),
        (("status", "ok", "bad"), "may say which rows are matches"),
        (("reasoning", '"Yes, the same."', '"No, not."'), "may say which rows are matches"),
        (("predicate_modifier", "", "Not"), "may say which rows are matches"),
        (("distance", 0.1, 0.75), "numbers that may be confidences"),
        (("score,similarity", "0.9,0.1", "0.2,0.3"), "may both be the confidence"),
        (("match_type", "exact", "broad"), "may hold relations"),
        (("system", "AML", "LogMap"), "several alignments"),
        (("chosen", D, B), "may hold the entities"),
        (("match_failed", "False", "True"), "may say which rows are matches"),
        (("bad match", "no", "yes"), "may say which rows are matches"),
        (("wrongly_rejected", "1", "0"), "may say which rows are matches"),
    ],
)
def test_what_could_change_the_score_is_refused(read, column, message):
    with pytest.raises(omkg.FormatError, match=message):
        read(*column)


def test_the_user_names_a_role(read, omkg_cli, tmp_path):
    assert read("reviewed", "yes", "no", Reviewed="decision") == YES_AND_NO
    assert read("score,similarity", "0.1,0.9", "0.2,0.25", similarity="confidence") == SCORED
    assert len(read("Prediction,distance", "no,1", "no,2", prediction="ignore", distance="ignore")) == 2
    with pytest.raises(omkg.OmkgError, match="Did you mean confidence"):
        read("distance", 1, 2, distance="confidense")
    file = write(tmp_path / "b.tsv", f"{A}\t{B}\t1\n{C}\t{D}\t0\n")
    assert "--column 3=ROLE" in omkg_cli("score", file, "-m", "size").stderr
    assert omkg_cli("convert", file, "--to", "tsv", "--column", "3=decision").stdout.count("not =") == 1


def test_other_headings_than_source_and_target(tmp_path):
    file = write(tmp_path / "a.csv", f"mouse,human,Prediction\n{A},{B},1\n{C},{D},0\n")
    assert omkg.read_alignment(file).cells == YES_AND_NO
    turned = omkg.read_alignment(file, columns={"human": "source"})
    assert turned.turned().cells == YES_AND_NO


def test_a_long_table_is_judged_by_all_its_rows(tmp_path):
    rows = "".join(f"{A}{n},{B}{n},yes\n" for n in range(10_000))
    with pytest.raises(omkg.FormatError, match="'checked' may say"):
        omkg.read_alignment(write(tmp_path / "a.csv", f"source,target,checked\n{rows}{C},{D},no\n"))
    read = omkg.read_alignment(write(tmp_path / "a.csv", f"source,target,answer\n{rows}{C},{D},no\n"))
    assert (len(read), read.cells[C, D, "not ="]) == (10_001, 1)


def test_rows_that_are_no_cells(tmp_path):
    def read(text):
        return omkg.read_alignment(write(tmp_path / "a.txt", text)).cells

    assert read(f"| source | target |\n|:--|---|\n| {A} | {B} |\n") == {(A, B, "="): 1}
    with pytest.raises(omkg.FormatError, match=r"line 2, column 1: 'mouse' is not an IRI"):
        read(f"source,target\nmouse,human\n{A},{B}\n")
    with pytest.raises(omkg.FormatError, match=r"line 2: every row starts with #"):
        read("source,target\n#a,#b\n")
    assert len(omkg.read_alignment([("left", "right"), ("e1", "e2")])) == 2


def test_a_quote_may_span_lines_but_not_rows(tmp_path):
    text = f'source,target,reason\n{A},{B},"one,\ntwo"\n{C},{D},"5 inch\n{A},{D},ok\n{C},{B},7"\n'
    with pytest.raises(omkg.FormatError, match="line 4, column 3: a quote opens here"):
        omkg.read_alignment(write(tmp_path / "a.csv", text))


Pair = namedtuple("Pair", "target source score")
RECORDS = [{"source": A, "target": B, "score": 0.9}, {"source": C, "target": D, "score": 0.25}]
LISTED = [
    {"source": source, "target-cands": [target], "score-cands": [v]}
    for (source, target, _), v in SCORED.items()
]


@pytest.mark.parametrize(
    "value",
    [
        {(A, B): 0.9, (C, D): np.float32(0.25)},
        {(A, B, "="): 0.9, (C, D, "="): 0.25},
        {A: {B: 0.9}, C: {D: 0.25}},
        {"matches": RECORDS, "threshold": 0.2},
        {"source": "http://s", "target": "http://t", "pairs": RECORDS},
        {"only one": RECORDS},
        [Pair(B, A, 0.9), Pair(D, C, 0.25)],
        [
            {
                "source": {"iri": each["source"], "label": "x"},
                "target": {"iri": each["target"]},
                "score": each["score"],
            }
            for each in RECORDS
        ],
        LISTED,
        [each | {"score-cands": np.array(each["score-cands"], "float32")} for each in LISTED],
        pd.DataFrame(LISTED),
        pd.DataFrame(RECORDS).astype({"score": "float32"}).set_index(["source", "target"]),
        pd.DataFrame(RECORDS).set_index(["source", "target"])["score"],
        pd.DataFrame([(A, B, 0.9), (C, D, 0.25)], index=[7, 3]),
        pd.DataFrame(RECORDS).assign(relation=["=", None]),
        pd.DataFrame(RECORDS).to_dict(),
        pd.DataFrame(RECORDS).to_dict("split"),
        pl.DataFrame(RECORDS).lazy(),
        np.array([(A, B, 0.9), (C, D, 0.25)]),
        pd.DataFrame(RECORDS).to_records(index=False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_in_memory(value):
    assert omkg.read_alignment(value).cells == SCORED


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.eye(3), "cell 1: expected .source, target."),
        (pd.DataFrame(np.eye(2), index=[A, C], columns=[B, D]), "not an alignment"),
        ([(A, B, float("nan"))], "cell 1: expected"),
        ([*RECORDS, {"source": A, "score": 1}], "record 3, key 'target': the target is missing"),
        ([*RECORDS, (A, B)], "cell 1: expected"),
        ({A: [B, D]}, "may be a ranking"),
        ([{"source": A, "target-cands": [B, D]}], "no scores"),
        ([{"source": A, "target-cands": [B, D], "score-cands": [1]}], "2 candidates have 1 scores"),
        ({"one": RECORDS, "two": RECORDS}, "expected one alignment"),
        ({"error": "rate limit", "results": []}, "reports the error 'rate limit'"),
    ],
)
def test_other_values_are_refused(value, message):
    with pytest.raises(omkg.FormatError, match=message):
        omkg.read_alignment(value)


def test_a_dict_names_several_alignments(tmp_path):
    named = {"org/llama3:8b": RECORDS, "org/gpt-4.1": {(A, B): 1}, "file": write(tmp_path / "a.json", "[]")}
    table = omkg.score(named, reference={A: B})
    assert (table["alignment"], table["precision"]) == (list(named), [0.5, 1, 0])
    assert set(omkg.agreement(named)["system"]) == {"file", "org/gpt-4.1"}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"rows": [{"a": "x" * 100}] * 3000}),
        json.dumps([[A, B, "x" * 360_000, "z"]]),
        json.dumps(RECORDS * 3000)[:-9],
        f'{{"{A}": "{B}", "{A}": "{D}"}}',
        f"{A},{B},{'x' * 360_000}",
        f"source,target,score\n{A},{B},{'x' * 360_000}",
        f"source,target,{'x' * 360_000}\n{A},{B},0.5",
        f"@prefix a: <a:> . a:b {'x' * 360_000} .",
        f"<Alignment><{'x' * 36_000}></Alignment>",
        f"Ontology({'x' * 360_000})",
    ],
    ids=range(10),
)
def test_an_error_is_one_short_line(tmp_path, omkg_cli, text):
    ran = omkg_cli("score", write(tmp_path / "file", text), "-m", "size")
    assert ran.exit_code == 1
    assert len(ran.stderr) < 500 and ran.stderr.count("\n") == 1


SPELLINGS = {
    "source": ["source", "SrcEntity", "entity1", "source_iri"],
    "target": ["target", "TgtEntity", "entity 2", "Target URI"],
    "relation": ["relation", "rel", "Type", "wie"],
    "confidence": ["score", "confidence_score", "prob", "Similarity", "Confidence", "Sicherheit"],
    "decision": ["Prediction", "is_match", "keep", "LLM answer", "accepted", "Urteil"],
}
WORDS = [(True, False), ("yes", "no"), (1, 0), ("Accept", "Reject"), ("igen", "nem")]
EXTRAS = {
    "comment": st.sampled_from(["no", "yes", "", 'a "cat", really', "0.5", "two\nlines"]),
    "source_label": st.sampled_from(["type", "related", "true", "cat"]),
    "tokens": st.integers(0, 500),
    "distance": st.floats(0, 1),
    "reviewed": st.booleans(),
    "gold": st.integers(0, 1),
    "colour": st.sampled_from(["red", "green", "blue"]),
    "homepage": st.sampled_from(["http://x/1", "http://x/2"]),
}


def delimited(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue().encode()


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [rows[0], *(row.values() for row in rows)]:
        book.active.append(list(row))
    book.save(saved)
    return saved.getvalue()


SHAPES = {
    "csv": lambda rows: delimited(rows, ","),
    "tsv": lambda rows: delimited(rows, "\t"),
    "semicolons": lambda rows: b"\xef\xbb\xbf" + delimited(rows, ";"),
    "xlsx": workbook,
    "json": lambda rows: json.dumps(rows, indent=1).encode(),
    "json lines": lambda rows: "\r\n".join(map(json.dumps, rows)).encode(),
    "records": list,
    "columns": lambda rows: {key: [row[key] for row in rows] for key in rows[0]},
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "numpy": lambda rows: np.array([list(rows[0]), *(list(row.values()) for row in rows)], dtype=object),
}


@settings(max_examples=60)
@given(st.data())
def test_any_shape_gives_the_same_cells_or_a_refusal(tmp_path_factory, data):
    size = data.draw(st.integers(5, 7))
    # The first rows make sure that every column matters.
    fixed = [("=", 0.75, True), ("<", 0.25, False)]
    drawn = st.tuples(st.sampled_from("=<>"), st.sampled_from([0.125, 0.5, 1.0]), st.booleans())
    facts = fixed + [data.draw(drawn) for _ in range(size - 2)]
    cells = {
        (f"{A}{n}", f"{B}{n}", "not " * (not yes) + symbol): v for n, (symbol, v, yes) in enumerate(facts)
    }
    titles = {role: data.draw(st.sampled_from(spellings)) for role, spellings in SPELLINGS.items()}
    words = data.draw(st.sampled_from(WORDS))
    values = [(f"{A}{n}", f"{B}{n}", symbol, v, words[not yes]) for n, (symbol, v, yes) in enumerate(facts)]
    columns = dict(zip(titles.values(), zip(*values, strict=True), strict=True))
    for extra in data.draw(st.lists(st.sampled_from(list(EXTRAS)), max_size=3, unique=True)):
        columns[extra] = [data.draw(EXTRAS[extra]) for _ in facts]
    order = data.draw(st.permutations(list(columns)))
    rows = [{title: columns[title][n] for title in order} for n in range(size)]
    outcomes = set()
    for name, shape in SHAPES.items():
        value = shape(rows)
        if isinstance(value, bytes):
            (path := tmp_path_factory.getbasetemp() / "shaped").write_bytes(value)
            value = path
        try:
            assert omkg.read_alignment(value).cells == cells, name
            outcomes.add("read")
        except omkg.FormatError:
            outcomes.add("refused")
    # All shapes share one judgement, and plain headings and words are never refused.
    is_plain = "igen" not in words and not {"Sicherheit", "Urteil"} & set(columns)
    assert outcomes == {"read"} if is_plain else len(outcomes) == 1
    event(outcomes.pop())


def test_an_llms_verdicts_give_the_published_precision_and_sensitivity(oaei):
    files = sorted((oaei / "recent/logmap-llm").rglob("*_results.csv"))
    reference = omkg.read_alignment(oaei / "tracks/anatomy/mouse-human/reference.rdf")
    assert len(files) == 48
    for file, row in zip(files, omkg.score(*files, reference=reference), strict=True):
        stats = dict(
            csv.reader(file.with_name(file.name.replace("results.csv", "stats.txt")).read_text().splitlines())
        )
        judged = omkg.read_alignment(file).cells
        right = sum((source, target, "=") in reference.cells for source, target, _ in judged)
        assert len(judged) == 398
        assert row["precision"] == pytest.approx(float(stats["Precision"]))
        assert row["tp"] / right == pytest.approx(float(stats["Sensitivity"]))
