"""The Python API as a notebook meets it."""

import doctest
import inspect
import re
import shutil
import typing
from collections import Counter
from pathlib import Path

import pytest
from support import ROOT

import omkg
from omkg.workflows.campaigns import literature

FUNCTIONS = [name for name in omkg.__all__ if inspect.isfunction(getattr(omkg, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_real_parameters_and_hints_that_resolve(name):
    function = getattr(omkg, name)
    parameters = inspect.signature(function).parameters
    assert [each for each in parameters.values() if each.kind == each.VAR_KEYWORD] == []
    assert typing.get_type_hints(function).keys() == {*parameters, "return"}


@pytest.mark.parametrize("name", [*FUNCTIONS, "Table"])
def test_the_example_in_a_docstring_runs(name, filled_demo, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(filled_demo, tmp_path / "notebook"))
    monkeypatch.delenv("OMKG_STORE")
    # The README's example loads these.
    monkeypatch.setattr(literature, "entries", list)
    text = inspect.getdoc(getattr(omkg, name))
    example = doctest.DocTestParser().get_doctest(text, {"omkg": omkg, "Path": Path}, name, None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed


def test_a_table_gives_columns_and_shows_itself_briefly():
    table = omkg.Table.of({"system": f"<b>{number}", "f1": number / 1000} for number in range(1000))
    assert table["f1"][:2] == [0, 0.001]
    assert repr(table).startswith("Table of 1,000 rows and 2 columns") and len(repr(table)) < 300
    assert "&lt;b&gt;1" in table._repr_html_() and table._repr_html_().count("<tr>") == 52
    with pytest.raises(KeyError, match="Did you mean system"):
        table["sytem"]


def test_a_message_names_the_keyword_or_the_flag(demo_store, omkg_cli):
    with pytest.raises(omkg.OmkgError, match="`cascade=True` allows"):
        omkg.remove("Eager")
    assert "; --cascade allows" in omkg_cli("remove", "Eager").stderr
    assert "--criterion nerve=MEASURE" in omkg_cli("rank", "demo", "--weights", "nerve=1").stderr


def test_no_message_below_the_command_line_names_a_flag():
    sources = [path for path in (ROOT / "omkg").rglob("*.py") if path.parent.name not in ("cli", "matchers")]
    outside_commands = (re.sub(r"`omkg [^`]*`", "", path.read_text()) for path in sources)
    assert [flag for text in outside_commands for flag in re.findall(r"[ (]--[a-z][\w-]+", text)] == []


def test_no_type_name_is_defined_twice():
    definition = re.compile(r"^(?:class (\w+)|([A-Z][a-z]\w*) = )", re.MULTILINE)
    names = Counter(
        "".join(found)
        for path in (ROOT / "omkg").rglob("*.py")
        for found in definition.findall(path.read_text())
    )
    assert [name for name, count in names.items() if count > 1] == []
