"""The alignments of 2024 to 2026, against their organisers' and authors' figures."""

import csv
import json
import re

import pytest
from support import write

import omkg


@pytest.fixture(scope="module")
def recent(oaei):
    return oaei / "recent"


@pytest.mark.parametrize(
    ("name", "references"),
    [("Rplus", "_for_use/{source}-{target}.silver"), ("Rapprox", "_unrepaired/{test}.silver.unrepaired")],
)
def test_disos_submissions_have_the_organisers_counts(recent, tmp_path, name, references):
    with (recent / "diso/published/global_detail.tsv").open() as table:
        published = {(row["matcher"], row["pair"]): row for row in csv.DictReader(table, delimiter="\t")}
    lines = ['profile = "diso"', f'folder = "{recent}/diso"', f'reference = "references/{references}.rdf"']
    if "{source}" in references:
        lines += [f'{side} = "_DISO_OM_ontologies.zip/{{{side}}}.owl"' for side in ("source", "target")]
    manifest = write(tmp_path / "diso.toml", "\n".join(lines))
    rows = omkg.evaluate(manifest, recent / "diso/results", by="system,test", save=False)
    found = {(r["system"], r["test"]): (r["tp"], r["tp"] + r["fp"]) for r in rows if r["status"] == "ok"}
    assert len(found) == 37
    assert found == {
        key: (int(published[key][f"{name}_TP"]), int(published[key][f"{name}_judge"])) for key in found
    }


@pytest.fixture(scope="module")
def humanities(recent, tmp_path_factory):
    store = tmp_path_factory.mktemp("dh") / "store"
    with pytest.warns(omkg.Notice) as notices:
        omkg.evaluate(
            recent / "dh/track", recent / "dh/2025", "dh-2025", profile="digital-humanities", store=store
        )
    assert any(re.match("55 files paired .* with arch1_defc-pactols", str(each.message)) for each in notices)
    return store


def test_digital_humanities_has_melts_counts(recent, humanities):
    with next((recent / "dh/2025").rglob("testCasePerformanceCube.csv")).open() as table:
        stated = {
            (re.sub(r"-(melt|\d).*", "", row["Matcher"]), row["Test Case"]): tuple(
                int(row[f"# of {count}"]) for count in ("TP", "FP", "FN")
            )
            for row in csv.DictReader(table)
            if row["Type"] == "ALL"
        }
    rows = omkg.view("dh-2025", by="system,test", where="status=ok", store=humanities)
    found = {(r["system"], r["test"].partition("_")[2]): (r["tp"], r["fp"], r["fn"]) for r in rows}
    assert len(found) == 55
    # MELT cannot read this file's bare ampersand.
    assert {key: counts[0] for key, counts in found.items() if counts != stated[key]} == {
        ("logmap-bio", "tadirah-unesco"): 7
    }


def test_digital_humanities_has_the_organisers_macro_averages(recent, humanities):
    lines = (recent / "dh/2025/results.md").read_text().splitlines()
    names, means = (
        [text.strip("* ") for text in next(line for line in lines if start in line).split("|")[2:-1]]
        for start in ("|Agent-OM ", "| Average over all")
    )
    stated = {
        name: [float(mean) for own, mean in zip(names, means, strict=True) if own == name] for name in names
    }

    def averages(system, **details):
        (row,) = omkg.view("dh-2025", where=[f"system={system}", *details.get("where", ())], store=humanities)
        # The organisers took the means of figures that they had rounded to two places.
        return pytest.approx([row[name] for name in ("precision", "recall", "f1")], abs=0.0075)

    assert (averages("logmap"), averages("logmap-kg")) == (stated["LogMap"], stated["LogMap KG"])
    # The organisers count only TIM's cells between concepts.
    assert averages("tim", where=["kind=instance"]) == stated["TIM"]
    totals = omkg.query("leaderboard", {"campaign": "dh-2025"}, store=humanities)
    assert (totals[0]["system"], round(totals[0]["f1"], 2), totals[0]["tp"]) == ("logmap-kg", 0.61, 90)


def test_melts_package_names_become_tools_and_versions(humanities):
    rows = omkg.view("dh-2025", by="system,version", store=humanities)
    versions = {row["system"]: row["version"] for row in rows}
    assert (versions["logmap-kg"], versions["lsmatch-multilingual"], versions["tim"]) == (
        "2021",
        "2.0",
        "1.0",
    )
    # LogMap's four variants, LSMatch's two and TIM.
    with pytest.raises(omkg.OmkgError, match="but there are 3"):
        omkg.consensus("dh-2025", votes=4, store=humanities)


@pytest.mark.parametrize("pattern", ["conference/{test}/component/predict.xml", None])
def test_agent_om_on_conference(oaei, recent, pattern):
    (row,) = omkg.evaluate(oaei / "tracks/conference", recent / "agent-om", pattern=pattern, save=False)
    assert (row["system"], row["tp"], row["size"]) == ("agent-om", 183, 275)


def test_the_error_on_an_unknown_layout_has_a_pattern_that_works(oaei, recent):
    given = oaei / "tracks/anatomy", recent / "logmap-llm"
    with pytest.raises(omkg.FormatError, match="would work") as refusal:
        omkg.evaluate(*given, save=False)
    pattern = re.search('pattern="(.*)"', str(refusal.value))[1]
    assert pattern == "{system}/determinism/{repeat}/{test}_{system}_{variant}_results.csv"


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
    (row,) = omkg.score(file, reference=file, measures="mrr,hits_at_1,rejection_rate")
    found = [round(row[name], 3) for name in ("precision", "recall", "hits_at_1", "mrr", "rejection_rate")]
    assert found == [0.643, 0.72, 0.86, 0.927, 0.86]


def test_a_pool_of_candidates_is_no_alignment(recent):
    with pytest.raises(omkg.FormatError, match="not an alignment"):
        omkg.read_alignment(recent / "diso/ranking/stix-d3fend/pools.jsonl")


def test_notices_on_many_files_take_a_few_lines(recent, omkg_cli):
    files = sorted((recent / "diso/results").iterdir())
    ran = omkg_cli("score", *files, "-r", recent / "diso/references/_for_use/brick-smartenv.silver.rdf")
    assert 0 < ran.stderr.count("\n") <= 6 and "more files" in ran.stderr
