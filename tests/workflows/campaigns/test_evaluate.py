import json
import shutil

import pytest
from support import pairs, small_track, write

import omkg
from omkg import OmkgError, Store

REFERENCES = {"one": "a b", "two": "c d e"}


@pytest.fixture
def inputs(tmp_path):
    return small_track(tmp_path, REFERENCES, Good={"one": "a b", "two": "c d=x"}, Partial={"one": "a"})


def rows(table, *names):
    return [tuple(row[name] for name in names) for row in table]


def test_a_missing_result_counts_as_empty_and_is_shown(inputs):
    table = omkg.evaluate(*inputs, "c")
    assert rows(table, "system", "tp", "fp", "fn", "missing") == [
        ("Good", 3, 1, 2, 0),
        ("Partial", 1, 0, 4, 1),
    ]
    assert omkg.evaluate(*inputs, save=False) == table
    assert omkg.view("c", by="system,test").column("status") == ["ok", "ok", "ok", "missing"]
    assert omkg.view("c", aggregate="macro").column("precision") == [0.75, 0.5]


def test_an_unreadable_file_has_no_score_and_fails_the_command(inputs, omkg_cli):
    write(inputs[1] / "one" / "Broken.rdf", "<?xml version='1.0'?><Alignment><map>")
    write(inputs[1] / "two" / "Broken.tsv", pairs("c d e"))
    for _ in range(2):
        result = omkg_cli("evaluate", *inputs, "--campaign", "c", "--format", "json")
        assert result.exit_code == 1
        assert "one/Broken.rdf, line 1" in result.stderr
        assert rows(json.loads(result.stdout), "system", "unreadable") == [
            ("Good", 0),
            ("Partial", 0),
            ("Broken", 1),
        ]
    broken = omkg.view("c", by="system,test", where="system=Broken")
    assert rows(broken, "status", "f1") == [("unreadable", None), ("ok", 1)]


@pytest.mark.parametrize("by", ["system", "test", "system,test", "kind,system"])
def test_unstored_results_give_the_same_table_as_stored_ones(filled_demo, tmp_path, by):
    results = shutil.copytree(filled_demo / "demo" / "results", tmp_path / "results")
    (results / "Eager-town-campus.tsv").unlink()
    write(results / "Literal-town-campus.tsv", "")
    for aggregate in ("micro", "mean"):
        options = {
            "by": by,
            "aggregate": aggregate,
            "measures": "f2,recall_plus,weighted_hamming,unique_cells",
        }
        stored = omkg.evaluate(filled_demo / "demo" / "libraries", results, "c", **options)
        unstored = omkg.evaluate(filled_demo / "demo" / "libraries", results, save=False, **options)
        assert list(unstored) == [pytest.approx(row) for row in stored]
        assert (unstored.columns, unstored.errors) == (stored.columns, stored.errors)


def test_the_same_input_adds_nothing(inputs):
    omkg.evaluate(*inputs, "c", blind=True)
    state = Store.at().generations.state()
    omkg.evaluate(*inputs, "c", blind=True)
    assert Store.at().generations.state() == state


def test_a_system_joins_later_under_the_campaigns_rules_and_measures(inputs, tmp_path):
    omkg.evaluate(*inputs, "c", profile="melt", measures="f2")
    later = write(tmp_path / "later" / "Late-two.tsv", pairs("c d e")).parent
    write(later / "Partial-two.tsv", pairs("c"))
    table = omkg.evaluate(inputs[0], later, "c")
    assert rows(table, "system", "tp", "missing") == [("Late", 3, 1), ("Good", 3, 0), ("Partial", 2, 0)]
    assert table[0]["f2"] == pytest.approx(15 / 23)


def test_a_resubmission_replaces_but_a_broken_one_loses_nothing(inputs):
    omkg.evaluate(*inputs, "c")
    write(inputs[1] / "two" / "Good.tsv", pairs("c d e"))
    with pytest.warns(omkg.Notice, match="replaces the earlier"):
        assert omkg.evaluate(*inputs, "c")[0]["f1"] == 1
    assert omkg.explain_run("c", "Good").column("verdict") == ["right"] * 5
    write(inputs[1] / "two" / "Good.tsv", "")
    table = omkg.evaluate(*inputs, "c")
    assert table.errors
    assert table[0]["f1"] == 1


def test_a_campaign_keeps_one_profile_and_one_set_of_test_data(inputs):
    omkg.evaluate(*inputs, "c")
    with pytest.raises(OmkgError, match="under other rules"):
        omkg.evaluate(*inputs, "c", profile="melt")
    write(inputs[0] / "three" / "reference.tsv", pairs("c"))
    with pytest.raises(OmkgError, match="the case three differs"):
        omkg.evaluate(*inputs, "c")
    assert omkg.evaluate(*inputs, "larger")[0]["fn"] == 3
    assert omkg.view("c")[0]["fn"] == 2


def test_measures_are_added_from_the_kept_files(inputs):
    omkg.evaluate(*inputs, "c")
    for folder in inputs:
        shutil.rmtree(folder)
    assert omkg.measure("c", "weighted_recall").column("weighted_recall") == pytest.approx([3 / 5, 1 / 5])
    with pytest.raises(OmkgError, match="recall_plus needs"):
        omkg.measure("c", "recall_plus")


def test_imports_are_kept_with_their_ontology(tmp_path):
    track, results = small_track(tmp_path, {"one": "a=x b=y"}, S={"one": "a=x"})
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    write(track / "one/source.ttl", "<http://s> <http://www.w3.org/2002/07/owl#imports> <http://s/names> .")
    write(track / "one/names.ttl", f'<http://s#a> {label} "same" .')
    write(track / "one/target.ttl", f'<http://t#x> {label} "Same" .')
    omkg.evaluate(track, results, "c")
    shutil.rmtree(track)
    assert omkg.measure("c", "recall_plus")[0]["recall_plus"] == 0
    assert rows(omkg.explain_run("c"), "verdict", "source_label") == [("right", "same"), ("missed", None)]


def test_odd_cells_are_stored_exactly(tmp_path):
    odd = [
        ("http://s#a b", 'http://t#"q"', "<", 0.25),
        ("http://s#é", "null", "%", 1.0),
        ("s:1", "t:\\u0022>", "=", 1e-7),
    ]
    track, results = small_track(tmp_path, {"one": "a"})
    omkg.convert(odd, results / "Odd.rdf")
    omkg.evaluate(track, results, "c")
    stored = omkg.explain_run("c", verdicts="wrong,ignored")
    assert sorted(rows(stored, "source", "target", "relation", "confidence")) == sorted(odd)


def test_a_track_without_references(tmp_path):
    track, results = small_track(tmp_path, {}, S={"one": "a b"})
    for side in ("source", "target"):
        write(track / "one" / f"{side}.ttl", f"<http://{side[0]}#a> a <http://{side[0]}#b> .")
    assert rows(omkg.evaluate(track, results, "c"), "size", "precision") == [(2, None)]
