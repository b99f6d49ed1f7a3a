"""The logical triples of an ontology, and what kind of entity each IRI names."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

import pyoxigraph

from omkg.model.namespaces import OWL, RDF, RDFS, XSD
from omkg.model.ontology import Ontology
from omkg.reasoning.nodes import DATA, FORTH

# An IRI stands as it is, a blank node starts with "_:", and a literal is in functional syntax.
Triple = tuple[str, str, str]

TYPE, FIRST, REST = RDF + "type", RDF + "first", RDF + "rest"
_ON_PROPERTY, _DOMAIN, _RANGE = OWL + "onProperty", RDFS + "domain", RDFS + "range"
SWRL = "http://www.w3.org/2003/11/swrl#"


def owl(names: str) -> frozenset[str]:
    return frozenset(OWL + name for name in names.split())


_ANNOTATIONS = {RDFS + name for name in ("label", "comment", "seeAlso", "isDefinedBy")} | owl(
    "annotatedSource annotatedProperty annotatedTarget backwardCompatibleWith deprecated imports "
    "incompatibleWith priorVersion versionInfo versionIRI"
)
_REMARKS = owl(
    "Annotation AnnotationProperty Axiom DeprecatedClass DeprecatedProperty Ontology OntologyProperty"
)
_OBJECT_TYPES = owl(
    "ObjectProperty TransitiveProperty SymmetricProperty AsymmetricProperty "
    "ReflexiveProperty IrreflexiveProperty"
)
_PROPERTY_TYPES = owl("FunctionalProperty InverseFunctionalProperty") | {RDF + "Property"}
_ABOUT_PROPERTIES = owl("equivalentProperty inverseOf propertyDisjointWith") | {RDFS + "subPropertyOf"}
_FILLERS = owl("someValuesFrom allValuesFrom onClass onDataRange hasValue")
_DEFINING = owl("equivalentClass oneOf unionOf intersectionOf")
_ATOMS = ("SameIndividualAtom", "DifferentIndividualsAtom", "DatavaluedPropertyAtom")
# Lists, groups and rules may have names.
_STRUCTURE = {FIRST, REST, SWRL + "body", SWRL + "head"} | owl("members distinctMembers")
# These spell expressions, and state no axiom by themselves.
_ONLY_PARTS = {FIRST, REST, _ON_PROPERTY} | _FILLERS
_NO_AXIOMS = _REMARKS | owl("Restriction")
_LITERALS = {RDFS + "Literal", RDF + "PlainLiteral", RDF + "XMLLiteral", RDF + "langString"} | owl(
    "real rational"
)


def is_blank(term: str) -> bool:
    return term.startswith("_:")


def is_named(term: str) -> bool:
    return not term.startswith(("_:", '"'))


def is_built_in(iri: str) -> bool:
    return iri.startswith((OWL, RDF, RDFS, XSD, SWRL))


def escaped(iri: str) -> str:
    """The IRI in plain ASCII: real ones hold spaces and worse, which HermiT's parser refuses."""
    return quote(iri, safe=":/#")


class Triples:
    """An ontology without its annotations. `roles` gives each property a node for each of its kinds."""

    def __init__(self, ontology: Ontology) -> None:
        stated = list(_parse(ontology.ntriples))
        # What is said of each blank node.
        self.parts: dict[str, dict[str, str]] = defaultdict(dict)
        types: dict[str, set[str]] = defaultdict(set)
        for subject, predicate, value in stated:
            if predicate == TYPE:
                types[value].add(subject)
            elif is_blank(subject) or predicate in _STRUCTURE:
                self.parts[subject][predicate] = value
        for kind in (SWRL + name for name in _ATOMS):
            for atom in types[kind]:
                self.parts[atom][TYPE] = kind
        self.variables = types[SWRL + "Variable"]
        self.datatypes = types[RDFS + "Datatype"] | types[OWL + "DataRange"] | _LITERALS
        self.definitions = {
            subject: (predicate, value)
            for subject, predicate, value in stated
            if predicate in _DEFINING
            and subject in self.datatypes
            and is_named(subject)
            and not is_built_in(subject)
        }
        remarks = set().union(*(types[kind] for kind in _REMARKS - owl("DeprecatedClass DeprecatedProperty")))
        self.roles = self._roles(stated, types, remarks)
        remarks -= self.roles.keys() | types[OWL + "Class"]
        logical = set(filter(is_built_in, {triple[1] for triple in stated})) - _ONLY_PARTS
        self.stated = [
            (subject, predicate, value)
            for subject, predicate, value in stated
            if (self._fits(predicate, value) if predicate in self.roles else predicate in logical)
            and subject not in remarks
            and not (predicate == TYPE and value in _NO_AXIOMS)
            and not (predicate in _ABOUT_PROPERTIES and is_named(value) and value not in self.roles)
        ]

    def is_data(self, term: str) -> bool:
        return term in self.datatypes or term.startswith((XSD, '"'))

    def _fits(self, name: str, value: str) -> bool:
        """Text as the value of an object property, or the reverse, can only be an annotation."""
        return (DATA if value.startswith('"') else FORTH) + name in self.roles[name]

    def members(self, head: str) -> list[str]:
        """The items of an RDF list. A list that is cut short, or runs in a circle, ends there."""
        items: dict[str, str] = {}
        while head not in items and FIRST in (parts := self.parts.get(head, {})):
            items[head] = parts[FIRST]
            head = parts.get(REST, "")
        return list(items.values())

    def _roles(
        self, stated: list[Triple], types: dict[str, set[str]], remarks: set[str]
    ) -> dict[str, tuple[str, ...]]:
        """A property that is not declared as one kind or the other is known by its values."""
        values: dict[str, list[str]] = {name: [] for kind in _PROPERTY_TYPES for name in types[kind]}
        for subject, predicate, value in stated:
            if predicate == _ON_PROPERTY:
                parts = self.parts.get(subject, {})
                values.setdefault(value, []).extend(parts[key] for key in _FILLERS & parts.keys())
            elif predicate in (_RANGE, _DOMAIN):
                values.setdefault(subject, []).extend([value] if predicate == _RANGE else [])
            elif predicate in _ABOUT_PROPERTIES and remarks.isdisjoint((subject, value)):
                values.setdefault(subject, [])
                values.setdefault(value, [])
        for _, predicate, value in stated:
            if predicate in values:
                values[predicate].append(value)
        signs = {
            name: DATA if any(map(self.is_data, found)) else FORTH
            for name, found in values.items()
            if name not in remarks and not is_built_in(name)
        }
        signs |= {name: FORTH for kind in _OBJECT_TYPES for name in types[kind]}
        both = set().union(*(types[kind] for kind in _OBJECT_TYPES)) & types[OWL + "DatatypeProperty"]
        signs |= dict.fromkeys(types[OWL + "DatatypeProperty"], DATA) | dict.fromkeys(both, FORTH + DATA)
        signs |= {OWL + f"{end}ObjectProperty": FORTH for end in ("top", "bottom")}
        signs |= {OWL + f"{end}DataProperty": DATA for end in ("top", "bottom")}
        return {name: tuple(sign + name for sign in signs[name]) for name in sorted(signs) if is_named(name)}


def _parse(ntriples: bytes) -> Iterator[Triple]:
    # Blank nodes are numbered as they come, so that equal files give equal results.
    names: dict[object, str] = {}

    def name(term: object) -> str:
        if isinstance(term, pyoxigraph.Literal):
            return _literal(term)
        names[term] = term.value if isinstance(term, pyoxigraph.NamedNode) else f"_:b{len(names)}"
        return names[term]

    known = names.get
    for subject, predicate, value, _ in pyoxigraph.parse(
        ntriples, pyoxigraph.RdfFormat.N_TRIPLES, lenient=True
    ):
        if (verb := known(predicate) or name(predicate)) not in _ANNOTATIONS:
            yield known(subject) or name(subject), verb, known(value) or name(value)


def _literal(term: pyoxigraph.Literal) -> str:
    text = term.value.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{text}"@{term.language}' if term.language else f'"{text}"^^<{escaped(term.datatype.value)}>'
