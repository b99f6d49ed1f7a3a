"""Result tables in pages, JSON and MELT's cubes. The small ones are made up."""

import csv
import json
import re

import pytest
from support import write

import omkg
from omkg.formats.published.columns import Headings
from omkg.formats.published.tables import read_table
from omkg.measures.catalogue import lookup
from omkg.model.track import Document

FIGURES = {
    ("A", "one", "precision"): 0.1,
    ("A", "one", "recall"): 0.2,
    ("A", "two", "precision"): 0.3,
    ("A", "two", "recall"): 0.4,
}
RECORDS = [
    {"system": "A", "test": "one", "P": 0.1, "R": 0.2},
    {"system": "A", "test": "two", "P": 0.3, "R": 0.4},
]
TABLE = "| System | P |\n|---|---|\n| A | {} |\n\n"


def figures(path, sheet=None, **told):
    table = read_table(Document.at(path), Headings(lookup, told), sheet)
    return {(figure.system, figure.test, figure.measure.id): figure.value for figure in table.figures}


@pytest.mark.parametrize(
    "text",
    [
        "<table><tr><th rowspan=2>System<th colspan=2>one<th colspan=2>two<tr><th>P<th>R<th>P<th>R"
        "<tr><td><a href=x>A</a><sup>1</sup><td>0.1<sup>2</sup><td><b>0.2</b><td>&nbsp;0.3<td>0.4</table>",
        "<table><tr><th rowspan=2>System<th colspan=2>Precision<th colspan=2>Recall<tr><th>one<th>two<th>one<th>two"
        "<tr><td>A<td>0.1<td>0.3<td>0.2<td>0.4</table>",
        "<table><tr><th>System<th>Test<th>P<th>R<tr><td rowspan=2>A<td>one<td>.1<td>.2<tr><td>two<td>.3<td>.4",
        "# Results\r\n\r\n| | one | | two | |\r\n|:-|-:|-|-|-|\r\n| System | P | R | P | R |\r\n"
        "| [A](http://a) | **0.1** | _0.2_ | `0.3` | 0.4[^1] |\r\n\r\nA remark.",
        "Test | A | | B | \n--|--|--|--|--\n| | P | R | P | R |\none | 0.1 | 0.2 | - | -\ntwo | 0.3 | 0.4 | - | -\n",
        json.dumps(RECORDS),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"year": 2026, "results": RECORDS}),
        json.dumps({"columns": list(RECORDS[0]), "data": [list(each.values()) for each in RECORDS]}),
        json.dumps({key: [each[key] for each in RECORDS] for key in RECORDS[0]}),
        json.dumps(
            [{"system": "A", "test": e["test"], "metrics": {"P": e["P"], "R": e["R"]}} for e in RECORDS]
        ),
    ],
    ids=range(11),
)
def test_each_layout_gives_the_same_figures(tmp_path, text):
    assert figures(write(tmp_path / "table", text)) == FIGURES


def test_tables_that_may_be_for_different_tests_are_not_merged(tmp_path):
    page = write(tmp_path / "a.md", f"## Anatomy\n{TABLE.format(0.1)}## Conference\n{TABLE.format('high')}")
    assert figures(page, "anatomy") == {("A", "", "precision"): 0.1}
    with pytest.raises(omkg.FormatError, match="table 'Conference', row 2, column 2"):
        figures(page, "conference")
    with pytest.raises(omkg.FormatError, match=r"'Anatomy', 'Conference'.*sheet="):
        figures(write(page, page.read_text().replace("high", "0.2").replace("A | 0.2", "B | 0.2")))


def test_bio_mls_tables_of_four_years(oaei):
    folder = oaei / "recent/bio-ml/published"
    for file in sorted(folder.glob("*.json")):
        tables = [
            table for pair in json.loads(file.read_text())["pairs"] for table in pair["tables"].values()
        ]
        stated = [
            float(cell) for table in tables for row in table["rows"] for cell in row[1:] if cell[:1].isdigit()
        ]
        assert sorted(figures(file).values()) == sorted(stated)
    assert (
        figures(folder / "2023.json")["BERTSubs (IC) (Use Training Maps: no)", "NCIT-DOID subs", "mrr"]
        == 0.442
    )
    page = figures(folder / "2025-OMIM-ORDO.html")
    assert page["Agent-OM", "Unsupervised (No Train Maps)", "precision"] == 0.718
    assert sorted(page.values()) == sorted(figures(folder / "2025.json", "OMIM-ORDO equiv").values())


def test_digital_humanities_as_a_page_and_as_cubes(oaei):
    folder = oaei / "recent/dh/2025"
    page = figures(folder / "results.md")
    assert len(page) == 6 * 8 * 3 + 8
    assert (page["Matcha", "dhcs2_tadirah-unesco", "recall"], page["Matcha", "", "runtime"]) == (0.93, 325)
    for name, prefix, time in (("testCase", "", "Time"), ("track", "Micro ", "Total Runtime")):
        cube = folder / f"raw-results_dhtrack_2025/{name}PerformanceCube.csv"
        read = figures(cube)
        for row in csv.DictReader(cube.read_text().splitlines()):
            if row["Type"] == "ALL":
                found = [
                    read[re.sub(r"-(melt|\d).*", "", row["Matcher"]), row.get("Test Case", ""), each]
                    for each in ("f1", "tp", "runtime")
                ]
                assert found == pytest.approx(
                    [float(row[f"{prefix}F1"]), int(row["# of TP"]), int(row[time]) / 1e9]
                )
    macro = figures(cube, **{"Macro F1": "f1"})
    assert macro["logmap-kg", "", "f1"] == pytest.approx(0.606, abs=1e-3)


@pytest.mark.parametrize(
    ("file", "told", "column", "measure", "scale"),
    [
        ("tables/result-reference-Agent-OM.csv", {}, "F1", "f1", 100),
        ("tables/cost-reference-Agent-OM.csv", {}, "Tokens", "tokens", 1),
        (
            "tables/llms4om-rag-hybrid-model-results.csv",
            {},
            "f1-score",
            "f1",
            100,
        ),
        (
            "tables/logmap-llm-all_runs_metrics.csv",
            {},
            "F1 Score",
            "f1",
            1,
        ),
        ("diso/published/global_detail.tsv", {"Rplus_F1": "f1"}, "Rplus_F1", "f1", 1),
    ],
)
def test_tables_with_a_row_per_configuration(oaei, file, told, column, measure, scale):
    path = oaei / "recent" / file
    rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t" if file.endswith("tsv") else ",")
    read = [value for (_, _, name), value in figures(path, **told).items() if name == measure]
    assert read == pytest.approx([float(row[column]) / scale for row in rows])


def test_rows_that_differ_in_another_column_are_told_how(tmp_path):
    with pytest.raises(omkg.FormatError, match=r'differ in Wording; `columns={"Wording": "factor"}`'):
        figures(write(tmp_path / "t.csv", "System,Wording,F1\nA,short,0.5\nA,long,0.6\n"))


def test_a_cubes_track_names_the_test_only_if_there_are_several(tmp_path):
    cube = "Track,Matcher,Type,# of TP,# of Correspondences\none,A,ALL,1,\none,A,CLASSES,7,\n \n"
    assert figures(write(tmp_path / "cube.csv", cube)) == {("A", "", "tp"): 1}
    both = figures(write(tmp_path / "cube.csv", cube + "two,A,ALL,2,\n"))
    assert both == {("A", "one", "tp"): 1, ("A", "two", "tp"): 2}
