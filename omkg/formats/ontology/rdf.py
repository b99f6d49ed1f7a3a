"""Triples from any of the syntaxes that ontologies come in."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast, get_args

from omkg.formats.files import decode, parse_json, split_name
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt
from omkg.model.namespaces import RDF

if TYPE_CHECKING:
    from pyoxigraph import Quad, Store

# What relative IRIs resolve against when a file names no base. A local path would leak into results.
_BASE = "http://omkg.invalid/"
_LEAD = rb"(?:\xef\xbb\xbf)?\s*+(?:#[^\n]*+\s*+)*+"
# These patterns are compiled as they are used, since most runs need few of them.
_SIGNATURES = {
    "xml": rb"\xff\xfe<|\xfe\xff\0<|(?:\xef\xbb\xbf)?\s*+<(?:[?!]|[\w.:-]+\s|[\w.-]+/?>\s*(?:<|$))",
    "ofn": _LEAD + rb"(?:Prefix|Ontology)\s*\(",
    "omn": _LEAD + rb"(?:Prefix:\s*\S*:\s*<|Ontology:\s*<)",
    "obo": _LEAD + rb"(?:![^\n]*+\s*+)*+(?:(?:format|data)-version:|\[(?:Term|Typedef)\])",
    "json": _LEAD + rb"(?:\{\s*[\"}]|\[\s*[{\[\"]|\[\s*\]\s*\Z)",
    "turtle": (
        _LEAD + rb"(?:(?i:@?prefix\s+\S*:|@?base\s+<)|(?:<[^\s>]*>|_:\S+)\s+(?:\{|(?:a|<\S+>)\s+[<\"_\[]))"
    ),
}
_EXTENSIONS = {
    **dict.fromkeys(("ttl", "nt", "n3", "trig", "nq"), "turtle"),
    **dict.fromkeys(("json", "jsonl", "ndjson", "jsonld"), "json"),
    **{syntax: syntax for syntax in ("ofn", "omn", "obo")},
}
# Strings, IRIs and comments, in which a bracket is only text.
_QUOTED = (
    rb'(?s)"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\]++|\\.)*+"|<[^\s<>]*+>|#[^\n]*+|\\.'
    rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+'"
)
_NODE = rb"(?:<[^\s>]*+>|_:\S++)"
_FIRST_STATEMENT = _LEAD + _NODE + rb"\s+<"
_QUAD = rb'(?m)^%b <\S+> (?:"(?:[^"\\\n]|\\.)*+"\S*|%b) %b ?\.' % (_NODE, _NODE, _NODE)
_LINKED_KEY = rb'"(?:@\w+|\w+:[^"\s]+)"\s*:'
_OBO_GRAPHS = rb'"graphs"\s*:\s*\['
_SYNTAXES = "RDF/XML, Turtle, TriG, N-Quads, JSON-LD, OBO, OWL/XML, or OWL's functional or Manchester syntax"


def syntax_of(data: bytes, name: str) -> str | None:
    """By content first, since a file called source.rdf may hold any syntax."""
    found = (syntax for syntax, signature in _SIGNATURES.items() if re.match(signature, data))
    return next(found, _EXTENSIONS.get(split_name(name)[1]))


def read_triples(data: bytes, name: str) -> Iterator["Quad"]:
    """Leniently: published ontologies hold invalid IRIs and language tags. Named graphs count as one."""
    from pyoxigraph import RdfFormat, parse

    syntax = syntax_of(data, name)
    if syntax is None:
        raise FormatError(name, f"not {_SYNTAXES}")
    if syntax == "json" and re.search(_OBO_GRAPHS, data) and b'"@context"' not in data:
        from omkg.formats.ontology import obographs

        yield from obographs.triples(parse_json(data, name), name)
        return
    if syntax == "json" and not re.search(_LINKED_KEY, data):
        raise FormatError(name, "this JSON is neither JSON-LD nor OBO Graphs")
    turtle = RdfFormat.N_QUADS if _has_quads(data, name) else RdfFormat.TRIG
    rdf_format = {"turtle": turtle, "json": RdfFormat.JSON_LD}.get(syntax, RdfFormat.RDF_XML)
    try:
        yield from parse(
            _as_rdf(data, syntax, name), rdf_format, base_iri=_BASE, lenient=True, rename_blank_nodes=True
        )
    except FormatError:
        raise
    except (SyntaxError, OSError, ValueError) as error:
        raise syntax_error(error, name) from None


def _as_rdf(data: bytes, syntax: str, name: str) -> bytes:
    from omkg.formats.ontology import owl

    if syntax == "xml":
        return _rdf_xml(data, name)
    data = data.removeprefix(b"\xef\xbb\xbf")
    # OBO's brackets do not nest, and its free text need not close them.
    if syntax != "obo":
        check_nesting(data, name, limits.RDF_NESTING if syntax == "turtle" else limits.NESTING)
    if syntax in get_args(owl.OwlSyntax):
        return owl.as_rdf_xml(decode(data, name), cast(owl.OwlSyntax, syntax), name)
    return data


def _has_quads(data: bytes, name: str) -> bool:
    """Whether it is N-Quads, whose first lines may be in the default graph."""
    if split_name(name)[1] == "nq":
        return True
    return bool(re.match(_FIRST_STATEMENT, data) and re.search(_QUAD, data[: 2**20]))


def load_quads(database: "Store", data: bytes, name: str, base: str, loose: str) -> None:
    """Strictly, and with named graphs: this is data for the store. Triples outside any go into the graph `loose`."""
    from pyoxigraph import NamedNode, RdfFormat

    syntax = syntax_of(data, name)
    data = _rdf_xml(data, name) if syntax == "xml" else data.removeprefix(b"\xef\xbb\xbf")
    is_quads = _has_quads(data, name)
    formats = {"xml": RdfFormat.RDF_XML, "json": RdfFormat.JSON_LD}
    if syntax != "xml":
        check_nesting(data, name)
    rdf_format = formats.get(syntax or "", RdfFormat.N_QUADS if is_quads else RdfFormat.TRIG)
    try:
        database.bulk_load(data, rdf_format, base_iri=base, to_graph=NamedNode(loose))
    except (SyntaxError, OSError, ValueError) as error:
        raise syntax_error(error, name) from None


def syntax_error(error: Exception, name: str) -> FormatError:
    cause = re.sub(r"^Parser error (at|between) .*?: ", "", getattr(error, "msg", None) or str(error))
    line = getattr(error, "lineno", None)
    return FormatError(name, excerpt(cause, 200), f"line {line}" if line else "")


def check_nesting(data: bytes, name: str, limit: int = limits.NESTING) -> None:
    """Recursive parsers overflow their stack on deep brackets, which ends the process."""
    if sum(map(data.count, (b"(", b"[", b"{", b"<<"))) <= limit:
        return
    depth = 0
    for bracket in re.findall(rb"[(\[{)\]}]|<<|>>", re.sub(_QUOTED, b"", data)):
        depth = depth + 1 if bracket in b"([{<<" else max(0, depth - 1)
        if depth > limit:
            raise FormatError(name, f"brackets are nested more than {limit:,} deep")


def _rdf_xml(data: bytes, name: str) -> bytes:
    """lxml settles the encoding and the entities, which the RDF parser is stricter or less safe about."""
    from lxml import etree

    from omkg.formats import markup
    from omkg.formats.ontology import owl

    mend = _name_by_iri if b":ID=" in data else lambda _: None
    if text := markup.rewritten_in_pieces(data, f"{{{RDF}}}RDF", mend):
        return text
    root = markup.parse(data, name, deep=True)
    if markup.local(root.tag) == "Ontology" and not any(key.startswith("{" + RDF) for key in root.attrib):
        # The OWL parser recurses, and lists are flat in this syntax, so the usual limit holds.
        root = markup.parse(data, name)
        owl.resolve_iris(root)
        return owl.as_rdf_xml(etree.tostring(root, encoding="unicode"), "owx", name)
    if not root.tag.startswith("{") or markup.local(root.tag) == "html":
        raise FormatError(name, f"this XML is not RDF: it starts with <{excerpt(markup.local(root.tag))}>")
    mend(root)
    return etree.tostring(root, encoding="utf-8")


def _name_by_iri(root: Any) -> None:
    """The parser refuses an `rdf:ID` that is no XML name, such as 3D, but takes the IRI that it stands for."""
    for element in root.iterfind(f".//*[@{{{RDF}}}ID]"):
        if not re.fullmatch(r"[^\W\d][\w.-]*", element.get(f"{{{RDF}}}ID")):
            element.set(f"{{{RDF}}}about", "#" + element.attrib.pop(f"{{{RDF}}}ID"))
