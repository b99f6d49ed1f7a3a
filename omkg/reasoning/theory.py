"""An ontology's axioms as a graph, and whether the graph says all that they say.

The graph is always sound. It is also complete for subclasses, unions on the left, intersections,
complements and existentials on the right, disjointness, domains, ranges, assertions, and
subproperties, inverses, symmetry and transitivity. No such axiom looks at a neighbour's classes or
makes two things one, so a node without a clash has a tree model in which each element is in just
the classes above its node. Transitivity adds pairs only between elements that already have them.
"""

from dataclasses import dataclass
from functools import cached_property

from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDF, RDFS
from omkg.model.ontology import Ontology
from omkg.reasoning.nodes import DATA, NOTHING, ONE, SOME, THING, Subsumption, inclusion, inverse
from omkg.reasoning.triples import FIRST, REST, TYPE, Triples, is_blank, is_built_in, is_named, owl

_CONSTRUCTORS = owl("intersectionOf unionOf complementOf oneOf")
_AT_LEAST = owl("minCardinality cardinality minQualifiedCardinality qualifiedCardinality")
# These are read where the axiom that they belong to is read.
_SYNTAX = (
    {FIRST, REST}
    | _CONSTRUCTORS
    | _AT_LEAST
    | owl("onProperty someValuesFrom allValuesFrom hasValue onClass members distinctMembers")
)
_MENTIONS = owl("someValuesFrom allValuesFrom onClass complementOf unionOf intersectionOf disjointUnionOf")
_HARMLESS_TYPES = {RDF + "Property", RDF + "List", RDFS + "Datatype"} | owl(
    "ObjectProperty DatatypeProperty TransitiveProperty NamedIndividual Restriction AllDifferent DataRange"
)


@dataclass(frozen=True, eq=False)
class Theory:
    name: str
    classes: tuple[str, ...]
    roles: tuple[str, ...]
    individuals: tuple[str, ...]
    edges: tuple[Subsumption, ...]
    # The first node is empty if the second is.
    needs: tuple[Subsumption, ...]
    # Each group is pairwise disjoint.
    disjoint: tuple[tuple[str, ...], ...]
    complete: bool
    data_ranges: frozenset[str]
    triples: Triples

    @classmethod
    def of(cls, ontology: Ontology) -> "Theory":
        return _AxiomReader(ontology).theory()

    @cached_property
    def text(self) -> str:
        return self.triples.text(self.classes)


class _AxiomReader:
    def __init__(self, ontology: Ontology) -> None:
        self.name = ontology.name
        self.triples = Triples(ontology)
        self.classes: dict[str, None] = {}
        self.individuals: dict[str, None] = {}
        self.edges: list[Subsumption] = []
        self.needs: list[Subsumption] = []
        self.disjoint: dict[tuple[str, ...], None] = {}
        self.data_ranges: set[str] = set()
        self.complete = True
        # The node for each anonymous class, on each side of an axiom, so that none is read twice.
        self.lefts: dict[str, list[str]] = {}
        self.rights: set[str] = set()
        # Blank nodes of two ontologies must not meet.
        self.scope = f"{id(self.triples)}"

    def theory(self) -> Theory:
        roles = tuple(role for role in self.triples.roles.values() if not is_built_in(role[1:]))
        for role in roles:
            for side in (role,) if role[0] == DATA else (role, inverse(role)):
                self.edges.append((side, SOME + side))
                self.needs.append((SOME + side, side if role[0] == DATA else inverse(side)))
        for subject, predicate, value in self.triples.stated:
            self._axiom(subject, predicate, value)
            # A class need not be declared, even where the graph does not follow the expression.
            if predicate in _MENTIONS:
                for term in self.triples.members(value) or [value]:
                    self._class(term)
        return Theory(
            self.name,
            tuple(name for name in self.classes if not is_built_in(name)),
            roles,
            tuple(self.individuals),
            tuple(dict.fromkeys(self.edges)),
            tuple(dict.fromkeys(self.needs)),
            tuple(self.disjoint),
            self.complete,
            frozenset(self.data_ranges),
            self.triples,
        )

    def _axiom(self, subject: str, predicate: str, value: str) -> None:
        if predicate == TYPE:
            self._type(subject, value)
        elif predicate == RDFS + "subClassOf":
            self._below(self._left(subject), value)
        elif predicate == OWL + "equivalentClass":
            self._below(self._left(subject), value)
            self._below(self._left(value), subject)
        elif predicate == OWL + "disjointWith":
            self._apart([subject, value])
        elif predicate in _CONSTRUCTORS and is_named(subject):
            definition = f"_:{len(self.triples.parts)}d"
            self.triples.parts[definition] = {predicate: value}
            self._axiom(subject, OWL + "equivalentClass", definition)
        elif predicate in _SYNTAX:
            self.complete &= is_blank(subject) or predicate in (FIRST, REST)
        elif predicate in self.triples.roles:
            self._assertion(subject, self._role(predicate), value)
        elif predicate != OWL + "differentFrom" or subject == value:
            self._property_axiom(subject, predicate, value)

    def _type(self, subject: str, kind: str) -> None:
        if kind in (OWL + "Class", RDFS + "Class"):
            self._class(subject)
        elif kind == OWL + "AllDisjointClasses":
            self._apart(self.triples.members(self.triples.parts[subject].get(OWL + "members", "")))
        elif kind == OWL + "SymmetricProperty":
            self._property_axiom(subject, OWL + "inverseOf", subject)
        elif kind in (THING, NOTHING) or not is_built_in(kind):
            self._below([self._individual(subject)], kind)
        elif kind == OWL + "FunctionalProperty" and self._role(subject).startswith(DATA):
            # Nothing in the graph's fragment asks for a data value, let alone two.
            pass
        elif kind not in _HARMLESS_TYPES:
            self.complete = False

    def _assertion(self, subject: str, role: str, value: str) -> None:
        if not role or role[0] == DATA:
            self.complete = False
        if role:
            self.edges.append((self._individual(subject), SOME + role))
        if role and role[0] != DATA:
            self.edges.append((self._individual(value), SOME + inverse(role)))

    def _property_axiom(self, subject: str, predicate: str, value: str) -> None:
        if predicate == OWL + "inverseOf" and is_blank(subject):
            return
        role = self._role(subject)
        if not role:
            return
        if predicate == RDFS + "domain":
            self._below([SOME + role], value)
        elif predicate == RDFS + "range" and role[0] == DATA:
            self.data_ranges.add(value)
        elif predicate == RDFS + "range":
            self._below([SOME + inverse(role)], value)
        elif not (other := self._role(value)) or (role[0] == DATA) != (other[0] == DATA):
            self.complete = False
        elif predicate == RDFS + "subPropertyOf":
            self.edges += inclusion(role, other)
        elif predicate == OWL + "equivalentProperty":
            self.edges += inclusion(role, other) + inclusion(other, role)
        elif predicate == OWL + "inverseOf" and role[0] != DATA:
            self.edges += inclusion(role, inverse(other)) + inclusion(inverse(other), role)
        else:
            self.complete = False

    def _role(self, term: str) -> str:
        """The node of a property or of an anonymous inverse; empty for anything else."""
        name = self.triples.parts.get(term, {}).get(OWL + "inverseOf", term)
        role = "" if is_built_in(name) else self.triples.roles.get(name, "")
        if not role or (name != term and role[0] == DATA):
            self.complete = False
            return ""
        return role if name == term else inverse(role)

    def _class(self, term: str) -> bool:
        named = is_named(term) and not self.triples.is_data(term)
        if named:
            self.classes[term] = None
        return named

    def _individual(self, term: str) -> str:
        node = ONE + (term + self.scope if is_blank(term) else term)
        self.individuals[node] = None
        return node

    def _apart(self, terms: list[str]) -> None:
        sides = [self._left(term) for term in terms]
        # A union needs a node of its own: its members are not disjoint with each other.
        group = [
            side[0] if len(side) == 1 else f"⊔{term}{self.scope}"
            for term, side in zip(terms, sides, strict=True)
        ]
        for node, side in zip(group, sides, strict=True):
            self.edges += [(member, node) for member in side if member != node]
        self.disjoint[tuple(sorted(group))] = None

    def _left(self, term: str, depth: int = 0) -> list[str]:
        """Nodes whose union is the class, or else a part of it."""
        if self._class(term):
            return [term]
        if term not in self.lefts:
            parts = self._parts(term, depth)
            nodes: list[str] = []
            if OWL + "unionOf" in parts:
                members = self.triples.members(parts[OWL + "unionOf"])
                nodes = [node for member in members for node in self._left(member, depth + 1)]
            elif parts.get(OWL + "someValuesFrom") == THING and (role := self._restricted(parts)):
                nodes = [SOME + role]
            else:
                self.complete = False
            self.lefts[term] = list(dict.fromkeys(nodes))
        return self.lefts[term]

    def _below(self, nodes: list[str], term: str, depth: int = 0) -> None:
        above = self._right(term, depth)
        self.edges += [(node, above) for node in nodes]

    def _right(self, term: str, depth: int) -> str:
        """A node with the edges that follow from being in the class."""
        if self._class(term):
            return term
        parts = self._parts(term, depth)
        filler = parts.get(OWL + "someValuesFrom", "")
        role = self._restricted(parts)
        # Large ontologies repeat one restriction for many classes.
        node = f"⊓{role} {filler}" if filler and is_named(filler) else f"⊓{term}{self.scope}"
        if node not in self.rights:
            self._unfold(node, parts, role, filler, depth + 1)
            self.rights.add(node)
        return node

    def _unfold(self, node: str, parts: dict[str, str], role: str, filler: str, depth: int) -> None:
        if OWL + "intersectionOf" in parts:
            for member in self.triples.members(parts[OWL + "intersectionOf"]):
                self._below([node], member, depth)
        elif OWL + "complementOf" in parts:
            others = self._left(parts[OWL + "complementOf"], depth)
            self.disjoint.update(dict.fromkeys((node, other) for other in others))
        elif filler and role and role[0] != DATA:
            value = f"·{node}"
            self.edges += [(node, SOME + role), (value, SOME + inverse(role))]
            self.needs.append((node, value))
            self._below([value], filler, depth)
        else:
            self.complete = False
            counts = [parts[key].split('"')[1] for key in _AT_LEAST & parts.keys() if parts[key][0] == '"']
            if role and (filler or OWL + "hasValue" in parts or any(count.strip("+0 ") for count in counts)):
                self.edges.append((node, SOME + role))

    def _restricted(self, parts: dict[str, str]) -> str:
        return self._role(parts[OWL + "onProperty"]) if OWL + "onProperty" in parts else ""

    def _parts(self, term: str, depth: int) -> dict[str, str]:
        if depth > limits.NESTING:
            raise FormatError(
                self.name, f"a class expression is nested more than {limits.NESTING} deep, or in itself"
            )
        return self.triples.parts.get(term, {})
