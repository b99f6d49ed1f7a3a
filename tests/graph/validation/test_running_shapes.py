"""Each shape of shapes/running.ttl is broken in turn, and the gate and pyshacl must both notice."""

import re

import pyoxigraph
import pytest
from support import ROOT

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.conformance import violations
from omkg.graph.validation.shapes import stored_violations
from omkg.model.namespaces import PROLOGUE

WHEN = '"2027-01-01T00:00:00Z"^^xsd:dateTime'
VALID = f"""
<:tool> a omkg:Tool ; rdfs:label "T" ; omkg:shortName "T" ; omkg:currentVersion <:system> .
<:system> a omkg:System ; rdfs:label "T" ; doap:revision "1" ; omkg:tool <:tool> ; doap:os "linux" .
<:track> a omkg:Track ; rdfs:label "t" .
<:test> a omkg:TestCase ; rdfs:label "t" ; dcat:inSeries <:track> .
<:campaign> a omkg:Campaign ; rdfs:label "c" ; omkg:origin "computed" ; omkg:track <:track> ;
    dcterms:created {WHEN} .
<:run> a omkg:Run ; omkg:campaign <:campaign> ; omkg:system <:system> ; omkg:test <:test> ; omkg:repeat 1 ;
    omkg:status "ok" ; omkg:execution <:execution> .
<:execution> a omkg:Execution ; prov:startedAtTime {WHEN} ; prov:endedAtTime {WHEN} ; omkg:timeLimit 6e1 ;
    omkg:memoryLimit 1000 ; omkg:inputGiven false ; omkg:sharedCores false ; omkg:machineSystem "Linux" ;
    omkg:machineProcessor "p" ; omkg:machineCores 2 ; omkg:machineMemory 2000 .
<:question> a omkg:OracleQuestion ; omkg:askedIn <:execution> ; omkg:questionNumber 1 ; omkg:askedSource "a" ;
    omkg:askedTarget "b" ; omkg:askedRelation "=" ; omkg:oracleAnswer true ; omkg:referenceAnswer false .
<:workflow> a omkg:Workflow ; rdfs:label "w" ; spdx:checksum <:sum> ; omkg:classification omkg:RunLevel ;
    dcterms:created {WHEN} ; dcat:previousVersion <:older> .
<:sum> a spdx:Checksum ; spdx:algorithm spdx:checksumAlgorithm_sha256 ;
    spdx:checksumValue "{"ab" * 32}"^^xsd:hexBinary .
<:generation> a omkg:TestGeneration ; omkg:generatorSeries "benchmark" ; dcterms:description "d" ;
    omkg:generatorConfiguration "{{}}" .
"""
BREACHES = [
    ("Execution", "omkg:timeLimit 6e1", "omkg:timeLimit 0e0"),
    ("ExecutedRun", "omkg:execution <:execution>", "omkg:execution <:test>"),
    ("OracleQuestion", "omkg:oracleAnswer true", 'omkg:oracleAnswer "yes"'),
    ("Workflow", "spdx:checksum <:sum> ;", ""),
    ("TestGeneration", '"benchmark"', '"random"'),
    ("ToolMetadata", 'omkg:shortName "T"', 'omkg:shortName "nine chars"'),
    ("VersionMetadata", '"linux"', '"toaster"'),
]


def broken_rules(turtle):
    database, graph = pyoxigraph.Store(), pyoxigraph.NamedNode("urn:g")
    database.load(PROLOGUE + turtle.replace("<:", "<urn:x:"), pyoxigraph.RdfFormat.TURTLE, to_graph=graph)
    found = stored_violations(Reader(database, Iri("urn:x:")), ["urn:g"]), violations(database)
    return [{violation.rule for violation in engine} for engine in found]


@pytest.mark.parametrize(("shape", "old", "new"), BREACHES)
def test_both_engines_find_each_breach_and_nothing_else(shape, old, new):
    assert VALID.count(old) == 1
    assert broken_rules(VALID.replace(old, new)) == [{f"omkg:{shape}Shape"}] * 2


def test_every_shape_has_a_breach():
    declared = re.findall(r"omkg:(\w+)Shape a ", (ROOT / "shapes/running.ttl").read_text())
    assert declared == [shape for shape, _, _ in BREACHES]
