"""Derived results follow their inputs, and the graph is right to query."""

import pytest
import rdflib
from matching import write_case
from support import pairs, small_track, write

import omkg
from omkg import Store
from omkg.graph.terms import known
from omkg.model.namespaces import ALIGN


@pytest.fixture
def inputs(tmp_path):
    return small_track(tmp_path, {"one": "a b c"}, Ann={"one": "a b"}, Bee={"one": "a c=x"})


def test_an_older_backup_replaces_a_run_with_all_its_measures(inputs, tmp_path):
    omkg.evaluate(*inputs, "c")
    omkg.export(tmp_path / "old.zip")
    write(inputs[1] / "one" / "Bee.tsv", pairs("b=y"))
    assert omkg.evaluate(*inputs, "c", measures="best_f1")["best_f1"] == [0.8, 0]
    omkg.import_rdf(tmp_path / "old.zip", replace=True)
    table = omkg.view("c")
    assert table["f1"] == table["best_f1"] == omkg.query("leaderboard")["f1"] == [0.8, 0.4]
    assert omkg.query("earlier-results")["f1"] == [0.4, 0] and not omkg.validate()


def test_good_repeats_outlive_a_matcher_that_no_longer_starts(tmp_path):
    write_case(tmp_path / "track" / "case")
    matcher = write(tmp_path / "m.py", "def match(source, target):\n    return [('urn:a', 'urn:b')]")
    omkg.run(tmp_path / "track", "c", {"M": f"python:{matcher}:match"}, repeat=2)
    write(matcher, "def match(:")
    assert omkg.run(tmp_path / "track", "c", {"M": f"python:{matcher}:match"})["failed"] == [1]
    earlier = omkg.query("earlier-results")
    assert (earlier["repeat"], earlier["status"]) == ([1, 2], ["ok", "ok"]) and all(earlier["made"])
    omkg.evaluate(*small_track(tmp_path / "other", {"one": "a"}, Ann={"one": "a"}), "d")
    omkg.remove("d")
    assert all(map(Store.at().file_store.has, earlier["sha256"]))
    omkg.remove("c", system="M")
    assert not omkg.query("earlier-results") and not any(map(Store.at().file_store.has, earlier["sha256"]))


def test_a_removed_ranking_stays_removed(inputs):
    omkg.evaluate(*inputs, "c")
    omkg.rank("c", weights={"f1": 1})
    omkg.remove(*Store.at().read().instances("omkg:Ranking"))
    omkg.remove("c", system="Bee")
    assert not omkg.query("rankings")


def test_each_count_is_stored_once_and_ratios_still_follow_from_it(filled_demo, demo_store):
    measures = "f2,semantic_precision,relaxed_recall,hits_at_2,mrr"
    stored = omkg.measure("demo", measures)
    assert list(stored) == [
        pytest.approx(row)
        for row in omkg.evaluate(
            filled_demo / "demo/libraries",
            filled_demo / "demo/results",
            save=False,
            measures=["recall_plus", measures],
        )
    ]
    sums = omkg.query(
        """SELECT (SUM(?tp) AS ?right) { ?o omkg:campaign/rdfs:label "demo" ; omkg:system/rdfs:label "Eager" ;
            omkg:entityKind omkg:AllEntities ; omkg:tp ?tp }"""
    )
    assert sums["right"] == [32]
    totals = omkg.query(
        'SELECT ?p { ?t omkg:campaignName "demo" ; omkg:semanticPrecision ?p ; omkg:f1 ?f } ORDER BY DESC(?f)'
    )
    assert totals["p"] == pytest.approx(stored["semantic_precision"])


def test_the_vocabulary_says_how_a_ratio_follows_from_its_parts(demo_store):
    terms = omkg.query(
        "SELECT ?part ?times { omkg:f1 omkg:denominator [ omkg:part ?part ; omkg:coefficient ?times ] }"
    )
    assert dict(map(dict.values, terms)) == {
        known("omkg:tp"): 1,
        known("omkg:fp"): 0.5,
        known("omkg:fn"): 0.5,
    }
    assert (
        known("omkg:recallPlus") in omkg.query('SELECT ?m { ?c rdfs:label "demo" ; omkg:criteria ?m }')["m"]
    )


def test_a_runs_alignment_is_served_in_the_alignment_format(demo_store, filled_demo, tmp_path):
    reply = (
        omkg.create_app(workers=1)
        .test_client()
        .get("/campaign/demo/run/Eager/town-campus/1/alignment?format=rdf")
    )
    graph, align = rdflib.Graph().parse(data=reply.data, format="xml"), rdflib.Namespace(ALIGN)
    cells = set(graph.objects(None, align.map))
    assert cells == set(graph.subjects(rdflib.RDF.type, align.Cell))
    submitted = omkg.read_alignment(filled_demo / "demo/results/Eager-town-campus.tsv")
    assert {str(graph.value(cell, align.entity1)) for cell in cells} == {cell.source for cell in submitted}
    assert len(cells) == len(submitted) and len(set(graph.subjects(rdflib.RDF.type, align.Ontology))) == 2
    (tmp_path / "served.rdf").write_bytes(reply.data)
    assert omkg.read_alignment(tmp_path / "served.rdf") == submitted


def test_a_ranking_of_harvested_results_follows_the_next_harvest(inputs, tmp_path):
    for winner in ("Ann", "Bee"):
        omkg.evaluate(*inputs, "c", store=tmp_path / "other")
        omkg.export(tmp_path / "other.nq", store=tmp_path / "other")
        omkg.harvest(tmp_path / "other.nq")
        if winner == "Ann":
            omkg.rank("c@other", weights={"f1": 1})
        assert omkg.query("rankings")[0]["system"] == winner
        write(inputs[1] / "one" / "Bee.tsv", pairs("a b c"))
