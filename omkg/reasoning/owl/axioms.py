"""Axioms as plain tuples, named as in OWL's functional syntax."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from omkg.model.namespaces import OWL
from omkg.reasoning.nodes import BACK, DATA, DATATYPE, FORTH, LITERAL, NUMBER, ONE, TERM, Subsumption
from omkg.reasoning.owl.triples import escaped, is_built_in

# A keyword and its arguments, which are nodes. An anonymous expression has the same form.
OwlAxiom = tuple[str, ...]
Terms = Mapping[str, OwlAxiom]

TOP_ROLES = frozenset(
    {FORTH + OWL + "topObjectProperty", BACK + OWL + "topObjectProperty", DATA + OWL + "topDataProperty"}
)
# A rule applies to named individuals alone, so it goes wherever their assertions go.
ASSERTIONS = frozenset(
    {
        "ClassAssertion",
        "ObjectPropertyAssertion",
        "DataPropertyAssertion",
        "NegativeObjectPropertyAssertion",
        "NegativeDataPropertyAssertion",
        "SameIndividual",
        "DifferentIndividuals",
        "DLSafeRule",
    }
)
_INCLUSIONS = {FORTH: "SubObjectPropertyOf", BACK: "SubObjectPropertyOf", DATA: "SubDataPropertyOf"}
# HermiT takes one IRI for one entity, so each kind of node gets a scheme of its own.
_SCHEMES = {FORTH: "object:", DATA: "data:", ONE: "individual:"}


@dataclass(frozen=True, eq=False)
class Logic:
    """All that an ontology states, without its annotations."""

    classes: tuple[str, ...]
    roles: tuple[str, ...]
    axioms: tuple[OwlAxiom, ...]
    terms: Terms


def as_axiom(inclusion: Subsumption) -> OwlAxiom:
    return (_INCLUSIONS.get(inclusion[0][0], "SubClassOf"), *inclusion)


def is_plain(axiom: OwlAxiom, terms: Terms) -> bool:
    """Whether it puts one named class below another."""
    return axiom[0] == "SubClassOf" and axiom[1] not in terms and axiom[2] not in terms


def parts(axiom: OwlAxiom, terms: Terms) -> Iterator[OwlAxiom]:
    """The axiom and each expression in it."""
    pending, seen = [axiom], set()
    while pending:
        yield (part := pending.pop())
        for node in part[1:]:
            if node in terms and node not in seen:
                seen.add(node)
                pending.append(terms[node])


def signature(axiom: OwlAxiom, terms: Terms) -> set[str]:
    """The classes, properties, individuals and datatypes in an axiom."""
    return {
        FORTH + node[1:] if node[0] == BACK else node
        for part in parts(axiom, terms)
        for node in part[1:]
        if node[0] not in (LITERAL, NUMBER) and node not in terms
    }


def iri_of(node: str) -> str:
    """The name that HermiT knows an entity by."""
    if node[0] == DATATYPE:
        return escaped(node[1:])
    if node[0] in _SCHEMES:
        return node[1:] if node[0] != ONE and is_built_in(node[1:]) else _SCHEMES[node[0]] + escaped(node[1:])
    return node if node.startswith(OWL) and node.isascii() else "class:" + escaped(node)


def node_of(iri: str) -> str:
    """The reverse of `iri_of` for a class or a property, without its sign."""
    return iri if iri.startswith(OWL) else unquote(iri.partition(":")[2])


def functional(axioms: Iterable[OwlAxiom], terms: Terms) -> str:
    """The axioms as an ontology in functional syntax."""
    written: dict[str, str] = {}

    def whole(axiom: OwlAxiom) -> str:
        return f"{axiom[0]}({' '.join([written.get(node) or first(node) for node in axiom[1:]])})"

    def first(node: str) -> str:
        written[node] = whole(terms[node]) if node in terms else _word(node)
        return written[node]

    return "Ontology(<merge:>\n" + "\n".join(map(whole, axioms)) + "\n)"


@lru_cache(2**14)
def _word(node: str) -> str:
    if node[0] == BACK:
        return f"ObjectInverseOf({_word(FORTH + node[1:])})"
    if node[0] == LITERAL:
        return node
    if node.startswith(ONE + TERM):
        return "_:" + "".join(filter(str.isalnum, node))
    return node[1:] if node[0] == NUMBER else f"<{iri_of(node)}>"
