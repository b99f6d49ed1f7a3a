import hashlib
import json
import subprocess
import sys

import pytest
from matching import ANSWER, A, B, alignment, eventually, is_alive, lines, shell, web_matcher
from support import write

import omkg

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")


@pytest.fixture
def counted(tmp_path):
    """A matcher that leaves a line for each of its runs, and those lines."""
    return shell(f"echo >> {tmp_path}/runs; answer"), lambda: len(lines(tmp_path / "runs"))


def by_system(table):
    return {row["system"]: row for row in table}


def test_every_status_is_stored_and_no_failure_passes_for_a_result(track, omkg_cli):
    with web_matcher() as (port, _):
        matchers = {
            "ok": shell("answer"),
            "timeout": "sleep 600",
            "out_of_memory": shell("tail /dev/zero"),
            "crashed": "false",
            "no_output": "true",
            "unreadable": "echo '<?xml version=\"1.0\"?><Alignment>'",
            "web": f"http://127.0.0.1:{port}",
        }
        options = [f"--matcher={name}={spec}" for name, spec in matchers.items()]
        options += ["--timeout=1.5", "--memory=30MB", "--tests=one", "--by=system,test", "--format=json"]
        result = omkg_cli("run", track, "--campaign", "c", *options)
    rows = by_system(json.loads(result.stdout))
    assert result.exit_code == 0
    assert {name: row["status"] for name, row in rows.items()} == {n: n for n in matchers} | {"web": "ok"}
    assert [rows["ok"][key] for key in ("tp", "fp", "fn", "f1")] == [1, 1, 2, 0.4]
    assert (rows["timeout"]["fn"], rows["timeout"]["runtime_bound"]) == (3, "lower")
    assert rows["unreadable"]["f1"] is rows["web"]["peak_memory"] is rows["ok"]["runtime_bound"] is None
    assert "crashed on one: crashed, it exited with code 1" in result.stderr
    causes = by_system(omkg.query("executions", {"campaign": "c"}))
    assert "truncated" in causes["unreadable"]["cause"] and causes["ok"]["time_limit"] == 1.5


def test_repeats_are_stored_apart_and_give_a_spread(track, tmp_path):
    # The first run finds one right and one wrong cell (F1 0.4), the second nothing, the third the same again.
    empty = write(tmp_path / "empty", alignment())
    spec = shell(f"if rm {tmp_path}/flag; then cat {empty}; else touch {tmp_path}/flag; answer; fi")
    [row] = omkg.run(track, "c", {"M": spec}, tests="one", repeat=3)
    assert omkg.view("c", by="run").column("f1") == [0.4, 0, 0.4]
    assert (row["f1"], row["f1_sd"]) == pytest.approx((0.8 / 3, 0.4 / 3**0.5))
    assert row["runtime_sd"] > 0


def test_only_what_is_lacking_or_has_changed_is_run_again(track, tmp_path, counted):
    spec, runs = counted
    script = write(tmp_path / "m.sh", spec)

    def more_runs(**options):
        before = runs()
        table = omkg.run(track, "c", {"M": f"sh {script}"}, tests="one", **options)
        assert table.column("tp") == [1]
        return runs() - before

    assert [more_runs(), more_runs(timeout=50), more_runs(repeat=2), more_runs(again="failed")] == [
        1,
        0,
        1,
        0,
    ]
    assert [more_runs(again="all"), more_runs(parameters={"k": 1})] == [1, 1]
    assert omkg.view("c", by="run").column("run") == [1]
    script.write_text(spec + "\n")
    assert more_runs(parameters={"k": 1}) == 1


def test_a_higher_limit_gives_a_late_matcher_another_chance(track):
    matchers = {"M": shell("sleep 0.1; answer")}
    assert omkg.run(track, "c", matchers, tests="one", timeout=0.05).column("tp") == [0]
    assert omkg.run(track, "c", matchers, tests="one").column("tp") == [1]


def test_a_killed_campaign_keeps_its_runs_and_resumes(track, tmp_path, counted, monkeypatch):
    spec, runs = counted
    hang = f"test $(wc -l < {tmp_path}/runs) = 2 && echo $$ > {tmp_path}/pid && exec sleep 600"
    matcher = "M=" + shell(f'{spec} > "$1"; {hang}; true', "${output}")
    command = [sys.executable, "-m", "omkg", "run", track, "--campaign", "c", "--matcher", matcher]
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen(command) as process:
        eventually(lambda: lines(tmp_path / "pid"))
        process.kill()
    eventually(lambda: not is_alive(*lines(tmp_path / "pid")))
    assert omkg.run(track, "c", [matcher], by="system,test").column("tp") == [1, 1]
    assert runs() == 3
    assert not (tmp_path / "store/journal").exists()


def test_submitted_results_are_not_replaced_unasked(track, tmp_path):
    omkg.evaluate(track, write(tmp_path / "results/M-one.rdf", ANSWER).parent, "c")
    with pytest.raises(omkg.OmkgError, match="that omkg did not run"):
        omkg.run(track, "c", {"M": "true"})


def test_paths_commands_hosts_and_logs_are_never_public(track, tmp_path):
    write(tmp_path / "c.toml", f"tracks = {json.dumps(str(track))}\n")
    spec = shell("answer; echo logged-$((40+2)) >&2", "secret-word")
    omkg.run(tmp_path / "c.toml", matchers={"M": spec}, parameters={"key": "secret-key"})
    row = omkg.query("logs")[0]
    assert (row["log"], row["parameters"]) == ("logged-42\n", '{"key": "secret-key"}')
    public = omkg.Store.at().read_public()
    text = "".join(map(str, public.database))
    assert not any(word in text for word in ("secret-", "logged-42", str(tmp_path), "omkg-run-"))
    assert not public.ask("ASK { ?e omkg:machineName ?host }")
    assert public.ask("ASK { ?run omkg:execution/omkg:machineCores ?cores }")


def test_the_gain_from_an_input_alignment(track):
    write(track / "one/input.rdf", alignment(("Author", "Writer")))
    extra = write(track.parent / "extra", alignment(("Paper", "paper"), ("Reviewer", "Reviewers")))
    plain = write(track.parent / "plain", alignment(("Paper", "paper")))
    spec = shell(f'if test -n "$1"; then cat {extra}; else cat {plain}; fi', "${inputAlignment}")
    # With the input added to both results, recall rises from 2/3 to 3/3.
    [row] = omkg.run(track, "c", {"M": spec}, tests="one", measures="recall_gain")
    assert row["recall_gain"] == pytest.approx(1 / 3)
    assert omkg.view("c-unaided").column("tp") == [1]


def test_imports_go_with_an_ontology_but_never_the_reference(track):
    imports = "[] <http://www.w3.org/2002/07/owl#imports> <http://a.example/part>, <a:/reference> ."
    (track / "one/source.rdf").rename(track / "one/part.rdf")
    write(track / "one/source.ttl", imports)
    omkg.run(track, "c", {"M": shell("answer; find .. -type f >&2")}, tests="one")
    log = omkg.query("logs")[0]["log"]
    assert "source/part.rdf" in log and "reference" not in log


def test_runs_take_turns_unless_asked_to_share(track, tmp_path):
    alone = shell(f"mkdir {tmp_path}/lock && sleep 0.1 && rmdir {tmp_path}/lock && answer")
    assert omkg.run(track, "alone", {"M": alone}).column("tp") == [2]
    meet = shell(
        f"echo >> {tmp_path}/met; until test $(wc -l < {tmp_path}/met) = 2; do sleep 0.02; done; answer"
    )
    assert omkg.run(track, "together", {"M": meet}, parallel=2, timeout=30).column("tp") == [2]


def test_a_function_beside_a_baseline(track):
    def guess(source, target):
        return [(A + "Author", B + "Writer"), (A + "Paper", B + "paper")]

    table = omkg.run(track, "c", {"guess": guess, "equal": "equal-names"}, tests="one")
    assert [(row["system"], row["tp"]) for row in table] == [("guess", 2), ("equal", 1)]


def test_a_campaign_file_is_stored_with_its_parts_and_versions(track, tmp_path, counted):
    spec, runs = counted
    base = write(
        tmp_path / "common/base.toml", f"[matchers]\nM = {json.dumps(spec)}\n[limits]\ntimeout = '1min'\n"
    )
    text = f"include = 'common/base.toml'\ntracks = {json.dumps(track.name)}\nmeasures = ['f2']\n"
    main = write(tmp_path / "trial.toml", text)
    assert omkg.run(main)[0]["f2"] == pytest.approx(5 / 14)
    base.write_text(base.read_text() + "memory = '1GB'\n")
    omkg.run(main)
    first, second = sorted(omkg.query("workflows", {"name": "trial"}), key=lambda row: bool(row["previous"]))
    assert (second["previous"], second["includes"], second["campaign"]) == (
        first["workflow"],
        "base",
        "trial",
    )
    assert first["sha256"] == second["sha256"] == hashlib.sha256(text.encode()).hexdigest()
    assert runs() == 2


def test_generated_series_in_a_campaign_file(track, tmp_path, omkg_cli):
    # Knows the answer, but fails on any syntax other than RDF/XML.
    write(tmp_path / "xml.sh", f"case $1 in *.rdf) cat {tmp_path}/answer ;; *) exit 1 ;; esac")
    omkg.generate(track / "one/source.rdf", output=tmp_path / "same", series="interoperability")
    (tmp_path / "same/owl-rdfxml/reference.rdf").rename(tmp_path / "answer")
    text = f"""blind = true
[generate.syntaxes]
series = "interoperability"
ontology = {json.dumps(str(track / "one/source.rdf"))}
[generate.sizes]
series = "scalability"
sizes = [10, 20, 40]
seed = 987654
[matchers]
xml = "sh xml.sh ${{source}}"
"""
    result = omkg_cli("run", write(tmp_path / "c.toml", text), "--format=json")
    rows = {row["campaign"]: row for row in json.loads(result.stdout)}
    assert rows["c-syntaxes"]["interoperability"] == pytest.approx(2 / 10)
    groups = omkg.view("c-syntaxes", by="group", measures="interoperability")
    assert groups.column("interoperability") == pytest.approx([1 / 6, 1 / 4])
    assert omkg.view("c-sizes", by="test_size,group").column("test_size") == [20, 40, 80]
    assert "xml: runtime ≈" in result.stderr and omkg.scaling("c-sizes").column("points") == [3, 3]
    seeds = (
        "ASK { ?test prov:wasGeneratedBy/omkg:generatorConfiguration ?text FILTER CONTAINS(?text, '987654') }"
    )
    assert omkg.Store.at().read().ask(seeds) and not omkg.Store.at().read_public().ask(seeds)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no matcher to run"),
        (["--matcher=equal-name"], "no baseline"),
        (
            ["--matcher=M=omkg-no-such-program ${source}"],
            "matcher M: the program omkg-no-such-program was not",
        ),
        (["--matcher=sh m.sh ${source}"], "give the matcher a name"),
        (["--matcher=M=true", "--matcher=M=false"], "two matchers are named M"),
        (["--matcher=M=true", "--timeout=soon"], "expected a duration"),
        (["--matcher=M=true", "--timeout=0"], "above 0"),
        (["--matcher=M=true", "--memory=500"], "Give a unit"),
        (["--matcher=M=true", "--repeat=0"], "between 1 and"),
        (["--matcher=M=true", "--seed=-1"], "the seed must be"),
        (["--matcher=M=true", "--oracle=10"], "from 0 to 1"),
        (["--matcher=M=true", "--oracle=nan"], "from 0 to 1"),
        (["--matcher=M=docker:made-up", "--oracle=0", "--parallel=2"], "must be 1"),
        (["--matcher=M=true ${k}", "--grid=kk=1"], "no placeholder"),
        (["--matcher=M=true", "--tests=three"], "no test case"),
        (["--matcher=M=true", "--measures=f1_gain"], "input"),
    ],
)
def test_bad_input_is_refused_before_anything_runs_or_is_stored(track, omkg_cli, options, message):
    result = omkg_cli("run", track, "--campaign=c", *options)
    assert result.exit_code == 1 and message in result.stderr
    assert not omkg.Store.at().exists()


def test_the_user_names_a_column_of_a_functions_result(track):
    def match(source, target):
        return [{"source": A + "Paper", "target": B + "paper", "reviewed": "no"}]

    named = omkg.run(track, "named", {"M": match}, tests="one", columns={"reviewed": "decision"})
    assert (named["tp"], named["fp"], named["size"]) == ([0], [0], [0]) and "failed" not in named.columns


def test_a_profile_whose_rules_lack_their_files_needs_the_users_word(track):
    with pytest.raises(omkg.OmkgError, match="needs the training cells"):
        omkg.run(track, "first", ["equal-names"], profile="bio-ml")
    assert omkg.run(track, "first", {"M": shell("answer")}, profile="bio-ml", skip_unmet_rules=True)[
        "tp"
    ] == [2]
