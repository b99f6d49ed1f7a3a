"""Mapping sets: reading, converting and comparing them. The small ones are made up."""

import csv
import json
import warnings

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph
from support import small_track, write

import omkg
from omkg.model.alignment import Alignment
from omkg.model.notices import Notice


def parsed(text):
    """A set's metadata and rows, read without omkg."""
    lines = text.splitlines(keepends=True)
    metadata = yaml.load("".join(line[1:] for line in lines if line.startswith("#")), yaml.BaseLoader)
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return metadata, [{slot: value.strip() for slot, value in row.items() if value} for row in rows]


def mapping_set(path, rows, **prefixes):
    declared = "".join(f"#  {prefix}: {iri}\n" for prefix, iri in prefixes.items())
    listed = "".join("{}\tskos:{}Match\t{}\n".format(*row.split()) for row in rows)
    return write(path, f"#curie_map:\n{declared}subject_id\tpredicate_id\tobject_id\n{listed}")


@pytest.fixture(scope="module")
def sets(oaei):
    return oaei / "recent/sssom"


def test_every_set_has_the_cells_of_its_rows_and_converts_to_itself(sets):
    files = sorted(sets.glob("*.tsv"))
    assert len(files) == 9
    for file in files:
        metadata, rows = parsed(file.read_text())
        read = omkg.read_alignment(file)
        triples = {(row.get("subject_id"), row["predicate_id"], row["object_id"]) for row in rows}
        assert len(read) == sum(subject is not None for subject, _, _ in triples), file.name
        again, written = parsed(omkg.convert(read, to="sssom"))
        assert again.items() >= metadata.items()
        assert [{slot: text.removeprefix("'") for slot, text in row.items()} for row in written] == [
            {slot: text.removeprefix("'") for slot, text in row.items()} for row in rows
        ]


def test_similarity_scores_are_confidences(sets):
    assert list(omkg.read_alignment(sets / "spec-similarity_score.sssom.tsv").cells.values()) == [0.8, 0.4, 1]


def test_a_similarity_stands_in_for_a_confidence_only_where_there_is_none():
    mapping = {"subject_id": "http://s#a", "predicate_id": "owl:sameAs", "similarity_score": 0.25}
    rows = [mapping | {"object_id": "http://t#a", "confidence": 0.5}, mapping | {"object_id": "http://t#b"}]
    assert list(omkg.read_alignment(rows).cells.values()) == [0.5, 0.25]
    assert list(omkg.read_alignment(rows, columns={"similarity_score": "ignore"}).cells.values()) == [0.5, 1]


def test_json_and_rdf_give_the_same_set(sets):
    stated = json.loads((sets / "exo2c.sssom.json").read_text())
    for name in ("exo2c.sssom.json", "exo2c.ttl"):
        metadata, rows = parsed(omkg.convert(sets / name, to="sssom"))
        assert sorted(rows, key=lambda row: row["subject_id"]) == stated["mappings"]
        assert (metadata["license"], metadata["mapping_set_title"]) == (stated["license"], "O2C set")


@pytest.mark.parametrize(("to", "syntax"), [("alignment", "xml"), ("owl", "turtle")])
def test_rdf_formats_keep_the_slots_as_annotations(sets, tmp_path, to, syntax):
    file = sets / "mondo_broadmatch_icd10cm.sssom.tsv"
    with warnings.catch_warnings(record=True, action="always") as said:
        text = omkg.convert(file, tmp_path / "converted", to=to)
    values = set(map(str, Graph().parse(data=text, format=syntax).objects()))
    licence = "https://creativecommons.org/publicdomain/zero/1.0/"
    assert {licence, "vascular disorder", "https://w3id.org/semapv/vocab/ManualMappingCuration"} <= values
    assert not any("no place" in str(each.message) for each in said)
    assert omkg.read_alignment(tmp_path / "converted") == omkg.read_alignment(file)


def test_a_table_keeps_the_labels_and_says_what_it_cannot(sets, tmp_path):
    file = sets / "mondo_broadmatch_icd10cm.sssom.tsv"
    with pytest.warns(Notice, match="tsv has no place for mapping_justification, license"):
        omkg.convert(file, tmp_path / "a.tsv")
    assert "MONDO:0004995\tcardiovascular disorder\t" in omkg.convert(tmp_path / "a.tsv", to="sssom")


def test_denials_and_loose_relations_survive_as_rdf(tmp_path):
    cells = {("s:a", "t:b", "not ="): 0.5, ("s:c", "null", "%"): 1.0, ("s:d", "t:e", "Close"): 1.0}
    assert "<s:a> <http" not in omkg.convert(Alignment(cells), tmp_path / "a.ttl")
    assert omkg.read_alignment(tmp_path / "a.ttl").cells == cells


risky = st.text("=+-@'#\" \t\r\na1", min_size=1, max_size=5).map(lambda text: f"{text}:x".strip())


@given(source=risky, target=risky, label=risky, relation=st.sampled_from(["=", "=>", "+x"]))
def test_no_converted_field_is_a_formula(tmp_path_factory, source, target, label, relation):
    path = tmp_path_factory.getbasetemp() / "guarded"
    for to, entities in (("tsv", (source, target)), ("sssom", ("http://s#a", "http://t#b"))):
        alignment = Alignment({(*entities, relation): 0.5}, labels={entities[0]: label})
        omkg.convert(alignment, path, to=to)
        with path.open(newline="") as stream:
            fields = [field for row in csv.reader(stream, delimiter="\t") for field in row]
        assert [field for field in fields if len(field) > 1 and field.lstrip()[0] in "=+-@"] == []
        read = omkg.read_alignment(path)
        assert (read.cells, read.labels[entities[0]]) == (alignment.cells, label)


def test_biomappings_and_mondo_share_210_pairs(sets):
    ours, theirs = (
        omkg.read_alignment(sets / f"{name}.sssom.tsv")
        for name in ("biomappings-positive", "mondo_exactmatch_mesh")
    )
    rows = parsed((sets / "biomappings-positive.sssom.tsv").read_text())[1]
    ends = ([*sorted((row["subject_id"], row["object_id"])), row["predicate_id"]] for row in rows)
    between = {tuple(each) for each in ends if each[0].startswith("mesh:") and each[1].startswith("mondo:")}
    assert omkg.agreement(ours, theirs)["shared"] == [210]
    # On one of them, Biomappings says narrowMatch and Mondo exactMatch.
    assert omkg.score(ours, reference=theirs)["tp"] == omkg.score(theirs, reference=ours)["tp"] == [209]
    (picked,) = omkg.score(ours, reference=theirs, prefixes="MONDO,mesh")
    assert (picked["tp"], picked["size"]) == (209, len(between))
    (back,) = omkg.score(theirs, reference=ours, prefixes="MONDO,mesh")
    assert (back["tp"], back["fn"]) == (209, len(between) - 209)


def test_a_files_own_shorthand_joins_no_namespaces(tmp_path):
    reference = mapping_set(tmp_path / "r.tsv", ["src:1 exact t:1"], src="http://one/", t="http://t/")
    found = mapping_set(tmp_path / "a.tsv", ["src:1 exact t:1"], src="http://two/", t="http://t/")
    assert omkg.score(found, reference=reference)["tp"] == [0]
    for same in ({"http://one/": "http://two/"}, {"http://two/": "http://one/"}):
        assert omkg.score(found, reference=reference, same_namespaces=same)["tp"] == [1]


def test_single_cells_are_turned_in_a_set_but_not_in_a_table(tmp_path):
    prefixes = {"s": "http://s#", "t": "http://t#"}
    reference = mapping_set(
        tmp_path / "r.tsv", ["s:a exact t:a", "t:a exact s:a", "s:b broad t:b"], **prefixes
    )
    found = mapping_set(tmp_path / "a.tsv", ["t:a exact s:a", "t:b narrow s:b", "s:c exact t:c"], **prefixes)
    (row,) = omkg.score(found, reference=reference)
    assert (row["tp"], row["fp"], row["fn"]) == (2, 1, 0)
    assert omkg.score(found, reference=reference, profile="melt")["tp"] == [1]
    table = [("s:a", "t:a"), ("s:b", "t:b"), ("t:c", "s:c")]
    expected = [(f"s:{name}", f"t:{name}") for name in "abc"]
    assert omkg.score(table, reference=expected)["tp"] == [2]
    assert omkg.score(table, reference=expected, prefixes="s,t")["tp"] == [3]
    with pytest.raises(omkg.OmkgError, match="no cell of the reference joins s and x"):
        omkg.score(table, reference=expected, prefixes="s,x")


def test_what_changed_between_two_releases(tmp_path, omkg_cli):
    prefixes = {"s": "http://s#", "t": "http://t#"}
    old = mapping_set(tmp_path / "old.tsv", ["s:a exact t:a", "s:b exact t:b", "s:c exact t:c"], **prefixes)
    new = mapping_set(tmp_path / "new.tsv", ["t:a exact s:a", "s:b broad t:b", "s:d exact t:d"], **prefixes)
    ran = omkg_cli("compare", old, new, "--format", "json")
    rows = [(row["change"], row["source"][-1], row["new_relation"]) for row in json.loads(ran.stdout)]
    assert rows == [("removed", "c", None), ("added", "d", "="), ("relation", "b", "<")]
    assert "1 cell unchanged, 1 removed, 1 added, 1 with another relation" in ran.stderr
    assert omkg.compare({("a", "x"): 0.5}, {("a", "x"): 0.7})["new_confidence"] == [0.7]
    assert "--reference" in omkg_cli("compare", old, new, "--max-drop", "0.1").stderr


def test_a_campaign_keeps_how_its_files_are_read(tmp_path, omkg_cli):
    track, results = small_track(tmp_path, {"one": "a b c"}, Plain={"one": "a"})
    rows = "http://old#a,http://t#a,1\nhttp://old#b,http://t#b,0\nhttp://x#c,http://t#c,1\n"
    write(results / "one/Odd.csv", f"source,target,ok\n{rows}")
    rules = ["--column", "ok=decision", "--same-namespace", "http://old#", "http://s#", "--prefixes", "s,t"]
    assert omkg_cli("evaluate", track, results, "--campaign", "c", *rules).exit_code == 0
    # One right cell of three, and no wrong one: F2 is 5 / (5 + 4 * 2).
    assert omkg.measure("c", measures="f2")["f2"] == pytest.approx([5 / 13] * 2)
    assert omkg.agreement("c")["agreement"] == [1]
    write(results / "one/Late.csv", f"source,target,ok\n{rows}")
    assert omkg.evaluate(track, results, "c")["f1"] == [0.5] * 3


def test_prefixes_that_yaml_would_take_for_other_values_are_quoted(tmp_path, omkg_cli):
    names = ("no", "on", "yes", "null")
    given = tmp_path / "made-up.tsv"
    given.write_text(
        "".join(f"http://example.org/{name}#a\thttp://example.org/Off#{name}\n" for name in names)
    )
    lines = omkg_cli("convert", given, "--to", "sssom").stdout.splitlines()
    header = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#")))
    assert header["curie_map"].keys() == {*names, "Off"}
