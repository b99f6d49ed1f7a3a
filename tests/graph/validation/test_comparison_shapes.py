"""Each shape of a comparison is broken in turn, and the gate and pyshacl must both notice."""

import pyoxigraph
import pytest

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.conformance import violations
from omkg.graph.validation.shapes import stored_violations
from omkg.model.namespaces import PROLOGUE

CONTEXT = """<:campaign> a omkg:Campaign . <:test> a omkg:TestCase . <:m> a qb:MeasureProperty .
<:a> a omkg:System . <:b> a omkg:System . <:run1> a omkg:Run . <:run2> a omkg:Run ."""
VALID = """
<:c> a omkg:SystemComparison ; omkg:comparedCampaign <:campaign> ; omkg:comparedOn <:test> ;
    omkg:comparedMeasure <:m> ; omkg:pValueCorrection "holm" ; omkg:significanceLevel 0.05e0 ;
    omkg:finding <:pair>, <:rank> ; omkg:comparedRun <:run1>, <:run2> ;
    prov:generatedAtTime "2027-01-01T00:00:00Z"^^xsd:dateTime .
<:pair> a omkg:PairFinding ; omkg:systemA <:a> ; omkg:systemB <:b> ; omkg:campaignOfA <:campaign> ;
    omkg:campaignOfB <:campaign> ; omkg:valueOfA 0.5e0 ; omkg:valueOfB 0.6e0 ; omkg:changeFromAToB 0.1e0 ;
    omkg:bootstrapLow 0e0 ; omkg:bootstrapHigh 0.2e0 ; omkg:significanceTest "wilcoxon" ; omkg:pValue 0.3e0 ;
    omkg:cellsLost 2 .
<:rank> a omkg:RankFinding ; omkg:comparedSystem <:a> ; omkg:comparedValue 0.5e0 ; omkg:bootstrapLow 0.4e0 ;
    omkg:bootstrapHigh 0.7e0 ; omkg:friedmanRank 1.5e0 .
"""


def broken_rules(turtle):
    database = pyoxigraph.Store()
    for graph, text in (("urn:g", turtle), ("urn:context", CONTEXT)):
        text = PROLOGUE + text.replace("<:", "<urn:x:")
        database.load(text, pyoxigraph.RdfFormat.TURTLE, to_graph=pyoxigraph.NamedNode(graph))
    found = stored_violations(Reader(database, Iri("urn:x:")), ["urn:g"]), violations(database)
    own = ("urn:x:c", "urn:x:pair", "urn:x:rank")
    return [{each.rule for each in engine if each.node.strip("<>") in own} for engine in found]


def test_the_unbroken_data_conforms():
    assert broken_rules(VALID) == [set(), set()]


@pytest.mark.parametrize(
    ("shape", "old", "new"),
    [
        ("SystemComparison", '"holm"', '"guess"'),
        ("SystemComparison", "0.05e0", "1e0"),
        ("SystemComparison", "<:run1>, <:run2>", "<:run1>"),
        ("PairFinding", "pValue 0.3e0", "pValue 1.3e0"),
        ("PairFinding", "systemB <:b>", "systemB <:test>"),
        ("PairFinding", "bootstrapLow 0e0", "bootstrapLow 0.9e0"),
        ("PairFinding", "cellsLost 2", "cellsLost -2"),
        ("RankFinding", "1.5e0", "0.5e0"),
    ],
)
def test_both_engines_find_each_breach(shape, old, new):
    assert VALID.count(old) == 1
    assert broken_rules(VALID.replace(old, new)) == [{f"omkg:{shape}Shape"}] * 2
