"""Labels in explanations. The data is made up, but for the Digital Humanities track."""

from rdflib import SKOS, Graph, URIRef
from support import write

import omkg

CELL = [("http://s#a", "http://t#a")]


def labels(tmp_path, source, target, alignment=CELL):
    sides = {
        side: write(tmp_path / f"{side}.ttl", f"<http://{side[0]}#a> <{SKOS.prefLabel}> {texts} .")
        for side, texts in (("source", source), ("target", target))
    }
    (row,) = omkg.explain(alignment, reference=CELL, **sides)
    return row["source_label"], row["target_label"]


def test_both_sides_are_in_one_language(tmp_path):
    assert labels(tmp_path, '"chat"@fr, "Katze"@de', '"cat"@en, "Kater"@de-AT') == ("Katze", "Kater")
    assert labels(tmp_path, '"Katze"@de, "cat"@en', '"Kater"@de, "tom"@en-GB') == ("cat", "tom")
    assert labels(tmp_path, '"chat"@fr', '"Kater"@de, "tom"@en') == ("chat", "tom")


def test_the_files_own_labels_stand_in_for_ontologies():
    found = [{"source": "s:a", "target": "t:a", "source_label": "cat", "target_label": "feline"}]
    reference = [{"source": "s:b", "target": "t:b", "source_label": "dog"}]
    table = omkg.explain(found, reference=reference)
    assert (table["source_label"], table["target_label"]) == (["cat", "dog"], ["feline", None])


def test_a_multilingual_thesaurus(oaei):
    case = oaei / "recent/dh/track/arch1_defc-pactols"
    sides = {side: case / f"{side}.rdf" for side in ("source", "target", "reference")}
    graph = Graph().parse(sides["target"])
    for row in omkg.explain(sides["reference"], **sides):
        stated = graph.objects(URIRef(row["target"]), SKOS.prefLabel)
        assert row["target_label"] in [str(label) for label in stated if label.language == "en"]
