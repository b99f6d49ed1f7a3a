import json
from collections import Counter

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic
from support import write

from omkg.formats.folders import opened
from omkg.formats.ontology.ontologies import read_ontology
from omkg.formats.track.tracks import read_track
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDF, RDFS
from omkg.model.track import Document

TURTLE = f"@prefix : <http://o#> . @prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> .\n"
SYNTAXES = {
    "turtle": TURTLE
    + ':A a owl:Class ; rdfs:subClassOf :B ; rdfs:label "ä" . :p a owl:ObjectProperty . :i a :A .',
    "n-triples": f"""<http://o#A> <{RDFS}subClassOf> <http://o#B> .\n<http://o#A> <{RDFS}label> "ä" .
<http://o#p> <{RDF}type> <{OWL}ObjectProperty> .\n<http://o#i> <{RDF}type> <http://o#A> .\n""",
    "json-ld": f"""{{"@context": {{"o": "http://o#", "r": "{RDFS}"}}, "@graph": [
        {{"@id": "o:A", "r:subClassOf": {{"@id": "o:B"}}, "r:label": "ä"}},
        {{"@id": "o:p", "@type": "{OWL}ObjectProperty"}}, {{"@id": "o:i", "@type": "o:A"}}]}}""",
    "rdf/xml": f"""<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}" xmlns="http://o#" xml:base="http://o">
        <owl:Class rdf:ID="A"><rdfs:subClassOf rdf:resource="#B"/><rdfs:label>ä</rdfs:label></owl:Class>
        <owl:ObjectProperty rdf:ID="p"/><A rdf:ID="i"/></rdf:RDF>""",
    "owl/xml": f"""<Ontology xmlns="{OWL}" ontologyIRI="http://o">
        <Declaration><ObjectProperty IRI="http://o#p"/></Declaration>
        <SubClassOf><Class IRI="http://o#A"/><Class IRI="http://o#B"/></SubClassOf>
        <ClassAssertion><Class IRI="http://o#A"/><NamedIndividual IRI="http://o#i"/></ClassAssertion>
        <AnnotationAssertion><AnnotationProperty IRI="{RDFS}label"/><IRI>http://o#A</IRI><Literal>ä</Literal>
        </AnnotationAssertion></Ontology>""",
    "functional": """Prefix(:=<http://o#>) Ontology(<http://o> Declaration(ObjectProperty(:p))
        SubClassOf(:A :B) ClassAssertion(:A :i) AnnotationAssertion(rdfs:label :A "ä"))""",
    "manchester": """Prefix: : <http://o#>\nOntology: <http://o>\nObjectProperty: p\nClass: B
        Class: A Annotations: rdfs:label "ä" SubClassOf: B\nIndividual: i Types: A""",
}
SYNTAXES["trig"] = SYNTAXES["turtle"].replace(":A a", "<urn:g> { :A a") + "}"
SYNTAXES["n-quads"] = SYNTAXES["n-triples"].replace('"ä" .', '"ä" <urn:g> .')


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_each_syntax_is_told_by_content(tmp_path, syntax):
    ontology = read_ontology(Document.at(write(tmp_path / "source.rdf", SYNTAXES[syntax])))
    kinds = {name.removeprefix("http://o#"): kind for name, kind in ontology.kinds.items()}
    assert kinds == {"A": "class", "B": "class", "p": "property", "i": "instance"}
    assert ontology.labels == {"http://o#A": ("ä",)}
    assert ontology.parents["http://o#A"] == ("http://o#B",)


def test_brackets_in_text_are_not_nesting(tmp_path):
    text = "".join(f':A{n} rdfs:label \'(\', """a " (\n""" . # 1" (\n' for n in range(300))
    assert len(read_ontology(Document.at(write(tmp_path / "o.ttl", TURTLE + text))).labels) == 300


def test_imports_come_from_the_folder_alone(tmp_path):
    imports = (
        "<http://o> owl:imports <http://x/core>, <urn:listed>, <http://127.0.0.1:9/absent>, <urn:outside> ."
    )
    main = write(tmp_path / "in" / "main.ttl", TURTLE + imports)
    write(
        tmp_path / "in" / "core.owl",
        TURTLE + ":A a owl:Class . <http://x/core> owl:imports <http://x/main> .",
    )
    write(tmp_path / "in" / "lib" / "b.ttl", TURTLE + ":B a owl:Class .")
    write(tmp_path / "outside.ttl", TURTLE + ":C a owl:Class .")
    entries = '<uri name="urn:listed" uri="lib/b.ttl"/><uri name="urn:outside" uri="../outside.ttl"/>'
    write(tmp_path / "in" / "catalog-v001.xml", f"<catalog>{entries}</catalog>")
    ontology = read_ontology(Document.at(main))
    assert set(ontology.kinds) == {"http://o#A", "http://o#B"}
    assert set(ontology.unresolved_imports) == {"http://127.0.0.1:9/absent", "urn:outside"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TURTLE + ":A a owl:Class .\n:B a", "line 3"),
        ("just words", "not RDF/XML"),
        ("Ontology(\nSubClassOf(\n))", "line 3: not valid OWL functional syntax$"),
        ("[Term]\nid: X:1\nis_a X:2\n", "line 3: not valid OBO$"),
        ('{"graphs": [{"edges": [{"sub": "X:1"}]}]}', "OBO Graphs JSON: a record lacks 'obj'"),
        ('{"@context": "http://127.0.0.1:9/context", "@id": "a:b", "c": 1}', "context"),
    ],
)
def test_unreadable_ontologies_are_errors(tmp_path, text, message):
    with pytest.raises(FormatError, match=message):
        read_ontology(Document.at(write(tmp_path / "o.owl", text)))


def test_every_ontology_of_the_corpus_parses(oaei):
    documents = set()
    for path in (oaei / "tracks").iterdir():
        with opened(path) as folder:
            documents |= {
                side.path.resolve()
                for case in read_track(folder).cases
                for side in (case.source, case.target)
                if side
            }
    read = {path: read_ontology(Document.at(path)) for path in documents}
    assert len(read) == 45
    assert all(ontology.kinds for ontology in read.values())
    mouse = read[(oaei / "tracks/anatomy/mouse-human/source.rdf").resolve()]
    assert sum("#MA_" in entity for entity in mouse.kinds) == 2737
    incomplete = {path.parent.name for path, ontology in read.items() if ontology.unresolved_imports}
    assert incomplete == {"102", "gbo-gmo", "thirdTestCase"}


@pytest.mark.parametrize("syntax", ["rdf/xml", "turtle"])
def test_a_long_list_whose_members_are_nested(tmp_path, syntax):
    if syntax == "turtle":
        members = f'[ <{RDF}first> "x" ; <{RDF}rest> ' * 1000 + f"<{RDF}nil>" + " ]" * 1000
        text = f"{TURTLE}:A owl:oneOf {members} ."
    else:
        members = "<rdf:rest><rdf:Description><rdf:first>x</rdf:first>" * 1000
        members += "</rdf:Description></rdf:rest>" * 1000
        text = f'<rdf:RDF xmlns:rdf="{RDF}"><rdf:Description>{members}</rdf:Description></rdf:RDF>'
    assert read_ontology(Document.at(write(tmp_path / "o.owl", text))).ntriples.count(b'"x"') == 1000


def test_disos_ten_ontologies(oaei):
    with opened(oaei / "recent/diso/_DISO_OM_ontologies.zip") as folder:
        sizes = {file.path.stem: read_ontology(file).ntriples.count(b"\n") for file in folder.files()}
    assert len(sizes) == 10
    # The two deep ones, as rdflib's own RDF/XML parser counts them.
    assert (sizes["thinkhome"], sizes["uco"]) == (32_358, 14_815)


def test_real_obo_and_manchester_files_against_their_own_lines(oaei):
    path = oaei / "recent/obo/pato_import.obo"
    ontology, lines = read_ontology(Document.at(path)), path.read_text().splitlines()
    tags = Counter(line.partition(":")[0] for line in lines)
    assert Counter(ontology.kinds.values()) == {"class": 244, "property": tags["[Typedef]"]}
    assert sum(map(len, ontology.parents.values())) == tags["is_a"]
    assert ontology.ntriples.count(b"#disjointWith>") == tags["disjoint_from"]
    assert (
        ontology.ntriples.count(b"#propertyChainAxiom>") == tags["holds_over_chain"] + tags["transitive_over"]
    )
    nucleus = read_ontology(Document.at(oaei / "recent/obo/nucleus.owl"))
    assert Counter(nucleus.kinds.values())["class"] == 17
    # Despite its name this is a table of labels, as ROBOT exports it.
    with pytest.raises(FormatError, match="neither JSON-LD nor OBO Graphs"):
        read_ontology(Document.at(oaei / "recent/obo/nucleus.json"))


def test_obo_graphs_state_the_axioms_of_the_same_ontology_in_turtle(tmp_path):
    graph = {
        "nodes": [{"id": "X:1", "lbl": "one", "type": "CLASS"}, {"id": "X:p", "type": "PROPERTY"}],
        "edges": [{"sub": "X:1", "pred": "is_a", "obj": "X:2"}, {"sub": "X:1", "pred": "X:p", "obj": "X:3"}],
        "logicalDefinitionAxioms": [
            {
                "definedClassId": "X:4",
                "genusIds": ["X:2"],
                "restrictions": [{"propertyId": "X:p", "fillerId": "X:1"}],
            }
        ],
        "domainRangeAxioms": [{"predicateId": "X:p", "rangeClassIds": ["X:3"]}],
        "propertyChainAxioms": [{"predicateId": "X:p", "chainPredicateIds": ["X:p", "X:q"]}],
        "equivalentNodesSets": [{"nodeIds": ["X:2", "X:5"]}],
    }
    turtle = f"""{TURTLE} @prefix x: <http://purl.obolibrary.org/obo/X_> .
        x:1 a owl:Class ; rdfs:label "one" ;
            rdfs:subClassOf x:2, [ a owl:Restriction ; owl:onProperty x:p ; owl:someValuesFrom x:3 ] .
        x:p a owl:ObjectProperty ; rdfs:range x:3 ; owl:propertyChainAxiom (x:p x:q) .
        x:2 owl:equivalentClass x:5 .
        x:4 owl:equivalentClass [ a owl:Class ;
            owl:intersectionOf (x:2 [ a owl:Restriction ; owl:onProperty x:p ; owl:someValuesFrom x:1 ]) ] ."""
    read = read_ontology(Document.at(write(tmp_path / "o.owl", json.dumps({"graphs": [graph]}))))
    assert isomorphic(Graph().parse(data=read.ntriples, format="nt"), Graph().parse(data=turtle))
