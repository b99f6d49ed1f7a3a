"""The syntaxes that state OWL axioms, not triples: OWL/XML, functional and Manchester syntax, and OBO."""

import re
from typing import Any, Literal
from urllib.parse import urljoin

from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt
from omkg.model.namespaces import OWL, RDF, RDFS, XSD

OwlSyntax = Literal["owx", "ofn", "omn", "obo"]

_TITLES = {"owx": "OWL/XML", "ofn": "OWL functional syntax", "omn": "OWL Manchester syntax", "obo": "OBO"}
_STANDARD = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}
_DECLARATIONS = {"ofn": "Prefix({}:=<{}>)", "omn": "Prefix: {}: <{}> "}
_TAGGED_TEXT = re.compile(r'("(?:[^"\\]++|\\.)*+")(@[\w-]+)?', re.DOTALL)
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:")


def as_rdf_xml(text: str, syntax: OwlSyntax, name: str) -> bytes:
    """The same axioms as RDF/XML."""
    import pyhornedowl
    from pyhornedowl.model import DisjointClasses

    from omkg.formats.ontology import obo

    if syntax in _DECLARATIONS:
        text = _standard_prefixes(text, syntax) + _with_hyphens_in_tags(text)
    else:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        ontology = pyhornedowl.open_ontology_from_string(text + "\n", syntax)
        if syntax == "obo":
            obo.complete(ontology, text)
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
        raise _refusal(str(error), syntax, name) from None


def _standard_prefixes(text: str, syntax: OwlSyntax) -> str:
    """OWL predeclares these four, but the parser does not."""
    absent = (prefix for prefix in _STANDARD if not re.search(rf"Prefix\s*[(:]\s*{prefix}:", text))
    return "".join(_DECLARATIONS[syntax].format(prefix, _STANDARD[prefix]) for prefix in absent)


def _with_hyphens_in_tags(text: str) -> str:
    """Java writes a locale as en_US, which the parser refuses as a language tag."""
    if not re.search(r'"@[A-Za-z]+_', text):
        return text
    return _TAGGED_TEXT.sub(lambda found: found[1] + (found[2] or "").replace("_", "-"), text)


def _refusal(dump: str, syntax: OwlSyntax, name: str) -> FormatError:
    """The parser's errors are dumps of Rust values. Keep the line, and the first words in quotes."""
    line = re.search(r"line_col: \w+\(\((\d+),", dump)
    words = None if line else re.search(r'"([^"]+)"', dump)
    cause = f"not valid {_TITLES[syntax]}" + (f" ({excerpt(words[1])})" if words else "")
    return FormatError(name, cause, f"line {line[1]}" if line else "")


def resolve_iris(root: Any) -> None:
    """Make an OWL/XML tree's IRIs absolute, since the parser ignores `xml:base`."""
    for element in root.iterfind(".//*[@IRI]"):
        element.set("IRI", _absolute(element.get("IRI"), element))
    for element in root.iter("{*}IRI"):
        element.text = _absolute((element.text or "").strip(), element)


def _absolute(iri: str, element: Any) -> str:
    base = None if _ABSOLUTE.match(iri) else element.base
    if not base or not _ABSOLUTE.match(base):
        return iri
    if iri.startswith("#"):
        return base.partition("#")[0] + iri
    # The OWL API cuts the base off the front of an IRI, wherever that leaves it.
    if base.endswith(("#", "/")) or iri.startswith("/"):
        return base + iri
    try:
        return urljoin(base, iri)
    except ValueError:
        return iri
