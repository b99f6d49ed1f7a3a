"""Written EDOAL, read as RDF for what the Alignment API's RDFParser asks of it. The cells are made up."""

import pyoxigraph
from support import write

import omkg

ASKED = """PREFIX a: <http://knowledgeweb.semanticweb.org/heterogeneity/alignment#>
PREFIX e: <http://ns.inria.org/edoal/1.0/#>
SELECT ?onto1 ?onto2 ?source ?one ?two {
    ?alignment a a:Alignment ; a:level "2EDOAL" ; a:type ?type ; a:onto1 ?onto1 ; a:onto2 ?onto2 ; a:map ?cell .
    ?onto1 a:formalism [ a:name ?name1 ; a:uri ?uri1 ] .
    ?onto2 a:formalism [ a:name ?name2 ; a:uri ?uri2 ] .
    ?cell a:relation ?relation ; a:measure ?measure ; a:entity1 ?source ; a:entity2 [ a ?second ] .
    ?source a ?first .
    BIND (STRAFTER(STR(?first), STR(e:)) AS ?one)
    BIND (STRAFTER(STR(?second), STR(e:)) AS ?two)
}"""
INVERSE = '<e:Relation><e:inverse><e:Relation rdf:about="http://t#wrote"/></e:inverse></e:Relation>'
CELLS = [
    ('<entity1 rdf:resource="http://s#by"/>', f"<entity2>{INVERSE}</entity2>"),
    ('<entity1 rdf:resource="http://s#authored"/>', '<entity2 rdf:resource="http://t#wrote"/>'),
    ('<entity1 rdf:resource="http://s#Book"/>', '<entity2 rdf:resource="http://t#Volume"/>'),
    ('<entity1><e:Property rdf:about="http://s#age"/></entity1>', '<entity2 rdf:resource="http://t#years"/>'),
]


def test_ontologies_have_a_formalism_and_every_entity_a_type(tmp_path, omkg_cli):
    cells = "".join(f"<map><Cell>{one}{two}</Cell></map>" for one, two in CELLS)
    spaces = (
        'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://ns.inria.org/edoal/1.0/"'
    )
    given = write(tmp_path / "given.rdf", f"<rdf:RDF {spaces}><Alignment>{cells}</Alignment></rdf:RDF>")
    written = write(tmp_path / "written.rdf", omkg_cli("convert", given, "--to", "alignment").stdout)
    database = pyoxigraph.Store()
    database.load(path=written)
    assert sorted(tuple(term.value for term in row) for row in database.query(ASKED)) == [
        ("http://s", "http://t", "http://s#Book", "Class", "Class"),
        ("http://s", "http://t", "http://s#age", "Property", "Property"),
        ("http://s", "http://t", "http://s#authored", "Relation", "Relation"),
        ("http://s", "http://t", "http://s#by", "Relation", "Relation"),
    ]
    assert omkg.score(written, reference=given)[0]["tp"] == 4
