import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matching import ANSWER, A, B, python, shell
from support import write

from omkg.matchers.command import fill, installed
from omkg.matchers.kinds import kind_of, located
from omkg.model.errors import OmkgError
from omkg.model.tool import Matcher
from omkg.model.track import Document


@given(st.text(min_size=1))
def test_a_value_stays_one_word_whatever_it_holds(value):
    assert fill("m --in=${source} $[-x ${source}]", {"source": value}) == ["m", f"--in={value}", "-x", value]


def test_what_is_unset_disappears():
    template = "m ${source} $[--given ${inputAlignment}] ${parameters} ''"
    assert fill(template, {"source": "s", "inputAlignment": ""}) == ["m", "s", ""]


@pytest.mark.parametrize(
    "spec",
    [
        shell("echo; answer"),
        shell('echo working; answer > "$1"', "${output}"),
        shell('answer > out.rdf; echo working; echo "file://$PWD/out.rdf"; echo'),
        shell('answer > out.rdf; printf "file:%s/out.rdf\\r\\n" "$PWD"'),
        shell("answer > out.rdf; echo out.rdf"),
        shell('answer > out.rdf; echo "INFO read file:/absent.rdf and wrote file://$PWD/out.rdf"'),
        shell('answer > out.rdf; echo "$1 is matched: <FILE:out.rdf>, in 3 s"', "${source}"),
        python(
            f"import pathlib; p = pathlib.Path('a b').absolute(); p.write_text({ANSWER!r})\n"
            "print(p.as_uri()); raise SystemExit"
        ),
    ],
    ids=range(8),
)
def test_the_ways_to_deliver_an_alignment(attempt, spec):
    assert attempt(spec)[1].strip() == ANSWER.strip()


def test_a_web_address_in_the_last_line_is_not_fetched(attempt):
    assert attempt(shell("echo see http://127.0.0.1:1/a.rdf"))[0].status == "no_output"


def test_melts_java_placeholders(attempt):
    script = 'test "$2" = "$TMPDIR" && echo "$1 $#" >&2'
    spec = shell(script, "${Xmx}", "${java.io.tmpdir}", "${Xms}") + " $[-D ${made.up}]"
    assert attempt(spec, memory=2**30)[0].log == "-Xmx768m 2\n"


@pytest.mark.parametrize("word", ["${made.up}", "$[-i ${inputAligment}]"])
def test_a_mistyped_placeholder_is_refused(attempt, word):
    with pytest.raises(OmkgError, match="no placeholder is named"):
        attempt(f"true {word}")


def test_inputs_arrive_as_urls_in_melts_order(attempt, case, tmp_path):
    (case / "train.tsv").write_text(f"{A}Author\t{B}Writer\n")
    code = "import sys, json, urllib.request as u\n"
    code += "json.dump([u.urlopen(url).read().decode() for url in sys.argv[1:]], sys.stderr)"
    spec = python(code) + " ${source} ${target} $[${inputAlignment}] $[${parameters}]"
    outcome, _ = attempt(spec, input=Document.at(case / "train.tsv"), parameters='{"k": 1}')
    source, target, given, parameters = json.loads(outcome.log)
    assert (source, target) == ((case / "source.rdf").read_text(), (case / "target.rdf").read_text())
    assert given.startswith("<?xml") and f"{B}Writer" in given
    assert parameters == '{"k": 1}'


def test_nothing_leads_a_matcher_to_the_reference(attempt, case, monkeypatch):
    monkeypatch.chdir(case)
    monkeypatch.setenv("PWD", str(case))
    monkeypatch.setenv("OMKG_STORE", str(case))
    before = (case / "source.rdf").read_text()
    outcome, _ = attempt(shell('env; find .. ; realpath "$1"; echo spoilt > "$1"', "${sourcePath}"))
    assert "source.rdf" in outcome.log
    assert str(case) not in outcome.log and "reference.rdf" not in outcome.log
    assert (case / "source.rdf").read_text() == before


def test_a_script_is_found_from_the_users_folder(attempt, tmp_path):
    script = tmp_path / 'my "own" matcher\'s.sh'
    script.write_text('cat "$(dirname "$0")/answer"')
    (tmp_path / "answer").write_text(ANSWER)
    assert attempt('''sh "my \\"own\\" matcher's.sh"''')[1] == ANSWER
    assert attempt("cat ${here}/answer")[1] == ANSWER


def test_a_worker_uses_the_copy_it_was_sent_unless_it_has_that_file_or_program(tmp_path):
    own, sent = tmp_path / "own", write(tmp_path / "sent", "#!new")
    travelled = Document(sent, str(own))
    assert installed(travelled) == sent
    for text, expected in (("#!old", sent), ("#!new", own), ("compiled", own)):
        write(own, text).chmod(0o755)
        assert installed(travelled) == expected


def test_a_package_is_unpacked_and_installed(attempt, tmp_path):
    (tmp_path / "tool").mkdir()
    (tmp_path / "tool/data").write_text(ANSWER)
    (tmp_path / "tool/match").write_text("#!/bin/sh\ncp installed result.rdf")
    (tmp_path / "tool/match").chmod(0o755)
    matcher = Matcher("M", "./match", Document.at(tmp_path / "tool"), "mv data installed", "result.rdf")
    assert attempt(matcher)[1] == ANSWER
    assert (tmp_path / "tool/data").exists()


def test_a_failed_installation_is_an_error_and_no_result(attempt):
    with pytest.raises(OmkgError, match="matcher M: its installation failed: it exited with code 1"):
        attempt(Matcher("M", "true", install="false"))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("m 'open", "no closing quotation"),
        ("m ${source} > ${output}", "no shell"),
        (" ", "empty"),
        ("omkg-no-such-program x", "was not found"),
        ("baseline:equal", "equal-names"),
        ("python:module", "expected python:MODULE:FUNCTION"),
        ("python:absent.py:f", "absent.py was not found"),
        ("seals:absent.zip", "absent.zip was not found"),
        ("http://127.0.0.1:port/", "URL cannot be used"),
    ],
)
def test_a_bad_spec_is_refused_before_anything_runs(tmp_path, spec, message):
    with pytest.raises(OmkgError, match=message):
        matcher = located(Matcher("M", spec), tmp_path)
        kind_of(matcher).check(matcher)
