"""The logical triples of an ontology, and what kind of entity each IRI names."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote

from omkg.model.namespaces import OWL, RDF, RDFS, XSD
from omkg.model.ontology import Ontology
from omkg.reasoning.nodes import DATA, FORTH

# An IRI stands as it is, a blank node starts with "_:", and a literal is in functional syntax.
Triple = tuple[str, str, str]
# The subject and the value of each triple of one predicate.
Pairs = list[tuple[str, str]]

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
# A line as pyoxigraph writes it. Its own parser takes twice as long, since it makes an object of each term.
_IRI = r"<[^>]*+(?:>(?! )[^>]*+)*+>"
_LINE = re.compile(rf"({_IRI}|\S++) ({_IRI}) ({_IRI}|.*) \.\n")
_QUOTED = json.JSONDecoder(strict=False)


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
        self._pairs = _parse(ontology.ntriples)
        # What is said of each blank node.
        self.parts: dict[str, dict[str, str]] = defaultdict(dict)
        types: dict[str, set[str]] = defaultdict(set)
        for subject, kind in self._pairs.get(TYPE, ()):
            types[kind].add(subject)
        for predicate, pairs in self._pairs.items():
            for subject, value in () if predicate == TYPE else pairs:
                if subject[:2] == "_:" or predicate in _STRUCTURE:
                    self.parts[subject][predicate] = value
        for kind in (SWRL + name for name in _ATOMS):
            for atom in types[kind]:
                self.parts[atom][TYPE] = kind
        self.variables = types[SWRL + "Variable"]
        self.datatypes = types[RDFS + "Datatype"] | types[OWL + "DataRange"] | _LITERALS
        self.definitions = {
            subject: (predicate, value)
            for subject, predicate, value in self._with(_DEFINING)
            if subject in self.datatypes and is_named(subject) and not is_built_in(subject)
        }
        remarks = set().union(*(types[kind] for kind in _REMARKS - owl("DeprecatedClass DeprecatedProperty")))
        self.roles = self._roles(types, remarks)
        self._remarks = remarks - self.roles.keys() - types[OWL + "Class"]

    def stated(self) -> Iterator[tuple[str, Pairs]]:
        """Each predicate that can state an axiom, with those of its triples that may."""
        for predicate, pairs in self._pairs.items():
            if predicate in self.roles:
                pairs = [pair for pair in pairs if self._fits(predicate, pair[1])]
            elif predicate in _ONLY_PARTS or not is_built_in(predicate):
                continue
            if predicate == TYPE:
                pairs = [pair for pair in pairs if pair[1] not in _NO_AXIOMS]
            elif predicate in _ABOUT_PROPERTIES:
                pairs = [pair for pair in pairs if pair[1] in self.roles or not is_named(pair[1])]
            yield predicate, [pair for pair in pairs if pair[0] not in self._remarks]

    def _with(self, predicates: Iterable[str]) -> Iterator[Triple]:
        for predicate in sorted(predicates):
            for subject, value in self._pairs.get(predicate, ()):
                yield subject, predicate, value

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

    def _roles(self, types: dict[str, set[str]], remarks: set[str]) -> dict[str, tuple[str, ...]]:
        """A property that is not declared as one kind or the other is known by its values."""
        values: dict[str, list[str]] = {name: [] for kind in _PROPERTY_TYPES for name in types[kind]}
        declared = set().union(*(types[kind] for kind in (*_OBJECT_TYPES, OWL + "DatatypeProperty")))
        for subject, name in self._pairs.get(_ON_PROPERTY, ()):
            if name not in declared:
                parts = self.parts.get(subject, {})
                values.setdefault(name, []).extend(parts[key] for key in _FILLERS & parts.keys())
        for name, predicate, value in self._with((_RANGE, _DOMAIN)):
            values.setdefault(name, []).extend([value] if predicate == _RANGE else [])
        for name, _, other in self._with(_ABOUT_PROPERTIES):
            if remarks.isdisjoint((name, other)):
                values.setdefault(name, [])
                values.setdefault(other, [])
        for _, name, value in self._with(values.keys() - declared):
            values[name].append(value)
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


class _Terms(dict[str, str]):
    """Each term by its spelling in N-Triples. Blank nodes are numbered, so that equal files give equal results."""

    def __missing__(self, word: str) -> str:
        if word[0] == '"':
            return _literal(word)
        self[word] = term = word[1:-1] if word[0] == "<" != word[1] else f"_:b{len(self)}"
        return term


def _parse(ntriples: bytes) -> dict[str, Pairs]:
    terms, remarks = _Terms(), {f"<{name}>" for name in _ANNOTATIONS}
    pairs: dict[str, Pairs] = defaultdict(list)
    for subject, predicate, value in map(re.Match.groups, _LINE.finditer(ntriples.decode())):
        if predicate not in remarks:
            pairs[predicate].append((terms[subject], terms[value]))
    return {terms[predicate]: some for predicate, some in pairs.items()}


def _literal(word: str) -> str:
    """N-Triples escapes text as JSON does."""
    value, end = _QUOTED.raw_decode(word)
    text = value.replace("\\", "\\\\").replace('"', '\\"')
    if word.startswith("@", end):
        return f'"{text}"{word[end:].partition("--")[0]}'
    return f'"{text}"^^<{_datatype(word[end + 3 : -1])}>'


@lru_cache
def _datatype(iri: str) -> str:
    return escaped(iri or XSD + "string")
