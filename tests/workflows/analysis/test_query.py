import json

import pytest
from support import small_track, write

import omkg
from omkg.formats.files import checksum
from omkg.graph.sparql.library import named_queries
from omkg.model.errors import LimitError, OmkgError, QueryError
from omkg.views.remarks import unknown_terms


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("query")
    references = {"easy": "a b", "hard": "c d e"}
    early = small_track(
        folder / "early", references, XMap={"easy": "a b", "hard": "c"}, Bee={"easy": "a", "hard": "d=x"}
    )
    omkg.evaluate(*early, "c-2017", store=folder / "store")
    omkg.evaluate(
        *small_track(folder / "late", references, XMap2=references), "c-2018", store=folder / "store"
    )
    return folder


def answers(folder, name, *columns, **parameters):
    table = omkg.query(name, parameters, store=folder / "store")
    return [
        tuple(str(row[c]).rpartition("#")[2] if c == "source" else row[c] for c in columns) for row in table
    ]


def test_the_library(folder):
    early = {"campaign": "c-2017"}
    assert answers(folder, "leaderboard", "system", "f1", **early) == [("XMap", 0.75), ("Bee", 2 / 7)]
    assert len(answers(folder, "leaderboard")) == 3
    assert answers(folder, "tool-over-years", "year", "system", "f1", tool="XMap") == [
        (2017, "XMap", 0.75),
        (2018, "XMap2", 1),
    ]
    assert answers(folder, "missed-by-all", "campaign", "source") == [("c-2017", "d"), ("c-2017", "e")]
    assert answers(folder, "found-by-one", "system", "source", **early) == [("XMap", "b"), ("XMap", "c")]
    assert answers(folder, "hardest-cases", "test", "mean_f1", **early) == [
        ("hard", 0.25),
        ("easy", pytest.approx(5 / 6)),
    ]
    assert answers(folder, "campaigns", "campaign", "systems", "tests") == [
        ("c-2017", 2, 2),
        ("c-2018", 1, 2),
    ]
    assert answers(folder, "tracks", "track", "tests") == [("track", 2)]
    assert answers(folder, "tests", "test", track="track") == [("easy",), ("hard",)]
    number = {"system": "Bee", "test": "easy", "measure": "recall"}
    assert answers(folder, "provenance", "value", "profile", "omkg", "alignment_sha256", **number) == [
        (0.5, "default", omkg.__version__, checksum(folder / "early/results/easy/Bee.tsv"))
    ]


def test_every_named_query_says_what_it_answers_and_runs(demo_store):
    for name, query in named_queries().items():
        assert query.text.startswith("# ")
        assert all(f"${parameter}" in query.text.split("SELECT", 1)[1] for parameter in query.parameters)
        assert omkg.query(name).columns
        assert unknown_terms(demo_store.read(), query.text) == []


def test_text_files_and_the_other_forms(folder, omkg_cli, tmp_path):
    def printed(*arguments):
        return omkg_cli("--store", folder / "store", "query", *arguments).stdout

    file = write(tmp_path / "q.rq", "SELECT ?year { ?c rdfs:label $name ; omkg:year ?year }")
    assert json.loads(printed(file, "-p", "name=c-2018", "--format", "json")) == [{"year": 2018}]
    assert json.loads(printed("ASK { ?run omkg:status 'ok' }", "--format", "json")) == [{"answer": True}]
    assert (
        printed("CONSTRUCT { <a:a> <a:b> ?n } { ?s doap:revision '2018' ; rdfs:label ?n }")
        == '<a:a> <a:b> "XMap2" .\n'
    )
    own = "SELECT ?name FROM <campaign/c-2018> { ?c a omkg:Campaign ; rdfs:label ?name }"
    assert printed(own, "--format", "csv") == "name\nc-2018\n"


def test_the_command_line_explains_mistakes(folder, omkg_cli):
    def said(query):
        return omkg_cli("--store", folder / "store", "query", query).stderr

    assert said("SELCT * {}").endswith("Did you mean SELECT?\n  SELCT * {}\n  ^^^^^\n")
    assert "Did you mean omkg:recallPlus" in said("ASK { ?total omkg:recall_plus ?value }")
    assert said("PREFIX omkg: <urn:mine:> ASK { ?s omkg:mine 'omkg:text' } # omkg:remark") == ""


def test_bad_queries_fail_alone(folder):
    store = folder / "store"
    with pytest.raises(QueryError, match="not a valid SPARQL query"):
        omkg.query("DROP ALL", store=store)
    with pytest.raises(OmkgError, match="Did you mean leaderboard"):
        omkg.query("leaderbord", store=store)
    with pytest.raises(OmkgError, match="no parameter"):
        omkg.query("leaderboard", {"campain": "x"}, store=store)
    with pytest.raises(LimitError, match="nested too deeply"):
        omkg.query("ASK " + "{" * 20_000 + "}" * 20_000, store=store)
    assert omkg.query("ASK {}", store=store)[0] == {"answer": True}
