"""Conflicts, consensus, agreement, samples and sweeps, as a user runs them."""

import csv
import json

import pytest
from logic import BEYOND_THE_GRAPH, SOURCE, TARGET, S, T, alignment, cell, turtle
from openpyxl import load_workbook
from support import pairs, small_track, write

import omkg
from omkg.formats.alignment.catalogue import read_alignment
from omkg.graph.access import private_graphs
from omkg.model.track import Document
from omkg.scoring.preparing import system_names

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")
CLASH = "Paper = Article 0.9, Author > Short 0.4, Person = Human"
SYSTEMS = {"Map": "a b c", "MapLt": "a b", "Other": "a c d", "Third": "a e"}


def rows(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def clash(tmp_path):
    omkg.convert(alignment(CLASH), tmp_path / "found.rdf")
    source, target = (
        write(tmp_path / "s.ttl", turtle(S, SOURCE)),
        write(tmp_path / "t.ttl", turtle(T, TARGET)),
    )
    return tmp_path / "found.rdf", "--source", source, "--target", target


@pytest.fixture
def files(tmp_path):
    return [write(tmp_path / f"{name}-x-y.tsv", pairs(cells)) for name, cells in SYSTEMS.items()]


@pytest.fixture
def campaign(tmp_path):
    results = {name: {"one": cells, "two": "z"} for name, cells in SYSTEMS.items()}
    return small_track(tmp_path, {"one": "a b", "two": "y z"}, **results)


def test_coherence_needs_no_reference(omkg_cli, clash):
    (row,) = rows(omkg_cli("score", *clash, "-m", "coherent,min_removals", "--format", "json"))
    assert (row["size"], row["precision"], row["coherent"], row["min_removals"]) == (3, None, 0, 1)


def test_explain_shows_conflicts_and_writes_the_repair(omkg_cli, clash, tmp_path):
    result = omkg_cli("explain", *clash, "--repaired", tmp_path / "repaired.tsv", "--format", "json")
    shown = [(row["conflict"], row["unsatisfiable"], row["source"], row["remove"]) for row in rows(result)]
    assert shown == [(1, T + "Short", S + "Author", True), (1, T + "Short", S + "Paper", False)]
    assert "removing 1 cell repairs it, and no fewer will" in result.stderr
    assert read_alignment(Document.at(tmp_path / "repaired.tsv")) == alignment(
        "Paper = Article 0.9, Person = Human"
    )


def test_conflicts_carry_verdicts_where_there_is_a_reference(clash):
    table = omkg.conflicts(clash[0], source=clash[2], target=clash[4], reference=[cell("Paper = Article")])
    assert table.column("verdict") == ["wrong", "right"]


def test_a_limit_is_shown_and_no_unproved_repair_is_written(omkg_cli, clash, tmp_path):
    write(clash[2], turtle(S, SOURCE + BEYOND_THE_GRAPH))
    hurry = ("--reasoner-timeout", "0.000001")
    shown = omkg_cli("score", *clash, *hurry, "-m", "min_removals")
    assert "≥" in shown.stdout
    assert "--reasoner-timeout" in shown.stderr
    refused = omkg_cli("explain", *clash, *hurry, "--repaired", tmp_path / "repaired.rdf")
    assert refused.exit_code == 1
    assert not (tmp_path / "repaired.rdf").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-m", "coherent"], "needs the source and the target"),
        (["-m", "agreement"], "needs several systems"),
        (["-m", "sample_precision"], "--sample"),
        (["-m", "f1_gain"], "--unaided"),
        (["-m", "with_input_f1"], "--input"),
        (["--reasoner-memory", "512"], "Give a unit"),
        (["--reasoner-timeout", "soon"], "expected a duration"),
    ],
)
def test_what_a_measure_lacks_is_named(omkg_cli, files, arguments, cause):
    result = omkg_cli("score", files[0], "--reference", files[1], *arguments)
    assert result.exit_code == 1
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["r/AML-a-b.rdf", "r/LogMap-Bio-a-b.tsv"], ["AML", "LogMap-Bio"]),
        (["r/AML/out.rdf", "r/DOME/out.rdf.gz"], ["AML", "DOME"]),
        (["AML.rdf", "AML-2.rdf"], ["AML", "AML-2"]),
        (["a.rdf", "a.rdf"], ["a (1)", "a (2)"]),
    ],
)
def test_systems_are_named_by_what_differs_in_their_paths(paths, names):
    assert system_names(paths) == names


def test_consensus_of_files(omkg_cli, files, tmp_path):
    result = omkg_cli("consensus", *files, "--write", tmp_path / "agreed.rdf", "--format", "json")
    assert [(row["source"][-1], row["votes"]) for row in rows(result)] == [("a", 3), ("c", 2)]
    assert "Map, MapLt" in result.stderr
    against = omkg.score(*files, reference=tmp_path / "agreed.rdf", measures="consensus_f1")
    assert against.column("f1") == against.column("consensus_f1") == [0.8, 0.5, 0.8, 0.5]
    apart = rows(omkg_cli("consensus", *files, "--family", "Light=MapLt", "--format", "json"))
    assert [row["votes"] for row in apart] == [4, 2, 2]
    assert "--write" in omkg_cli("consensus", *files, "-o", tmp_path / "agreed.sssom.tsv").stderr
    assert "there are 3" in omkg_cli("consensus", *files, "--votes", "4").stderr


def test_agreement_and_unique_cells(omkg_cli, files):
    first = rows(omkg_cli("agreement", *files, "--format", "json"))[1]
    assert list(first.values()) == ["Map", "Other", 2, 1, 1, 0.5]
    unique = rows(omkg_cli("agreement", *files, "--unique", "--format", "json"))
    assert [(row["system"], row["source"][-1]) for row in unique] == [("Other", "d"), ("Third", "e")]


@pytest.mark.parametrize("blind", [False, True])
def test_a_consensus_becomes_a_reference_no_more_public_than_the_runs(campaign, blind):
    omkg.evaluate(*campaign, "first", blind=blind)
    omkg.consensus("first", into="voted")
    third = omkg.view("voted", where="system=Third")[0]
    assert (third["tp"], third["fp"], third["fn"]) == (2, 1, 1)
    reader = omkg.Store.at(None).read()
    with_cells = set(reader.select("SELECT ?g { GRAPH ?g { ?cell align:entity1 ?source } }").column("g"))
    assert with_cells & private_graphs(reader) == (with_cells if blind else set())
    with pytest.raises(omkg.OmkgError, match="already a campaign"):
        omkg.consensus("first", into="voted")


def test_a_sweep_pools_a_campaigns_cases(campaign, omkg_cli, tmp_path, monkeypatch):
    # A folder of the campaign's name is no alignment.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first").mkdir()
    omkg.evaluate(*campaign, "first")
    swept = rows(omkg_cli("sweep", "first", "--at", "0.5,1.5", "--format", "json"))
    assert [(row["system"], row["tp"], row["fp"], row["fn"]) for row in swept[:2]] == [
        ("Map", 3, 1, 1),
        ("Map", 0, 0, 4),
    ]
    (best,) = omkg.sweep(alignment(CLASH), reference=[cell("Paper = Article")], best=True)
    assert (best["threshold"], best["f1"]) == (0.9, 2 / 3)


def test_the_gain_from_an_input(omkg_cli, files):
    full, light, _, third = files
    result = omkg_cli("score", full, "-r", full, "--input", light, "--unaided", third, "--format", "json")
    assert rows(result)[0]["recall_gain"] == pytest.approx(1 / 3)


def test_a_sample_is_drawn_judged_and_read_back(omkg_cli, clash, tmp_path):
    sheet = tmp_path / "sheet.xlsx"
    assert omkg_cli("sample", *clash, "--entities", 9, "-o", sheet).exit_code == 0
    book = load_workbook(sheet)
    for task, verdict, label, _, _, _, target, *_ in book.active.iter_rows(min_row=2):
        if task.value == "judge":
            verdict.value = label.value != "Author"
        else:
            target.value = {"Paper": T + "Article", "Document": T + "Text", "Author": "none"}.get(label.value)
    book.save(sheet)

    (row,) = rows(omkg_cli("score", clash[0], "--sample", sheet, "--format", "json"))

    assert row["sample_precision_low"] == row["sample_precision"] == pytest.approx(2 / 3)
    assert row["sample_recall_low"] < row["sample_recall"] == 0.5 < row["sample_recall_high"]
    assert "may hold verdicts" in omkg_cli("sample", *clash, "-o", sheet).stderr


def test_the_seed_decides_the_sample():
    found = [(f"s:{number}", f"t:{number}", number / 200) for number in range(200)]
    first, again, other = (
        omkg.sample(cells, size=20, seed=seed) for cells, seed in ((found, 5), (found[::-1], 5), (found, 6))
    )
    assert first == again != other
    # Half of the cells are in the lowest band.
    assert sum(int(source[2:]) < 100 for source in first.column("source")) == len(first) / 2 == 10


HEADER = ["task", "verdict", "source", "relation", "target", "seed"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["judge,maybe,s:a,=,t:a,1"], "line 2, column 2: the verdict 'maybe'"),
        (["judge,yes,s:a,=,t:a,1", "judge,no,s:a,=,t:a,1"], "line 3.*opposite verdict"),
        (["judge,yes,s:a,=,t:a,1", "judge,no,s:b,=,t:b,2"], "line 3.*one seed"),
        (["judge,,s:a,=,t:a,1"], "nothing is judged"),
        (["find,,s:a,=,Article,1"], "'Article' is not an IRI"),
        (["guess,yes,s:a,=,t:a,1"], "the task is judge or find"),
    ],
)
def test_a_bad_sheet_names_the_place(tmp_path, lines, cause):
    with pytest.raises(omkg.FormatError, match=cause):
        omkg.score(
            [("s:a", "t:a")], sample=write(tmp_path / "sheet.csv", "\n".join([",".join(HEADER), *lines]))
        )


def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path):
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        judged = [["Judge", word, f"s:{word}", "=", "t:a", "1,0"] for word in ("YES", "1,0", "False", "?")]
        csv.writer(stream, delimiter=";").writerows(
            [["Judged on Monday"], [], map(str.title, HEADER), *judged, []]
        )
    found = [(f"s:{word}", "t:a") for word in ("YES", "1,0", "False", "?")]
    assert omkg.score(found, sample=tmp_path / "sheet.csv")[0]["sample_precision"] == pytest.approx(2 / 3)


def test_a_sweep_does_not_take_an_unreadable_file_for_an_empty_one(campaign):
    write(campaign[1] / "two" / "Map.tsv", "<rdf:RDF")
    omkg.evaluate(*campaign, "first")
    with pytest.warns(omkg.Notice, match="Map is swept without two"):
        swept = omkg.sweep("first", at=[0])
    counts = [
        {row["system"]: (row["tp"], row["fn"]) for row in table} for table in (swept, omkg.view("first"))
    ]
    assert counts[0] == counts[1] and counts[0]["Map"] == (2, 0)
