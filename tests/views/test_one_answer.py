"""Every way to a system's score gives the same number, which a plain calculation here gives too."""

import json
import re
import tempfile
import warnings
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from support import pairs, small_track, write

import omkg
from omkg.formats.folders import opened
from omkg.formats.track.tracks import read_track
from omkg.model.track import Document, Submission
from omkg.scoring.batches import score_all
from omkg.service.messages import HttpRequest
from omkg.service.pages import campaigns, comparison
from omkg.service.settings import Settings
from omkg.workflows.campaigns.planning import jobs, plan_evaluation
from omkg.workflows.campaigns.storing import commit

REFERENCES = {"one": "a b c", "two": "d e", "three": "f"}
SCORES = ("precision", "recall", "f1")
# The numbers of right and wrong cells, or why there are none.
OUTCOME = st.tuples(st.integers(0, 3), st.integers(0, 2))
OUTCOME = st.one_of(OUTCOME, OUTCOME, OUTCOME, OUTCOME, st.sampled_from(["missing", "crashed", "unreadable"]))
REPEATS = st.lists(st.fixed_dictionaries(dict.fromkeys(REFERENCES, OUTCOME)), min_size=1, max_size=3)
SYSTEMS = st.fixed_dictionaries(dict.fromkeys(("Ann", "Bee", "Cee"), REPEATS))
PRINTED = st.tuples(st.sampled_from(["", "", ">", "<"]), st.integers(1, 99))
PUBLISHED = st.fixed_dictionaries(dict.fromkeys(("Ann", "Dee"), st.tuples(PRINTED, PRINTED)))


def text_of(case, outcome):
    if outcome == "unreadable":
        return "<rdf:RDF"
    return pairs(" ".join([*REFERENCES[case].split()[: outcome[0]], *(f"x{n}" for n in range(outcome[1]))]))


def store_runs(folder, systems):
    """As `run` would, without starting any matcher."""
    submissions, store = [], omkg.Store.at(folder / "store")
    for system, repeats in systems.items():
        for number, cases in enumerate(repeats, 1):
            for case, outcome in cases.items():
                if outcome in ("missing", "crashed"):
                    submissions.append(Submission(system, case, None, outcome, number))
                else:
                    path = write(folder / f"repeat-{number}" / case / f"{system}.tsv", text_of(case, outcome))
                    submissions.append(Submission(system, case, Document.at(path), "ok", number))
    with opened(small_track(folder, REFERENCES)[0]) as track:
        reader = store.read(or_empty=True)
        evaluation = plan_evaluation(reader, "c-2020", read_track(track), None, ["f2"])
        commit(store, evaluation, score_all(jobs(reader, store.file_store, evaluation, submissions)))
    return store


def by_hand(repeats, cases=REFERENCES):
    """Micro-averages within each repeat, then their mean."""
    each = []
    for outcomes in repeats:
        read = {case: outcomes[case] for case in cases if outcomes[case] != "unreadable"}
        counts = {case: (0, 0) if isinstance(outcome, str) else outcome for case, outcome in read.items()}
        tp = sum(min(right, len(REFERENCES[case].split())) for case, (right, _) in counts.items())
        fp, expected = (
            sum(wrong for _, wrong in counts.values()),
            sum(len(REFERENCES[c].split()) for c in read),
        )
        if read:
            each.append((tp, tp / (tp + fp) if tp else 0, tp / expected, 2 * tp / (tp + fp + expected)))
    return dict(
        zip(("tp", *SCORES), map(fmean, zip(*each, strict=True)) if each else [None] * 4, strict=True)
    )


def values(table, names=("tp", *SCORES), key="system"):
    return {row[key]: pytest.approx({name: row[name] for name in names}) for row in table}


def page_rows(markup):
    rows = html.fromstring(markup).xpath("(//table)[1]/tbody/tr")
    return {
        re.sub("[†‡]", "", row[0].text_content().strip()): [cell.text_content().strip() for cell in row]
        for row in rows
    }


@settings(max_examples=3)
@given(SYSTEMS, PUBLISHED)
def test_every_way_to_a_score_agrees(systems, published):
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        store = store_runs(Path(name), systems)
        expected = {system: by_hand(repeats) for system, repeats in systems.items()}
        whole = {s for s, repeats in systems.items() if not any("unreadable" in r.values() for r in repeats)}
        view = omkg.view("c-2020", store=store)
        assert values(view) == expected
        assert {row["system"] for row in view[: len(whole)]} == whole
        # The default may come from the stored totals; a named aggregate never does.
        assert values(omkg.view("c-2020", aggregate="micro", store=store)) == expected
        check_queries(store, view, expected)
        check_cases(store, systems)
        check_analyses(store, {system: expected[system] for system in whole})
        check_pages(store, Path(name), expected)
        check_unstored(Path(name), store, systems)
        check_published(store, Path(name), published)


def check_queries(store, view, expected):
    board = omkg.query("leaderboard", {"campaign": "c-2020"}, store=store)
    assert values(board) == expected
    for name in ("missing", "failed", "unreadable"):
        assert {r["system"]: r[name] for r in board} == {r["system"]: r.get(name, 0) for r in view}
    for system, scores in expected.items():
        assert omkg.query("tool-over-years", {"tool": system.upper()}, store=store)["f1"] == [
            pytest.approx(scores["f1"])
        ]


def check_cases(store, systems):
    expected = {
        (s, case): by_hand(repeats, [case])["f1"] for s, repeats in systems.items() for case in REFERENCES
    }
    pivot = omkg.view("c-2020", pivot="test", measures="f1", store=store)
    found = {
        (row["system"], case): row.get(case, row.get(f"{case} f1")) for row in pivot for case in REFERENCES
    }
    assert found == pytest.approx(expected)
    if None not in expected.values() and "unreadable" not in json.dumps(systems):
        means = {case: fmean(expected[system, case] for system in systems) for case in REFERENCES}
        by_test = omkg.view("c-2020", by="test", aggregate="mean", store=store)
        assert {row["test"]: row["f1"] for row in by_test} == pytest.approx(means)
        assert {
            row["test"]: row["mean_f1"] for row in omkg.query("hardest-cases", store=store)
        } == pytest.approx(means)


def check_analyses(store, expected):
    if expected:
        scores = omkg.rank("c-2020", weights=dict.fromkeys(SCORES, 1), save=False, store=store).scores
        wanted = {(system, name): own[name] for system, own in expected.items() for name in SCORES}
        assert {(row["system"], row["measure"]): row["value"] for row in scores} == pytest.approx(wanted)
    if len(expected) > 1:
        table = omkg.compare("c-2020", measures=SCORES, save=False, store=store)
        assert {(row[x], row["measure"]): row[f"{x}_value"] for row in table for x in "ab"} == pytest.approx(
            wanted
        )


def check_pages(store, folder, expected):
    reader, request = (
        store.read_public(),
        HttpRequest(
            Settings(), "", "", "/", {"campaign": ["c-2020"], "a": ["Ann"], "b": ["Ann"]}, "text/html"
        ),
    )
    report = omkg.report("c-2020", folder / "report.html", store=store)[0].read_text()
    site = campaigns.campaign(reader, request, reader.base / "campaign" / "c-2020").body.decode()
    itself = page_rows(comparison.compare(reader, request).body.decode())
    for system, own in expected.items():
        for rows in (page_rows(report), page_rows(site), *([itself] if system == "Ann" else [])):
            texts = rows[system]
            assert own["f1"] is None or any(
                agree(texts[start : start + 3], own) for start in range(len(texts))
            )


def agree(texts, scores):
    numbers = [float(found[1]) for text in texts if (found := re.fullmatch(r"([\d.]+)( ± [\d.e-]+)?", text))]
    return numbers == pytest.approx([scores[name] for name in SCORES], abs=0.00051)


def check_unstored(folder, store, systems):
    if (folder / "repeat-1").exists():
        table = omkg.evaluate(folder / "track", folder / "repeat-1", save=False)
        assert values(table) == {system: by_hand(systems[system][:1]) for system in table["system"]}
        assert values(table) == {
            row["system"]: {name: row[name] for name in ("tp", *SCORES)}
            for row in omkg.view("c-2020", where={"run": 1, "system": table["system"]}, store=store)
        }


def check_published(store, folder, published):
    lines = [
        f"{s},{case},{side}0.{n:02}"
        for s, two in published.items()
        for case, (side, n) in zip("xy", two, strict=True)
    ]
    omkg.import_table(write(folder / "t.csv", "\n".join(["system,test,F1", *lines])), "p-2021", store=store)
    view, board = (
        omkg.view("p-2021", store=store),
        omkg.query("leaderboard", {"campaign": "p-2021"}, store=store),
    )
    names = {frozenset(): None, frozenset(">"): "lower", frozenset("<"): "upper", frozenset("<>"): "inexact"}
    bounds = {system: names[frozenset(side for side, _ in two if side)] for system, two in published.items()}
    means = {system: fmean(n / 100 for _, n in two) for system, two in published.items()}
    for table in (view, board):
        assert {row["system"]: row["f1"] for row in table} == pytest.approx(means)
        assert {row["system"]: row.get("f1_bound") for row in table} == bounds
    assert omkg.query("tool-over-years", {"tool": "ann"}, store=store)["f1"][0] == pytest.approx(means["Ann"])
    if exact := {system: value for system, value in means.items() if not bounds[system]}:
        scores = omkg.rank("p-2021", weights={"fmeasure": 1}, save=False, store=store).scores
        assert {row["system"]: row["value"] for row in scores} == pytest.approx(exact)
