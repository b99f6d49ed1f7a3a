import pyoxigraph
import pytest
from pyoxigraph import RdfFormat

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.conformance import violations
from omkg.graph.validation.shapes import stored_violations
from omkg.model.namespaces import PROLOGUE

VALID = """
<x:repair> a omkg:Repair ; omkg:repairOf <x:run> ; omkg:isVerified true ; omkg:isMinimum false ;
    omkg:removesCell <x:a> ; omkg:conflict <x:conflict> .
<x:conflict> a omkg:Conflict ; omkg:conflictNumber 1 ; omkg:involvesCell <x:a>, <x:b> ;
    omkg:unsatisfiableClassName "x:Class" .
"""


@pytest.mark.parametrize(
    ("shape", "old", "new"),
    [
        (None, "", ""),
        ("Repair", "omkg:repairOf <x:run> ;", ""),
        ("Repair", "true", '"yes"'),
        ("Repair", "false", "false, true"),
        ("Repair", "removesCell <x:a>", 'removesCell "a"'),
        ("Repair", "conflict <x:conflict>", "conflict 1"),
        ("Conflict", "Number 1", "Number 0"),
        ("Conflict", "omkg:involvesCell <x:a>, <x:b> ;", ""),
        ("Conflict", '"x:Class"', "<x:Class>"),
    ],
)
def test_both_engines_find_each_breach(shape, old, new):
    database = pyoxigraph.Store()
    database.load(PROLOGUE + VALID.replace(old, new), RdfFormat.TURTLE, to_graph=pyoxigraph.NamedNode("x:g"))
    for found in (stored_violations(Reader(database, Iri("x:")), ["x:g"]), violations(database)):
        assert {violation.rule for violation in found} == ({f"omkg:{shape}Shape"} if shape else set())
