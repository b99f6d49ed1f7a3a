"""Stores, backups and dumps in format 1 open whole. The archives hold made-up data; never regenerate them.

format-1-full.tar.xz has blind, private, ranked, compared, repeated and harvested data as commit 5b59d8f wrote it,
and in answers.json what that commit said of it.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from support import ROOT, as_reader, pairs, small_track, write

import omkg
from omkg import Store
from omkg.model.errors import AccessError

PAIRS = """SELECT ?a ?b ?p { ?f omkg:systemA/rdfs:label ?a ; omkg:systemB/rdfs:label ?b ; omkg:pValue ?p }
ORDER BY ?a ?b ?p"""
TP = """SELECT (SUM(?n) AS ?sum) {
    ?o omkg:campaign/rdfs:label $c ; omkg:system/rdfs:label $s ; omkg:entityKind omkg:AllEntities ; $p ?n }"""


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "store" / "format-1-full.tar.xz", tmp_path, filter="data")
    return tmp_path


def assert_whole(old, store):
    answers = json.loads((old / "answers.json").read_text())
    found = {"rankings": omkg.query("rankings", store=store), "pairs": omkg.query(PAIRS, store=store)}
    found |= {
        name: omkg.view(name, by="system,test,run", store=store)
        for name in omkg.listing(store=store)["campaign"]
    }
    assert found.keys() == answers.keys()
    for name, rows in answers.items():
        kept = [{key: value for key, value in row.items() if key != "undecided"} for row in found[name]]
        assert kept == [pytest.approx(row) for row in rows], name
    text = "\n".join(map(str, Store.at(store).read_public().database))
    assert "#a>" in text and not any(
        marker in text.lower() for marker in ("/s#blind", "hush", "survey/lone/weights")
    )


def test_a_store_opens_whole_with_no_command(old):
    assert_whole(old, old / "store")
    assert omkg.query("leaderboard", {"campaign": "repeated-2026"})["f1"] == [pytest.approx((1 + 2 / 3) / 2)]
    reader = Store.at().read()
    for name, total in (("tp", 3), ("rankedQuestions", 5)):
        assert reader.select(TP.replace("$p", f"omkg:{name}"), c="open-2026", s="Ann")["sum"] == [total]
    assert not reader.ask("ASK { ?x prov:used|prov:wasDerivedFrom ?run . ?run a omkg:Run }")
    assert not omkg.validate()


def test_its_rankings_and_marks_follow_later_commands(old):
    write(old / "late" / "one" / "Best.tsv", pairs("a b c"))
    write(old / "late" / "two" / "Best.tsv", pairs("d e"))
    small_track(old, {"one": "a b c", "two": "d e"})[0].rename(old / "plain")
    omkg.evaluate(old / "plain", old / "late", "open-2026")
    omkg.rank("open-2026", survey="panel")
    assert [row["system"] for row in omkg.query("rankings") if row["rank"] == 1] == ["Best", "Best"]
    assert sum("Best" in (row["a"], row["b"]) for row in omkg.query(PAIRS)) == 4
    with pytest.raises(AccessError, match="the campaign blind-2026 is blind"):
        omkg.set_access("hidden", "public")
    omkg.set_access("blind-2026", "public")
    assert Store.at().read_public().ask("ASK { ?c align:entity1 <http://s#BLINDb> }")


def test_its_backup_restores_and_its_dump_is_harvested(old):
    omkg.import_rdf(old / "backup.zip", store=old / "restored")
    assert_whole(old, old / "restored")
    omkg.harvest(old / "public.nq", name="old", store=old / "new")
    board = omkg.query("leaderboard", {"campaign": "open-2026@old"}, store=old / "new")
    assert dict(zip(board["system"], board["tp"], strict=True)) == {"Bee": 5, "Ann": 3, "Cee": 1}
    assert omkg.view("open-2026@old", measures="hits_at_1", store=old / "new")[0]["hits_at_1"] == 1


def test_an_undecided_coherence_loses_its_number():
    """In this backup, the reasoner met its limit on the case `open`, where Clash has no result."""
    omkg.import_rdf(ROOT / "tests" / "store" / "format-1-undecided.zip")
    table = omkg.view("hurried-2026", by="system,test", measures="coherent,inconsistent")
    assert (table["coherent"], table["undecided"]) == ([0, None, 1, None], [0, None, 0, 1])
    assert table["inconsistent_bound"] == [None, None, None, "lower"]
    assert omkg.query("SELECT (COUNT(*) AS ?n) { ?o a qb:Observation ; omkg:coherent ?v }")["n"] == [2]
    assert not omkg.validate()
    for aggregate in ("micro", "mean", "min", "max"):
        totals = omkg.view("hurried-2026", measures="coherent", aggregate=aggregate, order="system")
        assert (totals["coherent"], totals["undecided"]) == ([0, None], [0, 1])
    assert omkg.view("hurried-2026", by="kind", measures="coherent", aggregate="sd")[0]["coherent"] is None
    assert omkg.query("SELECT ?v { ?total a omkg:Total ; omkg:coherent ?v }")["v"] == [0]
    with pytest.warns(omkg.Notice, match="Safe is left out: its coherent is undecided for open"):
        omkg.rank("hurried-2026", weights={"precision": 1, "coherent": 1})
    omkg.measure("hurried-2026", "coherent")
    assert omkg.view("hurried-2026", by="system,test")["coherent"] == [0, None, 1, 1]


def test_a_read_only_store_opens_and_stays_as_it_is(old):
    before = (old / "store" / "store.json").read_bytes()
    assert "Vary" in as_reader(old / "store", "query", "leaderboard").stdout
    assert (old / "store" / "store.json").read_bytes() == before


def test_a_migration_that_is_killed_loses_nothing(old):
    chance, code = (
        random.Random(1),
        "import omkg.store.migration as m, omkg; print(flush=True); omkg.Store.at().read()",
    )
    for number in range(int(os.environ.get("OMKG_KILLS", 10)) // 5):
        store = shutil.copytree(old / "store", old / f"copy-{number}")
        environment = {**os.environ, "OMKG_STORE": str(store)}
        with subprocess.Popen(
            [sys.executable, "-c", code], stdout=subprocess.PIPE, env=environment
        ) as opener:
            opener.stdout.readline()
            time.sleep(chance.uniform(0, 1))
            opener.kill()
        assert_whole(old, store)


def test_a_blind_campaign_opens_and_takes_new_measures(tmp_path):
    """The archive holds a made-up blind campaign, as version 0.1.0 wrote it. Never regenerate it."""
    shutil.unpack_archive(ROOT / "tests" / "store" / "format-1.zip", tmp_path / "store")
    store = Store.at()
    table = omkg.view("old-2026", by="system,test", measures="tp,fp,fn")
    assert [tuple(row.values()) for row in table] == [
        ("Ann", "one", "ok", 1, 1, 1),
        ("Ann", "two", "ok", 1, 0, 0),
        ("Bee", "one", "ok", 2, 0, 0),
        ("Bee", "two", "missing", 0, 0, 1),
    ]
    assert omkg.explain_run("old-2026", "Ann", "one").column("verdict") == ["right", "wrong", "missed"]
    assert not store.read_public().ask("ASK { ?cell align:entity1 ?entity }")
    assert omkg.measure("old-2026", "weighted_recall").column("weighted_recall") == pytest.approx(
        [2 / 3, 2 / 3]
    )
    assert not omkg.validate()
