from datetime import timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from omkg.formats.published.columns import Headings
from omkg.formats.published.tables import read_table
from omkg.measures.catalogue import lookup
from omkg.model.errors import OmkgError
from omkg.model.notices import Notice
from omkg.model.track import Document

PLAIN = "system,runtime,precision,recall_plus\nAML,90,0.95,0.8\nLily,1200,0.5,\n"
FIGURES = {
    ("AML", "runtime"): 90,
    ("AML", "precision"): 0.95,
    ("AML", "recall_plus"): 0.8,
    ("Lily", "runtime"): 1200,
    ("Lily", "precision"): 0.5,
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "t.csv"

    def read(text, **told):
        path.write_text(text, encoding="utf-8")
        return read_table(Document.at(path), Headings(lookup, told))

    return read


def values(table):
    return {(figure.system, figure.measure.id): figure.value for figure in table.figures}


def column(read, heading, *cells, **told):
    lines = [f"System\t{heading}", *(f"s{number}\t{cell}" for number, cell in enumerate(cells))]
    return [figure.value for figure in read("\n".join(lines), **told).figures]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "Results: time, precision, recall\n\n" + PLAIN + "\nTable 1: made up\n",
        "Matcher;Time (min);Prec.;Recall+\nAML;1,5;0,95;0,8\n;;;\nLily;20;0,5;–\n",
        "Rank\tTool\tTime [ms]\tP (%)\tR+\n1\tAML*\t90 000\t95\t80%\n2\tLily\t1,200,000\t50\tn/a\n",
        ',Run time,Precision ↑,recall+\nAML,≈ 1 min 30 s,.95,0.80 ± 0.02\nLily,"1,200",0.5*,-\n',
        "System;time_s;PRECISION;Rec+\nAML;00:01:30;0,95;0,8\nLily;1.200;0,5;timeout\n",
        "system,time,precision,recall+\n,[min],%,-\nAML,1.5,95,0.8\nLily,20,50,\n",
        "Measure,AML,Lily\nTime,90,1200\nPrecision,0.95,0.5\nRecall+,0.8,-\n",
    ],
)
def test_spellings_give_the_same_figures(read, text):
    assert values(read(text)) == FIGURES


def test_a_workbook_with_percent_and_time_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Results"], [], [None, "System", "Time", "Precision", "Recall+"]):
        book.active.append(row)
    book.active.append([None, "AML", timedelta(seconds=90), 0.95, 0.8])
    book.active.append([None, "Lily", 1200, 0.5])
    book.active["D4"].number_format = "0%"
    book.create_sheet("Notes").append(["nothing", "here"])
    book.save(tmp_path / "t.xlsx")
    assert values(read_table(Document.at(tmp_path / "t.xlsx"), Headings(lookup))) == FIGURES


def test_unmarked_percentages_are_recognised_and_said(read):
    with pytest.warns(Notice, match="read as percentages"):
        assert column(read, "F-measure", 95.5, 70, 1) == [0.955, 0.7, 0.01]


def test_memory_ratings_and_ticks(read):
    assert column(read, "Memory (MB)", 1.5, "2 GiB") == [1_500_000, 2 * 2**30]
    assert column(read, "User satisfaction", "Very good", "good", "satisfactory", "poor") == [5, 4, 3, 2]
    assert column(read, "Automatic", "√", "-", "x") == [1, 0, 0]
    assert column(read, "Automatic", "yes", "-", "No") == [1, 0]


def test_bounds_stay_bounds(read):
    figures = read("system,time\na,<1\nb,> 2 h\nc,3\n").figures
    assert [(figure.value, figure.bound) for figure in figures] == [(1, "upper"), (7200, "lower"), (3, None)]


def test_an_unknown_column_needs_its_direction(read):
    text = "system,f1,Price (USD),Words,Clarity\na,0.9,$0.25,12k,good\n"
    with pytest.warns(Notice, match="'Words' is left out"):
        table = read(text, price="cost")
    assert values(table) == {("a", "f1"): 0.9, ("a", "price"): 0.25, ("a", "clarity"): 4}
    assert [(m.direction, m.unit) for m in table.measures[1:]] == [("cost", "USD"), ("benefit", "")]
    assert values(read(text, price="cost", words="cost"))["a", "words"] == 12_000


def test_a_column_can_be_said_to_be_a_known_measure(read):
    assert values(read("system,Genauigkeit\na,0.9\n", genauigkeit="precision")) == {("a", "precision"): 0.9}


@pytest.mark.parametrize("label", ["Weights", ""])
def test_a_row_of_weights_is_no_system(read, label):
    table = read(PLAIN + f"{label},0.2,0.8,\n")
    assert (values(table), table.weights) == (FIGURES, {"runtime": 0.2, "precision": 0.8})


def test_a_row_of_averages_is_no_system(read):
    with pytest.warns(Notice, match="'Average' is no system"):
        assert values(read(PLAIN + "Average,645,0.7,0.8\n")) == FIGURES


@pytest.mark.parametrize(
    "text", [",one,,two,\nsystem,P,R,P,R\na,.1,.2,.3,.4\n", "test,system,P,R\none,a,.1,.2\ntwo,a,.3,.4\n"]
)
def test_tests_in_a_column_or_above_the_header(read, text):
    found = {(figure.test, figure.measure.id, figure.value) for figure in read(text).figures}
    assert found == {
        ("one", "precision", 0.1),
        ("one", "recall", 0.2),
        ("two", "precision", 0.3),
        ("two", "recall", 0.4),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("0.95", "9.5"), "line 2, column 3: 9.5 cannot be precision, which is at most 1"),
        (PLAIN.replace("90", "-90"), "line 2, column 2: -90 cannot be runtime"),
        (PLAIN.replace("0.95", "high"), "line 2, column 3: precision: 'high' is not a number"),
        (PLAIN.replace("90", "3 weeks"), "'weeks' is no unit of time"),
        (PLAIN.replace("90", "1:30"), "may be minutes or hours"),
        (PLAIN.replace("0.95", "0,95"), "line 2, column 5: more cells than the header"),
        (PLAIN + "AML,1,1,1\n", "line 4, column 2: a second runtime for AML"),
        (PLAIN + ",3,1,1\n", "line 4, column 1: these figures have no system's name"),
        ("system;time\na;1,072\n", "1,072 may mean 1072 or 1.072"),
        ("system,colour\na,red\n", "no heading names a measure"),
        ("system,precision\n", "no figures under this header"),
    ],
)
def test_faults_are_placed(read, text, message):
    with pytest.raises(OmkgError, match=message):
        read(text)


def test_a_direction_must_fit_its_column(read):
    with pytest.raises(OmkgError, match="precision is already a measure whose direction is benefit"):
        read(PLAIN, precision="cost")
    with pytest.raises(OmkgError, match="is named 'tokens'"):
        read(PLAIN, tokens="cost")


@given(st.text("0123456789.,:e%-+<≈ hms'", min_size=1, max_size=10))
def test_any_cell_is_a_time_or_a_clear_error(read, cell):
    try:
        found = column(read, "Time", cell, 1)
    except OmkgError as error:
        assert "line 2" in str(error)
    else:
        assert all(0 <= value < float("inf") for value in found)
