"""Small made-up inputs of kinds that other tools' users have seen misread, through the command line."""

import json

import pytest
from support import OAEI, require

CASES = OAEI.parent / "cases"
ALIGNMENT = "score FILE -r ref.tsv"
ONTOLOGY = "score ref.tsv -r ref.tsv --source FILE --target t.ttl -m"
CUT = f"{ALIGNMENT} --threshold 0.5"
LOGIC, ENTITIES = f"{ONTOLOGY} source_coverage,coherent", f"{ONTOLOGY} source_entities"
SPELLING = "differ only in percent-encoding or Unicode form"

# The files, the command, the values that it must give, and what it must say. No values mean a refusal.
ROWS = [
    ("stray-quote/a.tsv", ALIGNMENT, None, "line 2, column 4: a quote opens"),
    ("ignored-column/a.csv", CUT, {"size": 1}, ""),
    ("ignored-column/b.csv", ALIGNMENT, {"tp": 1, "fp": 1}, ""),
    ("ignored-column/c.csv", ALIGNMENT, None, "line 2, column 3: more fields than headings"),
    ("wrong-reading/a.csv", ALIGNMENT, {"tp": 2}, ""),
    ("wrong-reading/b.ttl", ALIGNMENT, {"size": 2}, "3 links within one vocabulary left out"),
    ("wrong-reading/c.ttl", ALIGNMENT, {"tp": 3}, ""),
    ("wrong-reading/e.csv", CUT, {"size": 1, "tp": 1}, ""),
    ("sssom-rdf/a.ttl d.ttl control.sssom.tsv", ALIGNMENT, {"tp": 1, "fp": 0}, ""),
    ("sssom-rdf/b.ttl", ALIGNMENT, {"tp": 2}, ""),
    ("sssom-rdf/c.sssom.json", ALIGNMENT, {"tp": 3}, ""),
    ("sssom-literal/a.sssom.tsv", ALIGNMENT, {"tp": 1, "fp": 0}, "1 mapping of a literal"),
    ("xml-cell-shape/a.rdf", ALIGNMENT, {"size": 2, "tp": 2}, ""),
    ("xml-cell-shape/b.rdf", ALIGNMENT, {"tp": 1}, ""),
    ("iri-spelling/a.tsv b.tsv", "score FILE -r uref.tsv", {"tp": 1}, SPELLING),
    ("iri-spelling/a.tsv b.tsv", "score uref.tsv -r FILE", {"tp": 1}, SPELLING),
    ("refused/b.xlsx c.json", ALIGNMENT, {"tp": 3}, ""),
    ("refused/d.tsv", "score FILE -m mrr", {"mrr": 0.5}, ""),
    ("refused/e.md", "import table FILE", {"system": "Alpha", "precision": 0.8, "recall": 0.5}, ""),
    ("owlxml-base/a.owx c.owx control.owx", LOGIC, {"source_coverage": 1, "coherent": 0}, ""),
    ("ontology-fits-no-cell/a.json", LOGIC, {"source_coverage": 1}, ""),
    (
        "ontology-fits-no-cell/b.owl",
        f"{LOGIC},recall_plus",
        {"tp": 3, "source_coverage": 0, "coherent": None, "recall_plus": None},
        "no cell's source is in the source ontology b.owl",
    ),
    ("non-ascii-namespace/a.owl", ENTITIES, {"source_entities": 3}, ""),
    ("invalid-iri-or-tag/a.owl", ENTITIES, {"source_entities": 4}, ""),
    ("invalid-iri-or-tag/b.ofn", ENTITIES, {"source_entities": 3}, ""),
    ("ontology-syntax/a.obo", ENTITIES, {"source_entities": 1}, ""),
    ("ontology-syntax/b.omn c.trig d.nq", ENTITIES, {"source_entities": 3}, ""),
    (
        "skos/a.ttl",
        "score one.tsv -r xlref.tsv --source FILE --target t.ttl -m source_entities,recall_plus",
        {"source_entities": 2, "recall_plus": None},
        "",
    ),
    (
        "skos/b.ttl",
        "score pet.tsv -r ref.tsv --source FILE --target t.ttl -m relaxed_precision",
        {"relaxed_precision": 0.5},
        "",
    ),
]


@pytest.fixture
def within(monkeypatch):
    require(CASES.is_dir(), "the cases are not at ../shared/cases")
    return lambda folder: monkeypatch.chdir(CASES / folder)


@pytest.mark.parametrize(("files", "command", "values", "said"), ROWS, ids=[row[0] for row in ROWS])
def test_a_case(within, omkg_cli, files, command, values, said):
    folder, names = files.split("/")
    within(folder)
    for name in names.split():
        ran = omkg_cli(*command.replace("FILE", name).split(), "--format", "json")
        assert said in ran.stderr
        assert ran.exit_code == (values is None), ran.stderr
        if values:
            (row,) = json.loads(ran.stdout)
            assert {key: row[key] for key in values} == values


def test_a_superclass_is_broader(within, omkg_cli):
    within("wrong-reading")
    assert omkg_cli("convert", "d.sssom.tsv", "--to", "tsv").stdout.endswith("\t>\n")


def test_gerbils_own_export(within, omkg_cli):
    within("gerbil")
    assert omkg_cli("harvest", "a.ttl", "--mapping", "gerbil").exit_code == 0
    (row,) = json.loads(omkg_cli("view", "results@a", "--by", "system,test", "--format", "json").stdout)
    assert (row["system"], row["test"], row["f1"]) == ("DBpedia_Spotlight", "KORE50", 0.3)
