"""Each constraint is broken in turn, and the gate and pyshacl must both notice."""

import pyoxigraph
import pytest
from pyoxigraph import RdfFormat
from support import ROOT

import omkg
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.conformance import violations
from omkg.graph.validation.shapes import stored_violations
from omkg.model.namespaces import PREFIXES, PROLOGUE

SHA = "ab" * 32
VALID = f"""
<:> a omkg:Repository ; dcterms:title "t" ; omkg:belongsTo omkg:Operator .
<:harvest> a omkg:Harvest ; rdfs:label "h" ; dcterms:identifier "h" ; omkg:harvestDigest "0" .
<:tool> a omkg:Tool ; rdfs:label "T" .
<:system> a omkg:System ; rdfs:label "T" ; doap:revision "1" ; omkg:tool <:tool> .
<:factor> a omkg:Factor ; rdfs:label "k" ; omkg:level 5 .
<:track> a omkg:Track ; rdfs:label "t" .
<:test> a omkg:TestCase ; rdfs:label "t" ; dcat:inSeries <:track> ; omkg:file <:file> .
<:file> a omkg:TestFile ; omkg:role "source" ; omkg:classification omkg:OntologyFile ;
    dcat:byteSize 1 ; spdx:checksum <:sum> .
<:sum> a spdx:Checksum ; spdx:algorithm spdx:checksumAlgorithm_sha256 ; spdx:checksumValue "{SHA}"^^xsd:hexBinary .
<:campaign> a omkg:Campaign ; rdfs:label "c" ; omkg:origin "computed" ; omkg:track <:track> ; omkg:profile <:profile> ;
    dcterms:created "2027-01-01T00:00:00Z"^^xsd:dateTime .
<:total> a omkg:Total ; omkg:totalOf <:campaign> ; omkg:totalFor <:system> .
<:profile> a omkg:Profile ; rdfs:label "p" .
<:run> a omkg:Run ; omkg:campaign <:campaign> ; omkg:system <:system> ; omkg:test <:test> ;
    omkg:repeat 1 ; omkg:status "ok" .
<:activity> a omkg:Measurement ; omkg:origin "computed" ; prov:wasInformedBy <:run> ; omkg:softwareVersion "1" ;
    prov:endedAtTime "2027-01-01T00:00:00Z"^^xsd:dateTime .
<:m> a qb:MeasureProperty ; rdfs:label "m" ; dcterms:identifier "m" ; omkg:direction "cost" ; omkg:aggregation "sum" ;
    rdfs:range xsd:double ; omkg:minimum 0e0 ; omkg:maximum 1e0 .
omkg:run a qb:DimensionProperty ; rdfs:range omkg:Run .
<:cube> a qb:DataSet ; qb:structure <:structure> .
<:structure> a qb:DataStructureDefinition ; qb:component <:measure>, <:dimension> .
<:measure> qb:measure <:m> . <:dimension> qb:dimension omkg:run .
<:o> a qb:Observation ; qb:dataSet <:cube> ; omkg:campaign <:campaign> ; omkg:system <:system> ; omkg:test <:test> ;
    omkg:run <:run> ; omkg:entityKind omkg:AllEntities ; prov:wasGeneratedBy <:activity> ; <:m> 0.5e0 .
<:alignment> omkg:truePositive <:cell> .
<:cell> align:entity1 <a:a> ; align:entity2 <a:b> ; align:relation "=" ; align:measure 1e0 .
<:errors> a omkg:ErrorAnalysis ; omkg:errorsOf <:run> . <:cell> omkg:sibling <:expected> .
<:finding> a omkg:Interpretation ; rdfs:label "i" .
"""
TWIN = VALID[VALID.index("<:o> a") : VALID.index("<:alignment>")].replace("<:o>", "<:twin>")
BREACHES = [
    ("Graph", "omkg:belongsTo omkg:Operator", 'omkg:belongsTo "someone"'),
    ("Repository", 'dcterms:title "t"', 'dcterms:title "t", "u"'),
    ("Harvest", ' ; omkg:harvestDigest "0"', ""),
    ("Tool", 'omkg:Tool ; rdfs:label "T"', "omkg:Tool"),
    ("System", "omkg:tool <:tool>", "omkg:tool <:track>"),
    ("Factor", 'rdfs:label "k"', 'rdfs:label "k }"'),
    ("Track", 'omkg:Track ; rdfs:label "t"', 'omkg:Track ; rdfs:label ""'),
    ("TestCase", "dcat:inSeries <:track> ;", ""),
    ("TestFile", 'omkg:role "source"', 'omkg:role "left"'),
    ("Checksum", SHA, "abcd"),
    ("Campaign", 'omkg:origin "computed" ; omkg:track', 'omkg:origin "dreamt" ; omkg:track'),
    ("Profile", 'rdfs:label "p"', 'rdfs:label "p" ; omkg:dropIdentities "yes"'),
    ("Total", "omkg:totalFor <:system>", "omkg:totalFor <:test>"),
    ("Run", "omkg:repeat 1", "omkg:repeat 0"),
    ("Measurement", "prov:wasInformedBy <:run> ;", ""),
    ("Measure", 'omkg:direction "cost"', 'omkg:direction "up"'),
    ("Result", "omkg:AllEntities", "omkg:Others"),
    ("Interpretation", ' ; rdfs:label "i"', ""),
    ("ErrorAnalysis", " ; omkg:errorsOf <:run>", ""),
    ("Counterpart", "omkg:sibling <:expected>", 'omkg:sibling "expected"'),
    ("Cell", "align:measure 1e0", 'align:measure "high"'),
    ("Cell", "align:entity1 <a:a> ;", ""),
    ("Observation", "qb:dataSet <:cube> ;", ""),
    ("Observation", "; <:m> 0.5e0", ""),
    ("Observation", "0.5e0", "1.5e0"),
    ("Observation", "0.5e0", "-0.5e0"),
    ("Observation", "0.5e0", '"half"'),
    ("Observation", "0.5e0", "0.5e0, 0.6e0"),
    ("Observation", "<:alignment>", TWIN + "<:alignment>"),
    (
        "Observation",
        "<:measure> qb:measure <:m> .",
        "<:measure> qb:measure <:m> . <:structure> qb:component [ qb:attribute <:unit> ; qb:componentRequired true ] .",
    ),
    ("DataSet", "qb:structure <:structure>", "qb:structure <:structure> ; qb:slice <:slice>"),
    ("Structure", "<:measure>, <:dimension>", "<:dimension>"),
    ("Component", "qb:dimension omkg:run", "qb:dimension omkg:run ; qb:componentRequired false"),
    ("Dimension", " ; rdfs:range omkg:Run", ""),
    ("Dimension", "rdfs:range omkg:Run", "rdfs:range skos:Concept"),
]


def broken_rules(turtle):
    """As the gate finds them, and as pyshacl does."""
    database = pyoxigraph.Store()
    database.load(
        PROLOGUE + turtle.replace("<:", "<urn:x:"), RdfFormat.TURTLE, to_graph=pyoxigraph.NamedNode("urn:g")
    )
    gate = stored_violations(Reader(database, Iri("urn:x:")), ["urn:g"])
    return {violation.rule for violation in gate}, {violation.rule for violation in violations(database)}


def test_the_unbroken_data_conforms():
    assert broken_rules(VALID) == (set(), set())


@pytest.mark.parametrize(("shape", "old", "new"), BREACHES)
def test_both_engines_find_each_breach(shape, old, new):
    assert VALID.count(old) == 1
    assert broken_rules(VALID.replace(old, new)) == ({f"omkg:{shape}Shape"},) * 2


def test_every_shape_of_the_core_has_a_breach():
    shapes = pyoxigraph.Store()
    for name in ("omkg", "evaluations", "cube", "errors"):
        shapes.load(path=ROOT / "shapes" / f"{name}.ttl")
    declared = {row["s"].value for row in shapes.query("SELECT ?s { ?s a sh:NodeShape }", prefixes=PREFIXES)}
    assert declared == {f"{PREFIXES['omkg']}{shape}Shape" for shape, _, _ in BREACHES}


def test_every_term_in_use_is_documented(demo_store):
    undocumented = omkg.query("""SELECT DISTINCT ?term {
        { ?s ?term ?o } UNION { ?s ?p ?term }
        FILTER (isIRI(?term) && STRSTARTS(STR(?term), STR(omkg:)))
        FILTER NOT EXISTS { ?term rdfs:label ?label }
    }""")
    assert undocumented.column("term") == []


def test_pyshacl_finds_a_real_campaign_conformant(oaei):
    omkg.evaluate(
        oaei / "tracks/conference",
        sorted((oaei / "results/conference-2018").glob("AML-*")),
        "c",
        measures="weighted_recall",
    )
    assert not omkg.validate(audit=True)
