import io

import openpyxl
import pytest

from omkg.formats.survey.answers import read_surveys
from omkg.formats.survey.form import survey_form
from omkg.model.errors import OmkgError
from omkg.model.notices import Notice
from omkg.model.survey import Answer, Survey
from omkg.model.track import Document

HEADER = "expert,criterion,best_to_other,other_to_worst\n"
LONG = HEADER + "a,Recall,1,5\na,Recall+,5,1\nb,Recall,3,1\nb,Recall+,1,3\n"
ANSWERS = (Answer("a", (1, 5), (5, 1)), Answer("b", (3, 1), (1, 3)))
WIDE = ",Best to others,,Others to worst,\n,Recall,Recall+,Recall,Recall+\n"


def read(tmp_path, text):
    (tmp_path / "panel.csv").write_text(text, encoding="utf-8")
    return read_surveys([Document.at(tmp_path / "panel.csv")])


def filled(path, name, *grades, criteria=("Time", "=1+1")):
    book = openpyxl.load_workbook(io.BytesIO(survey_form(Survey("Our: needs", criteria), {})))
    book["Survey"]["B2"] = name
    cells = book["Survey"][str(book["Survey"].data_validations.dataValidation[0].sqref)]
    for cell, grade in zip((cell for row in cells for cell in row), grades, strict=False):
        cell.value = grade
    book.save(path)


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "Our panel\n\n" + LONG.replace(",", ";").replace("\n", "\r\n\r\n"),
        "Expert,Criterion,Best to Others,Others-to-worst\n"
        "a,Recall,1.0,5\n,Recall+,5,1\nb,recall+,1,3\n,RECALL,3,1\n",
        LONG + "c,Recall,,\nc,Recall+,-,-\n",
        WIDE + "a,1,5,5,1\n\n,,,,\nb,3,1,1,3\n\nSum,0,,,\n",
    ],
)
def test_layouts_give_the_same_survey(tmp_path, text):
    assert read(tmp_path, text) == [Survey("panel", ("Recall", "Recall+"), ANSWERS)]


def test_importance_is_read(tmp_path):
    text = LONG.replace("worst", "worst,importance").replace("a,Recall,1,5", "a,Recall,1,5,2.5")
    assert [answer.importance for answer in read(tmp_path, text)[0].answers] == [2.5, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG.replace("3,1", "10,1"), "line 4, column 3: '10' is not a whole number from 1 to 9"),
        (LONG.replace("3,1", "3,0"), "line 4, column 4: '0' is not"),
        (LONG.replace("3,1", "2.5,1"), "line 4, column 3: '2.5' is not"),
        (LONG.replace("3,1", "3,"), "line 4, column 4: the answer is half filled"),
        (LONG.replace("b,Recall,3,1\n", ""), "line 4, column 1: b has no row for Recall"),
        (LONG + "a,recall,1,1\n", "line 6, column 2: a compares recall a second time"),
        (WIDE + "a,1,5,5,1\n\n\nb,3,1,,\n", "line 6, column 4: the answer is half filled"),
        (WIDE + "a,1,5,5,1\n\nb,0,0,0,0\n", "line 5, column 2: '0' is not"),
        (HEADER + "a,Recall,1,1\n", "2 to 20 criteria, not 1"),
        ("system,precision\nAML,0.9\n", "expected the columns expert, criterion"),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    with pytest.raises(OmkgError, match=message):
        read(tmp_path, text)


def test_filled_copies_of_the_form_are_read_back(tmp_path):
    filled(tmp_path / "1.xlsx", "a", 1, 5, 5, 1)
    filled(tmp_path / "2.xlsx", "b", 1, 3, 3, 1, criteria=("=1+1", "Time"))
    filled(tmp_path / "3.xlsx", None)
    (tmp_path / "~$1.xlsx").write_text("lock")
    with pytest.warns(Notice, match=r"3\.xlsx: Our: needs is not filled in"):
        assert read_surveys([Document.at(tmp_path)]) == [Survey("Our: needs", ("Time", "=1+1"), ANSWERS)]


def test_a_fault_in_the_form_names_the_cell(tmp_path):
    filled(tmp_path / "1.xlsx", "a", 1, 5, 12, 1)
    with pytest.raises(OmkgError, match="sheet 'Survey', cell B12: '12'"):
        read_surveys([Document.at(tmp_path)])


def test_an_expert_cannot_answer_twice_but_nameless_copies_all_count(tmp_path):
    for name in "12":
        filled(tmp_path / f"{name}.xlsx", None, 1, 5, 5, 1)
    assert len(read_surveys([Document.at(tmp_path)])[0].answers) == 2
    for name in "12":
        filled(tmp_path / f"{name}.xlsx", "a", 1, 5, 5, 1)
    with pytest.raises(OmkgError, match=r"2\.xlsx: a has already answered in .*1\.xlsx"):
        read_surveys([Document.at(tmp_path)])


def test_the_form_validates_its_cells_and_holds_no_formula():
    book = openpyxl.load_workbook(io.BytesIO(survey_form(Survey("=A1", ("=B1", "b", "c")), {"b": "=C1"})))
    (rule,) = book["Survey"].data_validations.dataValidation
    assert (rule.type, rule.formula1, rule.formula2, str(rule.sqref)) == ("whole", "1", "9", "B11:C13")
    assert book.sheetnames == ["Survey", "Example"]
    assert "f" not in {cell.data_type for row in book["Survey"] for cell in row}


def test_a_sheet_of_the_papers_workbook_is_picked_by_name(oaei):
    workbook = [Document.at(oaei / "surveys" / "Preferences- Anonymized.xlsx")]
    (survey,) = read_surveys(workbook, "phenotype and disease")
    assert survey.answers[-1] == Answer("row 16", (9, 2, 1), (1, 8, 9))
    with pytest.raises(OmkgError, match="Did you mean Anatomy"):
        read_surveys(workbook, "Anatomie")
