import csv
import io
import json
import subprocess

import openpyxl
import pytest
from lxml import etree, html
from support import program, small_track, write

import omkg

NAME = "=A_1&<b>"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    systems = {NAME: {"x": "a b"}, "`touch run`|{\\}%[x]": {"x": "a"}}
    inputs = small_track(tmp_path_factory.mktemp("tables"), {"x": "a b c"}, **systems)
    return omkg.evaluate(*inputs, save=False)


def test_names_stay_text_in_data_formats(table):
    assert json.loads(omkg.render(table, "json"))[0] == {**table[0], "system": NAME, "recall": 2 / 3}
    assert next(csv.DictReader(io.StringIO(omkg.render(table, "csv").decode())))["system"] == f"'{NAME}"
    assert etree.fromstring(omkg.render(table, "xml")).findtext("row/value[@name='system']") == NAME
    sheet = openpyxl.load_workbook(io.BytesIO(omkg.render(table, "xlsx"))).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["G2"].value) == (NAME, "s", pytest.approx(2 / 3))


def test_names_stay_text_for_readers_and_the_best_is_bold(table):
    page = html.fromstring(omkg.render(table, "html"))
    assert page.findtext(".//td") == NAME
    assert [bold.text for bold in page.iter("strong")] == ["2", "1", "0.667", "0.800"]
    assert r"| =A\_1\&\<b\> | 2 | **2** |" in omkg.render(table, "markdown").decode()
    assert "\x1b" not in omkg.render(omkg.Table.of([{"system": "\x1b[2J"}])).decode()


def test_the_latex_compiles(table, tmp_path):
    body = omkg.render(table, "latex").decode()
    assert r"\textbf{0.800}" in body
    write(
        tmp_path / "t.tex",
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}",
    )
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, capture_output=True
    )
    text = subprocess.run(
        [program("pdftotext"), "t.pdf", "-"], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert "1&<b>" in text


def test_the_gnuplot_script_runs(table, tmp_path):
    script = b"set terminal svg\n" + omkg.render(table, "gnuplot")
    drawn = subprocess.run(
        [program("gnuplot")], input=script, cwd=tmp_path, check=True, capture_output=True
    ).stdout
    assert {NAME, "precision", "f1"} <= {text.strip() for text in etree.fromstring(drawn).itertext()}
    assert not (tmp_path / "run").exists()
