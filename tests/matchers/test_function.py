from decimal import Decimal
from functools import partial

import pytest
from matching import ANSWER, A, B
from support import write

import omkg
from omkg.formats.alignment.catalogue import read_alignment
from omkg.matchers.baselines import edit_distance, equal_names
from omkg.matchers.kinds import of_function
from omkg.model.alignment import Alignment
from omkg.model.track import Document


def test_a_closure_runs_in_a_process_of_its_own_with_its_parameters(attempt):
    prefix = "http://made.up/"

    def match(source, target, parameters):
        yield prefix + source.stem, prefix + target.stem, parameters["confidence"]

    outcome, text = attempt(of_function("M", match), parameters='{"confidence": 0.25}')
    assert f'"{prefix}source"' in text and ">0.25<" in text
    assert outcome.peak_memory < 40e6


@pytest.mark.parametrize("spec", ["python:mine.py:match", "python:mine:match"])
def test_a_function_in_a_file(attempt, tmp_path, spec):
    (tmp_path / "mine.py").write_text(f"def match(source, target):\n print('chatter')\n return {ANSWER!r}")
    outcome, text = attempt(spec, parameters='{"unasked": 1}')
    assert (text, outcome.log) == (ANSWER, "chatter\n")


def test_an_exception_is_a_crash_and_none_is_no_output(attempt):
    assert attempt(of_function("M", lambda source, target: 1 / 0))[0].cause.endswith("division by zero")
    assert attempt(of_function("M", lambda source, target: None))[0].status == "no_output"


def test_a_result_is_read_like_any_alignment_in_memory(attempt, tmp_path):
    records = [
        {"target": "t:b", "source": "s:a", "score": 0.5, "answer": "Yes"},
        {"target": "t:d", "source": "s:c", "score": 0.9, "answer": "No"},
    ]
    _, text = attempt(of_function("M", lambda source, target: records))
    cells = omkg.read_alignment(write(tmp_path / "result", text)).cells
    assert cells == {("s:a", "t:b", "="): 0.5, ("s:c", "t:d", "not ="): 0.9}
    outcome, _ = attempt(of_function("M", lambda source, target: [{"a": "x", "b": "y"}]))
    assert outcome.status == "crashed" and "not an alignment" in outcome.cause


def test_a_column_in_doubt_is_a_crash_unless_it_is_ignored(attempt):
    matcher = of_function("M", lambda source, target: [{"source": "s:a", "target": "t:b", "reviewed": "no"}])
    assert attempt(matcher)[0].status == "crashed"
    assert "<relation>=</relation>" in attempt(matcher, columns={"reviewed": "ignore"})[1]


def test_the_baselines_by_hand(case):
    ontologies = case / "source.rdf", case / "target.rdf"
    equal = (A + "Paper", B + "paper", "=", 1)
    assert list(equal_names(*ontologies)) == [equal]
    # reviewer and reviewers differ in one letter of nine.
    assert list(edit_distance(*ontologies)) == [equal, (A + "Reviewer", B + "Reviewers", "=", 0.8889)]
    assert list(edit_distance(*ontologies, parameters={"threshold": 0.9})) == [equal]
    assert len(Alignment.of(equal_names(*ontologies, case / "reference.rdf"))) == 3


def test_equal_names_finds_the_oaeis_trivial_anatomy_alignment(oaei):
    folder = oaei / "tracks/anatomy/mouse-human"
    found = {
        cell[:3]
        for cell in equal_names(folder / "source.rdf", folder / "target.rdf")
        if "#MA_" in cell.source
    }
    published = read_alignment(Document.at(oaei / "baselines/anatomy-trivial.rdf")).cells
    assert found == {cell for cell in published if "#MA_" in cell[0]}


def test_a_function_gets_of_its_run_only_what_it_names_and_has_no_value_for(attempt):
    def match(source, target, repeat, usage, oracle, seed=None, **others):
        usage(tokens=seed, cost=Decimal("0.5"))
        usage(calls=object())
        return [(f"s:{repeat}", f"t:{oracle}{len(others)}")]

    outcome, text = attempt(of_function("M", match), repeat=2, seed=8)
    assert '"s:2"' in text and '"t:None0"' in text
    assert outcome.usage.amounts == {"tokens": 8, "cost": 0.5} and "calls must be" in outcome.log
    assert attempt(of_function("M", partial(match, seed=3)), seed=8)[0].usage.amounts["tokens"] == 3
