"""The alignments of 2024 to 2026, against their organisers' and authors' figures."""

import csv
import json
import re

import pytest

import omkg


@pytest.fixture(scope="module")
def recent(oaei):
    return oaei / "recent"


def test_disos_submissions_have_the_organisers_true_positives(recent):
    with (recent / "diso/published/global_detail.tsv").open() as table:
        published = {(row["matcher"], row["pair"]): row for row in csv.DictReader(table, delimiter="\t")}
    files = sorted((recent / "diso/results").iterdir())
    assert len(files) == 37
    for file in files:
        system, pair = re.fullmatch(r"(.*)-(\w+-\w+)_\d+", file.stem).groups()
        for name, reference in (
            ("Rplus", f"_for_use/{pair}.silver"),
            ("Rapprox", f"_unrepaired/{pair}.silver.unrepaired"),
        ):
            (row,) = omkg.score(
                file,
                reference=recent / f"diso/references/{reference}.rdf",
                profile=omkg.Profile(keep_relation=("=",)),
            )
            assert row["tp"] == int(published[system, pair][f"{name}_TP"]), file.name


def test_digital_humanities_has_melts_true_positives(recent):
    cases = {case.name.partition("_")[2]: case for case in (recent / "dh/track").iterdir()}
    files = sorted((recent / "dh/2025").rglob("systemAlignment.rdf"))
    differing = {}
    for file in files:
        case = cases[file.parent.parent.name]
        with file.with_name("performance.csv").open() as table:
            stated = int(next(csv.DictReader(table))["# of TP"])
        (found,) = omkg.score(file, reference=case / "reference.rdf", profile="melt")["tp"]
        if found != stated:
            differing[file.parent.name[:10], case.name] = found
    # MELT cannot read this file's bare ampersand.
    assert (len(files), differing) == (55, {("logmap-bio", "dhcs2_tadirah-unesco"): 7})


def test_digital_humanities_vocabularies_hold_their_references(recent):
    for case in (recent / "dh/track").iterdir():
        sides = {side: case / f"{side}.rdf" for side in ("source", "target", "reference")}
        rows = {row["kind"]: row["tp"] for row in omkg.score(sides["reference"], **sides, by_kind=True)}
        assert rows["instance"] == rows["all"] > 0


def test_agent_om_on_conference(oaei, recent):
    references = {path.stem.lower(): path for path in (oaei / "tracks/conference/references").iterdir()}
    rows = [
        omkg.score(case / "component/predict.xml", reference=references[case.name])[0]
        for case in (recent / "agent-om/conference").iterdir()
    ]
    assert [sum(row[name] for row in rows) for name in ("tp", "size")] == [183, 275]


def test_bio_ml_needs_its_files_or_the_users_word(oaei, recent, omkg_cli):
    file, folder = (
        recent / "agent-om/bio-ml/omim-ordo/component/predict.xml",
        oaei / "tracks/bio-ml/omim-ordo",
    )
    command = ["score", file, "-r", folder / "refs_equiv/full.tsv", "--format", "json", "--profile"]
    refused = omkg_cli(*command, "bio-ml")
    assert refused.exit_code == 1
    assert re.search("needs both ontologies.*training cells.*--skip-unmet-rules", refused.stderr)
    ran = omkg_cli(*command, "bio-ml-unsupervised", "--skip-unmet-rules")
    assert "scored without" in ran.stderr
    # The organisers, who had the ontologies, give recall 0.253 and precision 0.718.
    (row,) = json.loads(ran.stdout)
    assert (round(row["recall"], 3), row["precision"] < 0.718) == (0.253, True)


def test_bio_llm(recent):
    file = recent / "bio-ml/biollm_result.tsv"
    (row,) = omkg.score(file, reference=file, measures="mrr,hits_at_1")
    found = [round(row[name], 3) for name in ("precision", "recall", "hits_at_1", "mrr")]
    assert found == [0.643, 0.72, 0.86, 0.927]


def test_a_pool_of_candidates_is_no_alignment(recent):
    with pytest.raises(omkg.FormatError, match="not an alignment"):
        omkg.read_alignment(recent / "diso/ranking/stix-d3fend/pools.jsonl")


def test_notices_on_many_files_take_a_few_lines(recent, omkg_cli):
    files = sorted((recent / "diso/results").iterdir())
    ran = omkg_cli("score", *files, "-r", recent / "diso/references/_for_use/brick-smartenv.silver.rdf")
    assert 0 < ran.stderr.count("\n") <= 6 and "more files" in ran.stderr
