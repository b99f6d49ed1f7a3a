"""Each shape of shapes/ranking.ttl is broken in turn, and the gate and pyshacl must both notice."""

import pyoxigraph
import pytest
from support import ROOT

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.conformance import violations
from omkg.graph.validation.shapes import stored_violations
from omkg.model.namespaces import PREFIXES, PROLOGUE

VALID = """
<:survey> a omkg:Survey ; rdfs:label "s" ; omkg:criterion <:a>, <:b> .
<:a> a omkg:Criterion ; rdfs:label "a" ; omkg:position 1 .
<:b> a omkg:Criterion ; rdfs:label "b" ; omkg:position 2 .
<:answer> a omkg:Answer ; omkg:belongsTo omkg:Operator ; omkg:survey <:survey> ; omkg:pseudonym "expert-0a" ;
    omkg:importance 1e0 ; omkg:consistencyRatio 0e0 ; omkg:judgement <:ja>, <:jb> .
<:ja> a omkg:Judgement ; omkg:criterion <:a> ; omkg:bestToOther 1 ; omkg:otherToWorst 3 .
<:jb> a omkg:Judgement ; omkg:criterion <:b> ; omkg:bestToOther 3 ; omkg:otherToWorst 1 .
<:set> a omkg:WeightSet, omkg:WeightEstimate ; omkg:weight <:wa>, <:wb> ; omkg:survey <:survey> ;
    omkg:engine "numpy" ; omkg:priorShape 1e-2 ; omkg:priorRate 1e-2 ; omkg:samplingSeed 0 ;
    omkg:expertCount 1 ; omkg:effectiveDraws 9e3 .
<:wa> a omkg:Weight ; rdfs:label "a" ; omkg:weightValue 0.7e0 ;
    omkg:credibleLow 0.5e0 ; omkg:credibleHigh 0.9e0 .
<:wb> a omkg:Weight ; rdfs:label "b" ; omkg:weightValue 0.3e0 .
<:pair> a omkg:Precedence ; omkg:ahead <:wa> ; omkg:behind <:wb> ; omkg:chance 0.95e0 .
<:ranking> a omkg:Ranking ; omkg:rankingOf <:campaign> ; omkg:weightSet <:set> ; omkg:aggregatedBy "mean" ;
    omkg:standing <:standing> .
<:standing> a omkg:Standing ; omkg:rankedSystem <:system> ; omkg:ecp 0.8e0 ; omkg:ecpRank 1 ;
    prov:wasDerivedFrom <:observation> .
<:placing> a omkg:Placing ; omkg:position 3 ; omkg:chance 0.25e0 .
<:table> a omkg:ResultTable ; spdx:checksum <:sum> .
<:task> a omkg:TaskProfile ; rdfs:label "t" ;
    omkg:needsSpeed 1 ; omkg:needsAutomatic 3 ; omkg:needsPrecision 5 ; omkg:needsRecall 5 .
<:ours> a qb:DataSet ; dcterms:isPartOf <:campaign> ; omkg:origin "computed" ;
    qb:structure [ qb:component [ qb:measure omkg:recall ] ] .
<:theirs> a qb:DataSet ; dcterms:isPartOf <:campaign> ; omkg:origin "published" ;
    qb:structure [ qb:component [ qb:measure omkg:runtime ] ] .
<:campaign> a omkg:Campaign . <:system> a omkg:System .
<:observation> a qb:Observation . <:sum> a spdx:Checksum .
"""
BREACHES = [
    ("Survey", "omkg:criterion <:a>, <:b>", "omkg:criterion <:a>"),
    ("Criterion", "omkg:position 2", "omkg:position 0"),
    ("Answer", "expert-0a", "A real name"),
    ("Answer", "omkg:belongsTo omkg:Operator ;", ""),
    ("Answer", "<:ja>, <:jb>", "<:ja>"),
    ("Judgement", "omkg:bestToOther 3", "omkg:bestToOther 10"),
    ("WeightSet", "0.3e0", "0.4e0"),
    ("WeightEstimate", "9e3", "9e1"),
    ("WeightEstimate", "omkg:samplingSeed 0 ;", ""),
    ("Weight", "omkg:credibleHigh 0.9e0", "omkg:credibleHigh 0.4e0"),
    ("Precedence", "0.95e0", "1.5e0"),
    ("Precedence", "omkg:behind <:wb>", "omkg:behind <:wa>"),
    ("Ranking", '"mean"', '"median"'),
    ("Standing", "<:observation> .\n<:placing>", "<:system> .\n<:placing>"),
    ("Placing", "0.25e0", "-0.25e0"),
    ("ResultTable", " ; spdx:checksum <:sum>", ""),
    ("TaskProfile", "omkg:needsSpeed 1", "omkg:needsSpeed 2"),
    ("SingleOrigin", "omkg:runtime", "omkg:recall"),
]


@pytest.fixture(scope="module")
def own_shapes():
    shapes = pyoxigraph.Store()
    shapes.load(path=ROOT / "shapes" / "ranking.ttl")
    rows = shapes.query("SELECT ?s { ?s a sh:NodeShape }", prefixes=PREFIXES)
    return {row["s"].value.replace(PREFIXES["omkg"], "omkg:") for row in rows}


def broken_rules(turtle, own_shapes):
    """As the gate finds them, and as pyshacl does. The core's resources are only sketched here."""
    database, graph = pyoxigraph.Store(), pyoxigraph.NamedNode("urn:g")
    database.load(PROLOGUE + turtle.replace("<:", "<urn:x:"), pyoxigraph.RdfFormat.TURTLE, to_graph=graph)
    engines = stored_violations(Reader(database, Iri("urn:x:")), ["urn:g"]), violations(database)
    return [{violation.rule for violation in found} & own_shapes for found in engines]


def test_the_unbroken_data_conforms(own_shapes):
    assert broken_rules(VALID, own_shapes) == [set(), set()]


@pytest.mark.parametrize(("shape", "old", "new"), BREACHES)
def test_both_engines_find_each_breach(own_shapes, shape, old, new):
    assert VALID.count(old) == 1
    assert broken_rules(VALID.replace(old, new), own_shapes) == [{f"omkg:{shape}Shape"}] * 2


def test_every_shape_has_a_breach(own_shapes):
    assert own_shapes == {f"omkg:{shape}Shape" for shape, _, _ in BREACHES}
