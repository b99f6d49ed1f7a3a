"""Each shape of a challenge is broken in turn."""

import pyoxigraph
import pytest

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.shapes import stored_violations
from omkg.model.namespaces import PROLOGUE

VALID = """
<urn:c> a omkg:Challenge ; dcterms:identifier "0a" ; omkg:submissionsPerDay 5 ; omkg:hidesLeaderboard false .
<urn:t> a omkg:Team ; rdfs:label "Eager" ; omkg:teamIn <urn:c> .
<urn:u> a omkg:Upload ; omkg:uploadedBy <urn:t> ; dcterms:identifier "1b" ; omkg:uploadedFile <urn:f> ;
    dcterms:dateSubmitted "2027-01-01T00:00:00Z"^^xsd:dateTime ; omkg:chosenAt "2027-01-02T00:00:00Z"^^xsd:dateTime .
"""


@pytest.mark.parametrize(
    ("shapes", "old", "new"),
    [
        ((), "", ""),
        (("Challenge",), "PerDay 5", "PerDay 0"),
        (("Team",), '"Eager" ;', '"Eager" ; omkg:tokenDigest "the link itself" ;'),
        (("Upload",), "uploadedBy <urn:t>", "uploadedBy <urn:c>"),
        (("Upload",), '"1b"', '"../1b"'),
    ],
)
def test_each_breach_is_found(shapes, old, new):
    database = pyoxigraph.Store()
    text = PROLOGUE + VALID.replace(old, new)
    database.load(text, pyoxigraph.RdfFormat.TURTLE, to_graph=pyoxigraph.NamedNode("urn:g"))
    found = stored_violations(Reader(database, Iri("urn:")), ["urn:g"])
    assert {each.rule for each in found} == {f"omkg:{shape}Shape" for shape in shapes}
