"""Mohammadi and Rezaei (2020), Table 2, from the submitted files and the experts' answers."""

import json

import pytest
from support import expected, write


def test_the_anatomy_ranking_follows_from_raw_files(oaei, omkg_cli, tmp_path):
    published = {row["system"]: row for row in expected("paper_table2_anatomy.csv")}
    times = "System,Time (s)\n" + "".join(f"{system},{row['time_s']}\n" for system, row in published.items())
    inputs = oaei / "tracks/anatomy", oaei / "results/anatomy-2018"
    survey = oaei / "surveys/Preferences- Anonymized.xlsx"

    def run(*arguments):
        result = omkg_cli(*arguments, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return {row["system"]: row for row in json.loads(result.stdout)}

    scored = run(
        "evaluate", *inputs, "--campaign", "anatomy", "--profile", "anatomy", "-m", "recall_plus,coherent"
    )
    run("import", "table", write(tmp_path / "times.csv", times), "--campaign", "anatomy")
    ranked = run("rank", "anatomy", "--survey", survey, "--sheet", "Anatomy")

    assert next(iter(ranked)) == "AML"
    assert ranked.keys() == published.keys()
    for system, row in published.items():
        assert scored[system]["coherent"] == int(row["coherent"])
        # SANOM's file differs from its published row.
        if system != "SANOM":
            assert ranked[system]["ecp"] == pytest.approx(float(row["ecp"]), abs=0.015)
