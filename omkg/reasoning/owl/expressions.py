"""Class expressions, data ranges and properties, read from the triples that spell them."""

from collections.abc import Mapping

from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDFS, XSD
from omkg.reasoning.nodes import DATA, DATATYPE, FORTH, LITERAL, NOTHING, NUMBER, ONE, TERM, THING, inverse
from omkg.reasoning.owl.axioms import OwlAxiom
from omkg.reasoning.owl.triples import Triples, is_blank, is_built_in, is_named

ANY_LITERAL = DATATYPE + RDFS + "Literal"
# Blank nodes that are used twice can spell, in a few lines, an expression that no memory holds.
LARGEST = 10_000_000
# Each level takes several frames of Python's stack, here and wherever expressions are walked.
DEEPEST = limits.NESTING // 2

_LISTS = {OWL + "intersectionOf": "IntersectionOf", OWL + "unionOf": "UnionOf"}
_QUANTIFIERS = {OWL + "someValuesFrom": "SomeValuesFrom", OWL + "allValuesFrom": "AllValuesFrom"}
_CARDINALITIES = {
    OWL + "minCardinality": "MinCardinality",
    OWL + "maxCardinality": "MaxCardinality",
    OWL + "cardinality": "ExactCardinality",
    OWL + "minQualifiedCardinality": "MinCardinality",
    OWL + "maxQualifiedCardinality": "MaxCardinality",
    OWL + "qualifiedCardinality": "ExactCardinality",
}
_ON_PROPERTY, _ONE_OF, _HAS_VALUE = OWL + "onProperty", OWL + "oneOf", OWL + "hasValue"
Parts = Mapping[str, str]


def kind_of(role: str) -> str:
    """The word that tells the keywords for the two kinds of property apart."""
    return "Data" if role[0] == DATA else "Object"


class Expressions:
    """Gives equal expressions one node. One that is malformed becomes a name of which nothing is known."""

    def __init__(self, triples: Triples, name: str, scope: str) -> None:
        self.triples, self.name, self.scope = triples, name, scope
        self.classes: dict[str, None] = {}
        self.nodes: dict[OwlAxiom, str] = {}
        self._sizes: dict[str, int] = {}
        self._read: dict[tuple[str, bool], str] = {}
        self._depth = 0

    def term(self, *parts: str) -> str:
        if (node := self.nodes.get(parts)) is None:
            node = self.nodes[parts] = f"{TERM}{self.scope}{len(self.nodes)}"
            self._sizes[node] = size = sum([self._sizes.get(part, 1) for part in parts])
            if size > LARGEST:
                raise FormatError(self.name, f"a class expression has more than {LARGEST:,} parts")
        return node

    def of_class(self, term: str) -> str:
        if term in self.classes:
            return term
        if not is_named(term):
            return self._anonymous(term, data=False)
        if not self.triples.is_data(term) and not is_built_in(term):
            self.classes[term] = None
        return term

    def of_range(self, term: str) -> str:
        """A defined datatype stands for its definition: HermiT tries each that it is given on every value."""
        if is_named(term) and term not in self.triples.definitions:
            return DATATYPE + term
        return self._anonymous(term, data=True)

    def of_individual(self, term: str) -> str:
        return ONE + (term if is_named(term) else self._unknown(term))

    def of_roles(self, term: str) -> tuple[str, ...]:
        """A node for each kind of property that the term is."""
        if is_blank(term):
            roles = self.triples.roles.get(self.triples.parts.get(term, {}).get(OWL + "inverseOf", ""), ())
            return tuple(inverse(role) for role in roles if role[0] == FORTH)
        return self.triples.roles.get(term, ())

    def of_role(self, term: str, value: str) -> str:
        """The kind that suits the value, where the property has two. Empty if it is no property."""
        roles = self.of_roles(term)
        return roles[len(roles) > 1 and self.triples.is_data(value)] if roles else ""

    def of_parts(self, parts: Parts, data: bool) -> str:
        """The expression that these triples of one subject spell, or nothing."""
        if _ON_PROPERTY in parts and not data:
            return self._restriction(parts)
        kind, read = ("Data", self.of_range) if data else ("Object", self.of_class)
        for key, value in parts.items():
            if key in _LISTS and (members := list(dict.fromkeys(map(read, self.triples.members(value))))):
                return members[0] if len(members) == 1 else self.term(kind + _LISTS[key], *members)
            if key in (OWL + "complementOf", OWL + "datatypeComplementOf"):
                return self.term(kind + "ComplementOf", read(value))
            if key == _ONE_OF:
                return self._enumeration(self.triples.members(value), data)
        return self._facets(parts) if data and OWL + "onDatatype" in parts else ""

    def _anonymous(self, term: str, data: bool) -> str:
        if (term, data) not in self._read:
            self._depth += 1
            if self._depth > DEEPEST:
                raise FormatError(
                    self.name, f"a class expression is nested more than {DEEPEST} deep, or in itself"
                )
            node = (
                self._defined(term)
                if is_named(term)
                else self.of_parts(self.triples.parts.get(term, {}), data)
            )
            self._read[term, data] = node or (DATATYPE + "unknown:" if data else "") + self._unknown(term)
            self._depth -= 1
        return self._read[term, data]

    def _defined(self, datatype: str) -> str:
        # Within its own definition, it is only a name.
        self._read[datatype, True] = DATATYPE + datatype
        predicate, value = self.triples.definitions[datatype]
        return (
            self.of_range(value)
            if predicate == OWL + "equivalentClass"
            else self.of_parts({predicate: value}, data=True)
        )

    def _unknown(self, term: str) -> str:
        return f"{TERM}{self.scope}{term}"

    def _enumeration(self, members: list[str], data: bool) -> str:
        if data:
            literals = [member for member in members if member[0] == LITERAL]
            return self.term("DataOneOf", *literals) if literals else ""
        return self.term("ObjectOneOf", *map(self.of_individual, members)) if members else NOTHING

    def _facets(self, parts: Parts) -> str:
        base = self.of_range(parts[OWL + "onDatatype"])
        facets = [
            node
            for member in self.triples.members(parts.get(OWL + "withRestrictions", ""))
            for facet, value in self.triples.parts.get(member, {}).items()
            if facet.startswith(XSD) or facet.endswith("#langRange")
            for node in (DATATYPE + facet, value)
        ]
        return self.term("DatatypeRestriction", base, *facets) if facets else base

    def _restriction(self, parts: Parts) -> str:
        name = parts[_ON_PROPERTY]
        for key, value in parts.items():
            if key in _QUANTIFIERS and (role := self.of_role(name, value)):
                filler = self.of_range(value) if role[0] == DATA else self.of_class(value)
                return self.term(kind_of(role) + _QUANTIFIERS[key], role, filler)
            if key in _CARDINALITIES:
                return self._cardinality(_CARDINALITIES[key], name, value, parts)
            if key == _HAS_VALUE and (role := self.of_role(name, value)):
                return self._value(role, value)
            if key == OWL + "hasSelf" and (role := self.of_role(name, "")) and role[0] != DATA:
                return self.term("ObjectHasSelf", role)
        return ""

    def _value(self, role: str, value: str) -> str:
        if (role[0] == DATA) != (value[0] == LITERAL):
            return ""
        if role[0] == DATA:
            return self.term("DataSomeValuesFrom", role, self.term("DataOneOf", value))
        return self.term("ObjectSomeValuesFrom", role, self.term("ObjectOneOf", self.of_individual(value)))

    def _cardinality(self, keyword: str, name: str, literal: str, parts: Parts) -> str:
        filler = parts.get(OWL + "onClass") or parts.get(OWL + "onDataRange", "")
        role, digits = self.of_role(name, filler), literal[1:].partition('"')[0].strip("+ \t\n")
        if not role or not (digits.isascii() and digits.isdigit()):
            return ""
        if role[0] == DATA:
            filler = self.of_range(filler) if filler else ANY_LITERAL
        else:
            filler = self.of_class(filler) if filler else THING
        count = NUMBER + (digits.lstrip("0") or "0")
        if keyword != "MinCardinality" or count not in (NUMBER + "0", NUMBER + "1"):
            return self.term(kind_of(role) + keyword, count, role, filler)
        return THING if count == NUMBER + "0" else self.term(kind_of(role) + "SomeValuesFrom", role, filler)
