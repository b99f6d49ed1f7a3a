"""The built-in tables from 2022 on, against the organisers' own files."""

import csv
import json
import re
from collections import defaultdict

import pytest
from support import ROOT

import omkg
from omkg.formats.tabular.spellings import key
from omkg.graph.change import Change
from omkg.graph.tools.systems import tool_names
from omkg.workflows.campaigns import literature

RECENT = [entry for entry in literature.entries() if entry["campaign"] > "oaei-2022"]
HEADINGS = {"Precision": "precision", "Recall": "recall", "F-score": "f1", "MRR": "mrr"}
HEADINGS |= {f"Hits@{k}": f"hits_at_{k}" for k in (1, 5, 10)}
SCORES = ("precision", "recall", "f1")


def ours(campaign):
    rows = csv.DictReader((ROOT / "ontology/published" / f"{campaign}.csv").read_text().splitlines())
    return {
        (row["system"], key(row["test"]), name): float(text)
        for row in rows
        for name, text in list(row.items())[2:]
        if text
    }


def bio_ml(oaei, year):
    """The year's figures, by task and setting."""
    found = defaultdict(dict)
    for pair in json.loads((oaei / f"recent/bio-ml/published/{year}.json").read_text())["pairs"]:
        for kind, task in (("equiv", "equivalence"), ("subs", "subsumption")):
            for setting, system, measure, value in figures_of(pair["tables"].get(kind) or {"rows": []}):
                found[f"{task}-{setting}"][system, key(pair["pair"]), measure] = value
    return found


def figures_of(table):
    for row in table["rows"]:
        if table["groupRow"]:
            spans = (cell.values() for cell in table["groupRow"])
            settings = [title.partition(" ")[0].lower() for title, span in spans for _ in range(span)]
        else:
            settings = ["semi-supervised" if "✔" in row else "unsupervised"] * len(row)
        for setting, heading, text in zip(settings, table["colRow"], row, strict=True):
            if heading in HEADINGS and text:
                yield setting, row[0].rstrip("∗†‡"), HEADINGS[heading], float(text)


@pytest.mark.parametrize("year", range(2022, 2026))
def test_bio_ml(oaei, year):
    theirs = bio_ml(oaei, year)
    if year == 2024:
        for name in ("subsumption-unsupervised", "subsumption-semi-supervised"):
            assert theirs.pop(name) == bio_ml(oaei, 2023)[name]
    listed = [entry for entry in RECENT if entry["campaign"].startswith(f"oaei-{year}-bio-ml")]
    assert {entry["track"].removeprefix("bio-ml-"): ours(entry["campaign"]) for entry in listed} == theirs


@pytest.mark.parametrize(("reference", "prefix"), [("repaired", "Rplus"), ("unrepaired", "Rapprox")])
def test_diso(oaei, reference, prefix):
    lines = (oaei / "recent/diso/published/global_detail.tsv").read_text().splitlines()
    assert ours(f"oaei-2026-diso-{reference}") == {
        (row["matcher"], key(row["pair"]), measure): float(row[f"{prefix}_{column}"])
        for row in csv.DictReader(lines, delimiter="\t")
        for measure, column in zip(SCORES, ("P", "R", "F1"), strict=True)
    }


def test_digital_humanities_and_its_macro_averages(oaei, monkeypatch):
    name, page = "oaei-2025-digital-humanities", (oaei / "recent/dh/2025/results.md").read_text()
    lines = [
        re.findall(r"[^|* ](?:[^|*]*[^|* ])?", line) for line in page.splitlines() if line.count("|") == 20
    ]
    columns = [(system, SCORES[at // 6]) for at, system in enumerate(lines[2])]
    *cases, averages = (
        (test, dict(zip(columns, map(float, rest), strict=True))) for test, *rest in lines[3:]
    )
    assert ours(name) == {(s, key(test), m): value for test, row in cases for (s, m), value in row.items()}

    monkeypatch.setattr(
        literature, "entries", lambda: [entry for entry in RECENT if entry["campaign"] == name]
    )
    literature.load_literature()
    totals = {(row["system"], m): row[m] for row in omkg.view(name) for m in SCORES}
    # Both the figures and their published means are rounded to two places.
    assert totals == pytest.approx(averages[1], abs=0.01)
    (row,) = omkg.query("tool-over-years", {"tool": "LogMapBio"})
    assert (row["track"], row["year"], row["f1"]) == (
        "digital-humanities",
        2025,
        pytest.approx(0.445, abs=0.005),
    )


def test_the_spellings_of_a_system_name_one_tool():
    aliases, tools = tool_names(Change().reader), defaultdict(set)
    for system in {figure[0] for entry in RECENT for figure in ours(entry["campaign"])}:
        tools[key(system).replace("lite", "lt")].add(aliases.get(system.casefold(), system).casefold())
    assert [names for names in tools.values() if len(names) > 1] == []
    assert len(set().union(*tools.values())) == len(tools)


def test_every_table_is_listed():
    listed = {entry["campaign"] for entry in literature.entries()}
    assert {path.stem for path in (ROOT / "ontology/published").iterdir()} == {"index", *listed}
