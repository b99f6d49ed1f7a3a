"""OBO Graphs JSON, as the OWL triples that it stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from omkg.model.alignment import OBO
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt
from omkg.model.namespaces import OWL, RDF, RDFS

Term = NamedNode | BlankNode
Record = Mapping[str, Any]

_TYPES = {"CLASS": "Class", "INDIVIDUAL": "NamedIndividual", "PROPERTY": "ObjectProperty"}
_PROPERTY_TYPES = {"ANNOTATION": "AnnotationProperty", "DATA": "DatatypeProperty"}
_BUILT_IN_EDGES = {
    "is_a": RDFS + "subClassOf",
    "subPropertyOf": RDFS + "subPropertyOf",
    "inverseOf": OWL + "inverseOf",
    "type": RDF + "type",
}
_CURIE = re.compile(r"(?!urn:)([A-Za-z]\w*):(?!//)(.+)")
_STANDARD = {"owl": OWL, "rdf": RDF, "rdfs": RDFS}


def triples(document: Any, name: str) -> Iterator[Quad]:
    try:
        for graph in document["graphs"]:
            yield from _graph(graph)
    except KeyError as error:
        raise FormatError(name, f"not valid OBO Graphs JSON: a record lacks {error}") from None
    except (TypeError, AttributeError, ValueError) as error:
        raise FormatError(name, f"not valid OBO Graphs JSON ({excerpt(str(error))})") from None


def _graph(graph: Record) -> Iterator[Quad]:
    if "://" in graph.get("id", ""):
        yield _triple(_named(graph["id"]), RDF + "type", NamedNode(OWL + "Ontology"))
    for node in graph.get("nodes", ()):
        yield from _node(node)
    individuals = {node["id"] for node in graph.get("nodes", ()) if node.get("type") == "INDIVIDUAL"}
    for edge in graph.get("edges", ()):
        yield from _edge(edge, edge["sub"] in individuals)
    for group in graph.get("equivalentNodesSets", ()):
        first, *others = group["nodeIds"]
        predicate = OWL + ("sameAs" if first in individuals else "equivalentClass")
        yield from (_triple(_named(first), predicate, _named(other)) for other in others)
    for axiom in graph.get("logicalDefinitionAxioms", ()):
        yield from _definition(axiom)
    for axiom in graph.get("domainRangeAxioms", ()):
        for end in ("domain", "range"):
            classes = map(_named, axiom.get(f"{end}ClassIds", ()))
            yield from (_triple(_named(axiom["predicateId"]), RDFS + end, each) for each in classes)
    for axiom in graph.get("propertyChainAxioms", ()):
        steps = list(map(_named, axiom["chainPredicateIds"]))
        yield from _list(_named(axiom["predicateId"]), OWL + "propertyChainAxiom", steps)


def _node(node: Record) -> Iterator[Quad]:
    entity = _named(node["id"])
    if (stated := node.get("type")) and stated not in _TYPES:
        raise ValueError(f"a node's type is {', '.join(_TYPES)}, not {stated!r}")
    if declared := _PROPERTY_TYPES.get(node.get("propertyType", "")) or _TYPES.get(stated or ""):
        yield _triple(entity, RDF + "type", NamedNode(OWL + declared))
    if node.get("lbl"):
        yield _triple(entity, RDFS + "label", Literal(node["lbl"]))


def _edge(edge: Record, of_individual: bool) -> Iterator[Quad]:
    """Between classes, an edge of any other property is an existential restriction."""
    subject, value = _named(edge["sub"]), _named(edge["obj"])
    if edge["pred"] in _BUILT_IN_EDGES:
        yield _triple(subject, _BUILT_IN_EDGES[edge["pred"]], value)
    elif of_individual or _named(edge["pred"]).value.startswith((OWL, RDF, RDFS)):
        yield Quad(subject, _named(edge["pred"]), value)
    else:
        restriction = BlankNode()
        yield _triple(subject, RDFS + "subClassOf", restriction)
        yield from _some(restriction, edge["pred"], edge["obj"])


def _definition(axiom: Record) -> Iterator[Quad]:
    operands: list[Term] = list(map(_named, axiom.get("genusIds", ())))
    for restriction in axiom.get("restrictions", ()):
        operands.append(node := BlankNode())
        yield from _some(node, restriction["propertyId"], restriction["fillerId"])
    defined = operands[0] if len(operands) == 1 else BlankNode()
    if operands:
        yield _triple(_named(axiom["definedClassId"]), OWL + "equivalentClass", defined)
    if len(operands) > 1:
        yield _triple(defined, RDF + "type", NamedNode(OWL + "Class"))
        yield from _list(defined, OWL + "intersectionOf", operands)


def _some(restriction: BlankNode, role: str, filler: str) -> Iterator[Quad]:
    yield _triple(restriction, RDF + "type", NamedNode(OWL + "Restriction"))
    yield _triple(restriction, OWL + "onProperty", _named(role))
    yield _triple(restriction, OWL + "someValuesFrom", _named(filler))


def _list(owner: Term, predicate: str, members: Sequence[Term]) -> Iterator[Quad]:
    for member in members:
        link = BlankNode()
        yield _triple(owner, predicate, link)
        yield _triple(link, RDF + "first", member)
        owner, predicate = link, RDF + "rest"
    yield _triple(owner, predicate, NamedNode(RDF + "nil"))


def _named(identifier: str) -> NamedNode:
    """An IRI, or an OBO identifier such as GO:0005634."""
    if curie := _CURIE.fullmatch(identifier):
        return NamedNode(_STANDARD.get(curie[1], f"{OBO}{curie[1]}_") + curie[2])
    return NamedNode(identifier if ":" in identifier else OBO + identifier)


def _triple(subject: Term, predicate: str, value: Term | Literal) -> Quad:
    return Quad(subject, NamedNode(predicate), value)
