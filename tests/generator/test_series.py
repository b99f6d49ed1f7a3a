import tracemalloc
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, RdfFormat, parse

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.ontology.ontologies import read_ontology
from omkg.generator.benchmark import TESTS, alterations
from omkg.matchers.baselines import equal_names
from omkg.model.alignment import local_name
from omkg.model.errors import OmkgError
from omkg.model.track import Document
from omkg.workflows.running.generate import generate

MADE_UP = """
@prefix : <http://made.up/#> . @prefix other: <http://other.example/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://made.up/> a owl:Ontology .
:Work a owl:Class ; rdfs:comment "A \\"written\\" work."@en .
:Paper a owl:Class ; rdfs:subClassOf :Work,
  [ a owl:Restriction ; owl:onProperty :hasAuthor ; owl:someValuesFrom :Person ] ;
  rdfs:label "paper" ; skos:altLabel "manuscript" .
:ShortPaper a owl:Class ; rdfs:subClassOf :Paper .
:Poster rdfs:subClassOf :ShortPaper .
:Person a owl:Class ; owl:disjointWith :Work .
other:Person a owl:Class .
:Item a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:unionOf ( :Work :Person ) ] .
:hasAuthor a owl:ObjectProperty ; rdfs:domain :Paper ; rdfs:range :Person .
:title a owl:DatatypeProperty ; rdfs:domain :Work ; rdfs:range rdfs:Literal .
<http://made.up/#2nd%20title> a owl:DatatypeProperty .
:first a :ShortPaper ; :title "First" ; :hasAuthor [ a :Person ] .
[] a owl:Axiom ; owl:annotatedSource :ShortPaper ;
  owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :Paper ;
  rdfs:comment "why" .
"""


@pytest.fixture(scope="module")
def seed(tmp_path_factory):
    path = tmp_path_factory.mktemp("seed") / "made-up.ttl"
    path.write_text(MADE_UP)
    return path


@pytest.fixture(scope="module")
def track(seed):
    (seed.parent / "synonyms.csv").write_text(
        "Made-up synonyms\n\nword;synonym\npaper;article\nHasAuthor;written by\n"
    )
    (seed.parent / "french.tsv").write_text("work\tœuvre\nshort\tcourt\n")
    lists = {"synonyms": seed.parent / "synonyms.csv", "translations": seed.parent / "french.tsv"}
    generate(seed, output=seed.parent / "track", **lists)
    return seed.parent / "track"


def read(case, side="target"):
    return read_ontology(Document.at(next(case.glob(f"{side}.*"))))


def reference(case):
    return {cell.source: cell.target for cell in read_alignment(Document.at(case / "reference.rdf"))}


def names(case):
    return {local_name(source): local_name(target) for source, target in reference(case).items()}


def hierarchy(case):
    target = read(case)
    classes = (entity for entity, kind in target.kinds.items() if kind == "class")
    return {(local_name(c), local_name(parent)) for c in classes for parent in target.parents.get(c, ())}


def text(case):
    return (case / "target.rdf").read_text()


def assert_right(case):
    """The reference joins existing entities of one kind, one to one, and the source entails its hierarchy."""
    source, target, pairs = read(case, "source"), read(case), reference(case)
    back = {other: one for one, other in pairs.items()}
    assert len(back) == len(pairs)
    assert all(source.kinds[one] == target.kinds[other] for one, other in pairs.items())

    def above(ontology, entity):
        return {
            up for parent in ontology.parents.get(entity, ()) for up in (parent, *above(ontology, parent))
        }

    for one, other in pairs.items():
        assert {back[up] for up in above(target, other) if up in back} <= above(source, one)
    triples = list(parse(path=case / "target.rdf", format=RdfFormat.RDF_XML))
    described = {triple.subject for triple in triples}
    assert all(triple.object in described for triple in triples if isinstance(triple.object, BlankNode))
    assert "made.up" not in text(case)


def test_every_reference_is_right(track):
    assert sorted(path.name for path in track.iterdir() if path.is_dir()) == list(TESTS)
    for number in TESTS:
        assert_right(track / number)


NAMED = sorted(set(alterations()) - {"synonyms", "translate", "translate_comments"})


@given(st.dictionaries(st.sampled_from(NAMED), st.floats(0, 1), min_size=1), st.integers())
def test_any_mixture_has_a_right_reference(seed, tmp_path_factory, alter, number):
    generate(seed, output=(folder := tmp_path_factory.mktemp("mixture")), alter=alter, seed=number)
    assert_right(folder / "custom")


def test_names(track):
    assert len(reference(track / "101")) == 10 and not reference(track / "102")
    assert not any(
        word in text(track / "202").lower() for word in ("paper", "manuscript", "written", "author")
    )
    assert "written" in text(track / "201") and "manuscript" not in text(track / "201")
    assert "written" not in text(track / "203") and ">paper<" in text(track / "203")
    assert names(track / "204")["ShortPaper"] == "short_paper"
    assert {"ShortPaper": "short_article", "hasAuthor": "written_by"}.items() <= names(track / "205").items()
    assert names(track / "207")["Work"] == "œuvre" and " work." in text(track / "207")
    assert " œuvre." in text(track / "206")


def test_grades_are_exact_and_nested(track):
    plain = reference(track / "101")
    renamed = [
        {
            source
            for source, target in reference(track / number).items()
            if local_name(target) != local_name(plain[source])
        }
        for number in ("201-2", "201-4", "201-6", "201-8", "201")
    ]
    assert list(map(len, renamed)) == [2, 4, 6, 8, 10]
    assert renamed[0] < renamed[1] < renamed[2] < renamed[3]


def test_structure(track):
    assert hierarchy(track / "101") == {("Paper", "Work"), ("ShortPaper", "Paper"), ("Poster", "ShortPaper")}
    assert not hierarchy(track / "221") and "annotatedSource" not in text(track / "221")
    assert hierarchy(track / "222") == {("Paper", "Work"), ("ShortPaper", "Work"), ("Poster", "Work")}
    assert len(hierarchy(track / "223")) == 6 and not hierarchy(track / "223") & hierarchy(track / "101")
    for number, gone in {"104": "unionOf", "224": "First", "225": "onProperty", "228": "hasAuthor"}.items():
        assert gone in text(track / "101") and gone not in text(track / number)
    assert (len(reference(track / "228")), len(reference(track / "230"))) == (7, 8)
    assert Counter(read(track / "231").kinds.values())["class"] == 7 + 2 * 2


def test_true_cells_that_are_not_asked_for_are_excluded(track):
    [cell] = read_alignment(Document.at(track / "101/evaluationexclusion.rdf"))
    assert local_name(cell.source) == local_name(cell.target) == "first"


def test_the_seed_decides_every_byte(seed, tmp_path):
    def files(name, number):
        generate(seed, output=tmp_path / name, tests=["252-4", "231"], seed=number)
        return [path.read_bytes() for path in sorted((tmp_path / name).rglob("*.*"))]

    assert files("a", 1) == files("b", 1) != files("c", 2)


def test_the_published_benchmark_asks_for_no_cell_that_ours_lacks(oaei, tmp_path):
    generate(oaei / "tracks/benchmark/101/onto.rdf", output=tmp_path, tests=[248])
    published = read_alignment(Document.at(oaei / "tracks/benchmark/248/refalign.rdf"))
    assert {cell.source for cell in published} <= reference(tmp_path / "248").keys()


def test_obo_synonyms_do_not_give_a_renamed_class_away(oaei, tmp_path):
    generate(oaei / "tracks/anatomy/mouse-human/source.rdf", output=tmp_path, tests=[202])
    assert "spinal" in (tmp_path / "202/source.rdf").read_text()
    assert "spinal" not in text(tmp_path / "202")


def test_scalability_has_the_stated_sizes_and_names(tmp_path):
    assert generate(sizes=[1000, 50], output=tmp_path).column("entities") == [50, 1000]
    case = tmp_path / "scale-1000"
    assert len(read(case, "source").kinds) == len(read(case).kinds) == len(reference(case)) == 1000
    assert_right(case)
    found = {cell[:2] for cell in equal_names(case / "source.rdf", case / "target.rdf")}
    assert len(found) == 800 and found <= reference(case).items()


def test_scalability_is_streamed(tmp_path):
    tracemalloc.start()
    generate(sizes=[5000], output=tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "scale-5000/source.rdf").stat().st_size / 2


def test_interoperability_offers_one_task(seed, tmp_path):
    cases = [
        tmp_path / name for name in generate(seed, output=tmp_path, series="interoperability").column("test")
    ]
    assert len(cases) == 10
    for case in cases:
        assert reference(case) == reference(cases[0])
        assert (read(case).kinds, read(case).parents) == (read(cases[0]).kinds, read(cases[0]).parents)
        assert (b"/owl#" in read(case).ntriples) == case.name.startswith("owl")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tests": ["205"]}, "needs a list of synonyms"),
        ({"tests": ["999"]}, "no benchmark test"),
        ({"alter": {"renam": 1}}, "Did you mean rename"),
        ({"alter": {"rename": 20}}, "between 0 and 1"),
        ({"sizes": [100]}, "takes no ontology"),
        ({"series": "scale"}, "no series"),
    ],
)
def test_bad_requests(seed, tmp_path, options, message):
    with pytest.raises(OmkgError, match=message):
        generate(seed, output=tmp_path / "new", **options)
    assert not (tmp_path / "new").exists()


def test_nothing_is_overwritten(seed):
    with pytest.raises(OmkgError, match="already exists"):
        generate(seed, output=seed.parent)
