import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import pairs, write

import omkg
from omkg.cli import COMMANDS, main


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(omkg_cli, name):
    result = omkg_cli(*name.split(), "--help")
    assert result.exit_code == 0
    assert f"{name} [OPTIONS]" in result.stdout


def test_every_name_of_the_api_exists():
    assert all(getattr(omkg, name) for name in omkg.__all__)


def test_score_prints_results_and_reports_the_unreadable(omkg_cli, tmp_path):
    reference, good = (
        write(tmp_path / "r.tsv", pairs("a b c")),
        write(tmp_path / "good.tsv", pairs("a a b=x")),
    )
    result = omkg_cli(
        "score", write(tmp_path / "empty.rdf", ""), good, "--reference", reference, "--format", "json"
    )
    assert result.exit_code == 1
    assert json.loads(result.stdout) == [
        {
            "alignment": str(good),
            "size": 2,
            "tp": 1,
            "fp": 1,
            "fn": 2,
            "precision": 0.5,
            "recall": 1 / 3,
            "f1": 0.4,
        }
    ]
    assert result.stderr.splitlines() == [
        f"Note: {good}: 1 repeated cell counted once",
        f"Error: {tmp_path}/empty.rdf: the file is empty",
    ]
    omkg_cli("score", good, "-r", reference, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().startswith("alignment,size,tp,")


def test_convert_by_suffix(omkg_cli, tmp_path):
    source = write(tmp_path / "a.tsv", pairs("a b=c"))
    for name in ("b.rdf", "b.sssom.tsv", "b.ttl", "b.tsv.gz"):
        assert omkg_cli("convert", source, tmp_path / name).exit_code == 0
        assert omkg.score(tmp_path / name, reference=source)[0]["f1"] == 1
    assert "curie_map" in (tmp_path / "b.sssom.tsv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score nothing.rdf -r none.rdf", "none.rdf: No such file"),
        ("score nothing.rdf", "needs a reference"),
        ("evaluate nowhere results --no-store", "nowhere: no such folder"),
        ("view c", "there is no store"),
        ("convert nothing.rdf out.doc", "names no format"),
        ("init --base-iri example.org", "a base IRI is an http"),
    ],
)
def test_bad_input_is_a_message(omkg_cli, arguments, message):
    result = omkg_cli(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_export_prints_quads_and_writes_through_a_link(omkg_cli, tmp_path):
    omkg.init(title="Ours")
    assert '"Ours" <http://127.0.0.1:8000/> .' in omkg_cli("export").stdout
    (tmp_path / "link.nq").symlink_to(write(tmp_path / "real.nq", ""))
    omkg.export(tmp_path / "link.nq")
    assert '"Ours"' in (tmp_path / "real.nq").read_text()


def test_score_loads_no_heavy_library(tmp_path):
    file = write(tmp_path / "a.tsv", pairs("a"))
    command = [sys.executable, "-X", "importtime", "-m", "omkg", "score", file, "-r", file]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "omkg.measures.families.compliance" in imported
    assert not imported & {"rdflib", "numpy", "scipy", "matplotlib", "pyoxigraph", "rich", "flask"}


def test_the_reasoners_limits_do_not_make_a_campaign_a_file(demo_store, omkg_cli):
    limited = omkg_cli(
        "explain", "demo", "--system", "Eager", "--conflicts", "--reasoner-timeout", "5", "--format", "csv"
    )
    omkg_cli("measure", "demo", "-m", "coherent")
    stored = omkg_cli("explain", "demo", "--system", "Eager", "--conflicts", "--format", "csv")
    assert (
        sorted(limited.stdout.splitlines()) == sorted(stored.stdout.splitlines()) and "true" in stored.stdout
    )
    assert "Eager" in omkg_cli("query", "conflicts", "-p", "repeat=1").stdout


def test_a_query_from_standard_input_and_a_mistyped_name(demo_store, omkg_cli):
    asked = CliRunner().invoke(main, ["query", "-", "--format", "csv"], input="SELECT (1 + 1 AS ?two) {}")
    assert asked.stdout.split() == ["two", "2"]
    assert "Did you mean demo?" in omkg_cli("query", "leaderboard", "--param", "campaign=demmo").stderr
