"""Triples from any of the syntaxes that ontologies come in."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from omkg.formats import markup
from omkg.formats.files import decode, split_name
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDF, RDFS, XSD

if TYPE_CHECKING:
    from pyoxigraph import Quad

# What relative IRIs resolve against when a file names no base. A local path would leak into results.
_BASE = "http://omkg.invalid/"
_LEAD = rb"(?:\xef\xbb\xbf)?\s*+(?:#[^\n]*+\s*+)*+"
_SIGNATURES = {
    "xml": re.compile(
        rb"\xff\xfe<|\xfe\xff\0<|(?:\xef\xbb\xbf)?\s*+<(?:[?!]|[\w.:-]+\s|[\w.-]+/?>\s*(?:<|$))"
    ),
    "functional": re.compile(_LEAD + rb"(?:Prefix|Ontology)\s*\("),
    "json-ld": re.compile(_LEAD + rb"(?:\{\s*[\"}]|\[\s*\{)"),
    "turtle": re.compile(
        _LEAD + rb"(?:(?i:@?prefix\s+\S*:|@?base\s+<)|(?:<[^\s>]*>|_:\S+)\s+(?:a|<\S+>)\s+[<\"_\[])"
    ),
}
_EXTENSIONS = {"ttl": "turtle", "nt": "turtle", "n3": "turtle", "jsonld": "json-ld", "ofn": "functional"}
# Strings, IRIs and comments, in which a bracket is only text.
_QUOTED = re.compile(
    rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\]++|\\.)*+"|<[^\s<>]*+>|#[^\n]*+|\\.'
    rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+'",
    re.DOTALL,
)
_FIRST_QUAD = re.compile(rb'\S+ <\S+> (?:"(?:[^"\\]|\\.)*+"\S*|\S+) <\S+> ?\.')
_STANDARD = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}


def syntax_of(data: bytes, name: str) -> str | None:
    """By content first, since a file called source.rdf may hold any syntax."""
    found = (syntax for syntax, signature in _SIGNATURES.items() if signature.match(data))
    return next(found, _EXTENSIONS.get(split_name(name)[1]))


def read_triples(data: bytes, name: str) -> Iterator["Quad"]:
    """Leniently: published ontologies hold invalid IRIs and language tags."""
    from pyoxigraph import RdfFormat, parse

    syntax = syntax_of(data, name)
    if syntax is None:
        raise FormatError(name, "not RDF/XML, Turtle, N-Triples, JSON-LD, OWL/XML or OWL functional syntax")
    if syntax == "xml":
        data = _rdf_xml(data, name)
    else:
        data = data.removeprefix(b"\xef\xbb\xbf")
        check_nesting(data, name, limits.RDF_NESTING if syntax == "turtle" else limits.NESTING)
    if syntax == "functional":
        data = _from_owl(_with_standard_prefixes(decode(data, name)), "ofn", name)
    rdf_format = {"turtle": RdfFormat.TURTLE, "json-ld": RdfFormat.JSON_LD}.get(syntax, RdfFormat.RDF_XML)
    try:
        yield from parse(data, rdf_format, base_iri=_BASE, lenient=True, rename_blank_nodes=True)
    except (SyntaxError, OSError, ValueError) as error:
        raise syntax_error(error, name) from None


def read_quads(data: bytes, name: str, base: str) -> Iterator["Quad"]:
    """Strictly, and with named graphs: this is data for the store."""
    from pyoxigraph import RdfFormat, parse

    syntax = syntax_of(data, name)
    data = _rdf_xml(data, name) if syntax == "xml" else data.removeprefix(b"\xef\xbb\xbf")
    is_quads = split_name(name)[1] == "nq" or _FIRST_QUAD.match(data)
    formats = {"xml": RdfFormat.RDF_XML, "json-ld": RdfFormat.JSON_LD}
    if syntax != "xml":
        check_nesting(data, name)
    try:
        yield from parse(
            data, formats.get(syntax or "", RdfFormat.N_QUADS if is_quads else RdfFormat.TRIG), base_iri=base
        )
    except (SyntaxError, OSError, ValueError) as error:
        raise syntax_error(error, name) from None


def syntax_error(error: Exception, name: str) -> FormatError:
    cause = re.sub(r"^Parser error (at|between) .*?: ", "", getattr(error, "msg", None) or str(error))
    line = getattr(error, "lineno", None)
    return FormatError(name, cause, f"line {line}" if line else "")


def check_nesting(data: bytes, name: str, limit: int = limits.NESTING) -> None:
    """Recursive parsers overflow their stack on deep brackets, which ends the process."""
    if sum(map(data.count, (b"(", b"[", b"{", b"<<"))) <= limit:
        return
    depth = 0
    for bracket in re.findall(rb"[(\[{)\]}]|<<|>>", _QUOTED.sub(b"", data)):
        depth = depth + 1 if bracket in b"([{<<" else max(0, depth - 1)
        if depth > limit:
            raise FormatError(name, f"brackets are nested more than {limit:,} deep")


def _rdf_xml(data: bytes, name: str) -> bytes:
    """lxml settles the encoding and the entities, which the RDF parser is stricter or less safe about."""
    from lxml import etree

    root = markup.parse(data, name, deep=True)
    text = etree.tostring(root, encoding="utf-8")
    if markup.local(root.tag) == "Ontology" and not any(key.startswith("{" + RDF) for key in root.attrib):
        # The OWL parser recurses, and lists are flat in this syntax, so the usual limit holds.
        markup.parse(text, name)
        return _from_owl(text.decode(), "owx", name)
    if not root.tag.startswith("{") or markup.local(root.tag) == "html":
        raise FormatError(name, f"this XML is not RDF: it starts with <{markup.local(root.tag)}>")
    return text


def _with_standard_prefixes(text: str) -> str:
    """OWL predeclares these four, but the parser does not."""
    absent = (prefix for prefix in _STANDARD if not re.search(rf"Prefix\s*\(\s*{prefix}:", text))
    return "".join(f"Prefix({prefix}:=<{_STANDARD[prefix]}>)" for prefix in absent) + text


def _from_owl(text: str, syntax: str, name: str) -> bytes:
    import pyhornedowl
    from pyhornedowl.model import DisjointClasses

    try:
        ontology = pyhornedowl.open_ontology_from_string(text, syntax)  # type: ignore[arg-type]
        # Its RDF writer makes only the first of several disjoint classes disjoint with the rest.
        for axiom in ontology.get_axioms() if "DisjointClasses" in text else ():
            if isinstance(group := axiom.component, DisjointClasses):
                for start in range(1, len(members := group.first) - 1):
                    ontology.add_axiom(DisjointClasses(members[start:]))
        return ontology.save_to_string("rdf").encode()
    except BaseException as error:
        # A Rust panic is not an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise FormatError(name, f"not valid OWL ({str(error)[:300]})") from None
