"""A long XML document is rewritten in pieces, to the same text as a short one is at once."""

import pytest
from lxml import etree

from omkg.formats import markup
from omkg.formats.ontology.rdf import read_triples
from omkg.model.errors import FormatError
from omkg.model.namespaces import RDF

ROOT = f"{{{RDF}}}RDF"
CLASSES = "".join(
    f'<t:C rdf:ID="{n}D" t:note="a > b"><!-- remark -->\r\n<t:p rdf:resource="&t;{n}"/>'
    f"<t:q>café <![CDATA[<{n}>]]></t:q><t:r><t:C><t:q>{'long ' * n}</t:q></t:C></t:r></t:C>\n"
    for n in range(40)
)
DOCUMENT = (
    '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE rdf:RDF [<!ENTITY t "http://t#">]>'
    f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:t="&t;">\n{CLASSES}</rdf:RDF>'
).encode("latin-1")


@pytest.mark.parametrize("size", [200, 333, 1024])
def test_the_pieces_make_up_the_whole(monkeypatch, size):
    whole = etree.tostring(markup.parse(DOCUMENT, "o.rdf"), encoding="utf-8")
    monkeypatch.setattr(markup, "_PIECE", size)
    assert markup.rewritten_in_pieces(DOCUMENT, ROOT, lambda _: None) == whole
    assert "http://omkg.invalid/#3D" in {quad.subject.value for quad in read_triples(DOCUMENT, "o.rdf")}


@pytest.mark.parametrize("faulty", [DOCUMENT[:-300], DOCUMENT.replace(b"&t;20", b"&u;20")])
def test_a_fault_has_the_same_message(monkeypatch, faulty):
    with pytest.raises(FormatError) as at_once:
        list(read_triples(faulty, "o.rdf"))
    monkeypatch.setattr(markup, "_PIECE", 200)
    with pytest.raises(FormatError) as in_pieces:
        list(read_triples(faulty, "o.rdf"))
    assert str(in_pieces.value) == str(at_once.value)
