"""Measures that need more than a reference, in a stored campaign."""

import pytest
from logic import BEYOND_THE_GRAPH, SOURCE, TARGET, S, T, alignment, cell, turtle
from support import pairs, small_track, write

import omkg
from omkg.formats.alignment.catalogue import read_alignment
from omkg.graph.access import private_graphs
from omkg.model.table import Table
from omkg.model.track import Document

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")


def library(folder, extra=""):
    write(folder / "track/case/source.ttl", turtle(S, SOURCE + extra))
    write(folder / "track/case/target.ttl", turtle(T, TARGET))
    omkg.convert([cell("Paper = Article")], folder / "track/case/reference.rdf")
    omkg.convert(alignment("Paper = Article 0.9, Author > Short 0.4"), folder / "results/Bold.rdf")
    omkg.convert(alignment("Paper = Article"), folder / "results/Shy.rdf")
    return folder / "track", folder / "results"


def by_system(table, name):
    return {row["system"]: row.get(name) for row in table}


def test_conflicts_are_stored_with_coherence_and_stay_blind(tmp_path, omkg_cli):
    omkg.evaluate(*library(tmp_path), "c", blind=True)
    assert "coherence is not measured" in omkg_cli("explain", "c", "--conflicts").stderr
    assert by_system(omkg.measure("c", "coherent"), "coherent") == {"Bold": 0, "Shy": 1}

    listed = omkg.query("conflicts", {"campaign": "c", "system": "Bold", "test": "case", "repeat": 1})

    assert [(row["source"], row["remove"]) for row in listed] == [(S + "Author", True), (S + "Paper", False)]
    assert omkg_cli("explain", "c", "--system", "Bold", "--repaired", tmp_path / "out.rdf").exit_code == 0
    assert read_alignment(Document.at(tmp_path / "out.rdf")) == alignment("Paper = Article 0.9")
    reader = omkg.Store.at(None).read()
    graphs = reader.select("SELECT ?g { GRAPH ?g { ?repair a omkg:Repair } }").column("g")
    assert len(graphs) == 2
    assert private_graphs(reader).issuperset(graphs)


def test_a_new_result_takes_the_old_conflicts_away(tmp_path):
    omkg.evaluate(*library(tmp_path), "c", measures="min_removals")
    omkg.convert(alignment("Person = Human"), tmp_path / "results/Bold.rdf")
    omkg.evaluate(tmp_path / "track", tmp_path / "results", "c")
    assert not omkg.stored_conflicts("c")


def test_a_bound_is_stored_as_one_until_it_is_measured_again(tmp_path):
    hurried = omkg.evaluate(
        *library(tmp_path, BEYOND_THE_GRAPH), "c", measures="min_removals", reasoner_timeout="0.000001"
    )
    assert by_system(hurried, "min_removals_bound") == {"Bold": "lower", "Shy": "lower"}
    assert len(omkg.query("SELECT * { ?result a qb:Observation ; omkg:lowerBoundOn omkg:minRemovals }")) == 2
    exact = omkg.measure("c", "min_removals")
    assert by_system(exact, "min_removals") == {"Bold": 1, "Shy": 0}
    assert not any(by_system(exact, "min_removals_bound").values())


def test_undecided_coherence_has_no_value_until_it_is_measured_again(tmp_path):
    inputs = library(tmp_path, BEYOND_THE_GRAPH)
    hurried = omkg.evaluate(*inputs, "c", measures="coherent", reasoner_timeout="0.000001")
    assert [(row.get("coherent"), row["undecided"]) for row in hurried] == [(None, 1)] * 2
    assert not omkg.query("SELECT * { ?result omkg:coherent ?value }")
    exact = omkg.measure("c", "coherent")
    assert by_system(exact, "coherent") == {"Bold": 0, "Shy": 1}
    assert by_system(exact, "undecided") == {"Bold": 0, "Shy": 0}


def test_multiplicity_in_the_reports_notation(tmp_path):
    track, results = library(tmp_path)
    omkg.convert(
        alignment("Paper = Article, Paper = Text, Paper = Short, Person = Human"), results / "All.rdf"
    )
    omkg.evaluate(track, results, "c", measures="one_to_one,source_coverage")
    assert by_system(omkg.query("multiplicity"), "multiplicity") == {
        "All": "?:+",
        "Bold": "?:?",
        "Shy": "?:?",
    }


def test_a_newcomer_changes_what_is_unique(tmp_path):
    track, results = small_track(tmp_path, {"one": "a"}, First={"one": "a b c"}, Second={"one": "a"})
    assert (
        by_system(omkg.evaluate(track, results, "c", measures="unique_cells"), "unique_cells")["First"] == 2
    )
    write(results / "one/Third.tsv", pairs("b"))
    assert by_system(omkg.evaluate(track, results, "c"), "unique_cells") == {
        "First": 1,
        "Second": 0,
        "Third": 0,
    }


def test_a_campaigns_sample_can_be_judged_in_stages(tmp_path):
    omkg.evaluate(*small_track(tmp_path, {"one": "a", "two": "c"}, Only={"one": "a b", "two": "c"}), "c")
    for verdicts, precision in (({"a": "yes", "c": "yes"}, 1), ({"a": "yes", "b": "no", "c": "yes"}, 2 / 3)):
        judged = Table.of({**row, "verdict": verdicts.get(row["source"][-1])} for row in omkg.sample("c"))
        (tmp_path / "sheet.csv").write_bytes(omkg.render(judged, "csv"))
        assert omkg.measure("c", sample=tmp_path / "sheet.csv")[0]["sample_precision"] == pytest.approx(
            precision
        )


def test_the_gain_over_another_campaign(tmp_path):
    omkg.evaluate(*small_track(tmp_path / "plain", {"one": "a b c d"}, Only={"one": "b"}), "plain")
    track, results = small_track(tmp_path / "aided", {"one": "a b c d"}, Only={"one": "b c"})
    write(track / "one/input.tsv", pairs("a"))
    assert omkg.evaluate(track, results, "aided", unaided="plain")[0]["recall_gain"] == 0.25
