"""An ontology's axioms as edges and rules between nodes.

Each node stands for a class, and each edge and rule is true of those classes, so all that follows from
them is sound. Where an axiom says more than they do, an edge to DOUBT marks what it speaks of.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from omkg.reasoning.nodes import (
    BOTH,
    DATA,
    DOUBT,
    FORTH,
    LINK,
    NOTHING,
    NUMBER,
    ONE,
    SOME,
    THING,
    Subsumption,
    inclusion,
    inverse,
    is_role,
    loop,
)
from omkg.reasoning.owl.axioms import Logic, OwlAxiom, parts
from omkg.reasoning.owl.triples import is_built_in

_ZERO = NUMBER + "0"
# Each holds wherever its properties have no pairs.
_CONSTRAINTS = frozenset(
    {
        "FunctionalObjectProperty",
        "IrreflexiveObjectProperty",
        "AsymmetricObjectProperty",
        "DisjointObjectProperties",
        "DisjointDataProperties",
        "DataPropertyRange",
    }
)


class Existential(NamedTuple):
    """Whatever has a value for the role that is in all the classes."""

    role: str
    classes: tuple[str, ...]

    @property
    def node(self) -> str:
        # Dictionaries find one and the same string much faster than an equal one.
        return intern(" ".join((LINK + self.role, *self.classes)))


@dataclass(frozen=True, eq=False)
class Theory:
    classes: tuple[str, ...]
    roles: tuple[str, ...]
    edges: list[Subsumption] = field(default_factory=list)
    # Each group is pairwise disjoint.
    disjoint: list[tuple[str, ...]] = field(default_factory=list)
    links: dict[str, Existential] = field(default_factory=dict)
    # What is in the first two is in the third.
    meets: list[tuple[str, str, str]] = field(default_factory=list)
    # What has a value for the role in the second is in the third.
    sources: list[tuple[str, str, str]] = field(default_factory=list)
    # The first role followed by the second is below the third.
    chains: list[tuple[str, str, str]] = field(default_factory=list)
    # Each union, and its members.
    unions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    individuals: dict[str, None] = field(default_factory=dict)
    # Keys and rules, which may say anything of any individual.
    about_individuals: list[OwlAxiom] = field(default_factory=list)


def theory_of(logic: Logic) -> Theory:
    translator = _Translator(logic)
    for axiom in logic.axioms:
        translator.add(axiom)
    return translator.theory


class _Covers(NamedTuple):
    """Nodes whose union is within a class, and nodes whose union holds it. Mostly they are the same."""

    within: Sequence[str]
    around: Sequence[str]


class _Translator:
    def __init__(self, logic: Logic) -> None:
        self.terms, self.theory = logic.terms, Theory(logic.classes, logic.roles)
        self.edges = self.theory.edges
        self.lefts: dict[str, _Covers] = {}
        self.rights: dict[str, Sequence[str]] = {}
        self.ruled: set[str] = set()
        for part in self.terms.values():
            self._note_built_in(part)
            # A class that names an individual can say things of it that no edge follows.
            if part[0] == "ObjectOneOf":
                self._doubt(map(self._individual, part[1:]))

    def add(self, axiom: OwlAxiom) -> None:
        keyword, *nodes = axiom
        if keyword == "SubClassOf":
            return self._subclass(*nodes)
        self._note_built_in(axiom)
        if keyword == "DisjointClasses":
            self.theory.disjoint.append(tuple(sorted(map(self._exactly, nodes))))
        elif keyword.endswith("PropertyDomain"):
            self._below([SOME + nodes[0]], nodes[1])
        elif keyword == "ObjectPropertyRange":
            self._below([SOME + inverse(nodes[0])], nodes[1])
        elif keyword.startswith("Sub") and nodes[0] in self.terms:
            self._chain(nodes[0], nodes[1])
        elif keyword.startswith("Sub"):
            self.edges += inclusion(*nodes)
        elif keyword == "TransitiveObjectProperty":
            self.theory.chains.append((nodes[0], nodes[0], nodes[0]))
        elif keyword == "ReflexiveObjectProperty":
            self.edges += [(THING, node) for node in (DOUBT, *_looping(nodes[0]))]
        elif keyword in _CONSTRAINTS:
            self._doubt(SOME + role for role in nodes if is_role(role))
            if keyword in ("IrreflexiveObjectProperty", "AsymmetricObjectProperty"):
                self.edges.append((loop(nodes[0]), NOTHING))
        else:
            self._assertion(axiom)
        return None

    def _note_built_in(self, part: OwlAxiom) -> None:
        """The top and bottom properties are left to HermiT."""
        if any(is_role(node) and is_built_in(node[1:]) for node in part[1:]):
            self._doubt([THING])

    def _assertion(self, axiom: OwlAxiom) -> None:
        keyword, *nodes = axiom
        named = [
            self._individual(node) for part in parts(axiom, self.terms) for node in part[1:] if node[0] == ONE
        ]
        if keyword == "ClassAssertion":
            self._below(nodes[1:], nodes[0])
        elif keyword == "ObjectPropertyAssertion":
            role, first, second = nodes
            self.edges += [(first, self._link(role, [second])), (second, self._link(inverse(role), [first]))]
        elif keyword == "DataPropertyAssertion":
            self.edges += [(nodes[1], SOME + nodes[0]), (nodes[1], DOUBT)]
        elif keyword in ("HasKey", "DLSafeRule"):
            self.theory.about_individuals.append(axiom)
        elif keyword != "DifferentIndividuals" or len(set(named)) < len(named):
            self._doubt(named)
            if keyword == "SameIndividual":
                self.edges += [(named[0], named[1]), (named[1], named[0])]

    def _individual(self, node: str) -> str:
        self.theory.individuals[node] = None
        return node

    def _doubt(self, nodes: Iterable[str]) -> None:
        self.edges += [(node, DOUBT) for node in nodes]

    def _chain(self, term: str, role: str) -> None:
        first, *steps, last = self.terms[term][1:]
        for place, step in enumerate(steps):
            self.theory.chains.append((first, step, first := f"{FORTH}{term}.{place}"))
        self.theory.chains.append((first, last, role))

    def _subclass(self, sub: str, sup: str) -> None:
        if sub not in self.terms:
            return self._below([sub], sup)
        keyword, *members = self.terms[sub]
        if keyword == "ObjectIntersectionOf" and sup not in self.terms:
            # A definition's rule leads straight to its class, which saves a node for each.
            within, around = self._meeting(members, sup)
        else:
            within, around = self._left(sub)
            self._below(within, sup)
        return self._doubt(node for node in around if node not in within)

    def _below(self, nodes: Iterable[str], term: str) -> None:
        above = self._right(term)
        self.edges += [(node, sup) for node in nodes for sup in above]

    def _exactly(self, term: str) -> str:
        """One node for the class. Whatever may be in the class without reaching the node is in doubt."""
        within, around = self._left(term)
        self._doubt(node for node in around if node not in within)
        return self._joined(within)

    def _joined(self, nodes: Sequence[str]) -> str:
        if len(nodes) == 1:
            return nodes[0]
        union = f"⊔({' '.join(nodes)})"
        self.edges += [(node, union) for node in nodes]
        return union

    def _left(self, term: str) -> _Covers:
        if term not in self.terms:
            return _Covers([term], [term])
        if term not in self.lefts:
            self.lefts[term] = self._recognise(term)
        return self.lefts[term]

    def _recognise(self, term: str) -> _Covers:
        keyword, *nodes = self.terms[term]
        if keyword == "ObjectIntersectionOf":
            return self._meeting(nodes, term)
        if keyword == "ObjectUnionOf":
            sides = zip(*map(self._left, nodes), strict=True)
            return _Covers(*(list(dict.fromkeys(node for some in side for node in some)) for side in sides))
        if keyword == "ObjectOneOf":
            return _Covers(nodes, nodes)
        if keyword == "ObjectSomeValuesFrom":
            return _Covers(*([self._source(nodes[0], self._joined(side))] for side in self._left(nodes[1])))
        if keyword == "ObjectHasSelf":
            return _Covers([loop(nodes[0])], [SOME + nodes[0]])
        # Anything else is recognised only where it is stated in the same words.
        role = _needed_role(keyword, nodes)
        return _Covers([term], [SOME + role if role else THING])

    def _meeting(self, members: Sequence[str], head: str) -> _Covers:
        within, around = (
            [self._joined(some) for some in side] for side in zip(*map(self._left, members), strict=True)
        )
        self._meet(within, head)
        return _Covers(
            [head], [head if around == within else self._meet(around, f"{BOTH}({' '.join(around)})")]
        )

    def _meet(self, nodes: Sequence[str], head: str) -> str:
        first, *others = [node for node in dict.fromkeys(nodes) if node != THING] or [THING]
        if not others:
            self.edges.append((first, head))
        for place, other in enumerate(others, 1):
            both = head if place == len(others) else f"{BOTH}({first} {other})"
            self.theory.meets.append((first, other, both))
            first = both
        return head

    def _source(self, role: str, filler: str) -> str:
        if filler == THING:
            return SOME + role
        node = Existential(role, (filler,)).node
        if node not in self.ruled:
            self.ruled.add(node)
            self.theory.sources.append((role, filler, node))
        return node

    def _link(self, role: str, classes: Iterable[str]) -> str:
        link = Existential(role, tuple(sorted(set(classes) - {THING})))
        self.theory.links[node := link.node] = link
        return node

    def _right(self, term: str) -> Sequence[str]:
        """Nodes that hold whatever is in the class."""
        if term not in self.terms:
            return (term,)
        if term not in self.rights:
            self.rights[term] = self._unfold(term)
        return self.rights[term]

    def _unfold(self, term: str) -> Sequence[str]:
        keyword, *nodes = self.terms[term]
        if keyword == "ObjectIntersectionOf":
            return list(dict.fromkeys(node for member in nodes for node in self._right(member)))
        if keyword == "ObjectSomeValuesFrom":
            return [self._link(nodes[0], self._right(nodes[1]))]
        if keyword == "ObjectComplementOf":
            self.theory.disjoint.append((term, self._exactly(nodes[0])))
        elif keyword == "ObjectAllValuesFrom":
            self.theory.sources.extend((inverse(nodes[0]), term, node) for node in self._right(nodes[1]))
        elif keyword.endswith("Cardinality"):
            self._count(term, keyword, *nodes)
        elif keyword == "DataAllValuesFrom":
            self._doubt([SOME + nodes[0]])
        else:
            self.edges += [(term, node) for node in (DOUBT, *self._implied(term, keyword, nodes))]
        return [term]

    def _implied(self, term: str, keyword: str, nodes: Sequence[str]) -> Sequence[str]:
        if keyword == "ObjectUnionOf":
            self.theory.unions[term] = tuple(map(self._named, nodes))
            return ()
        if keyword == "ObjectOneOf":
            return nodes if len(nodes) == 1 else ()
        return _looping(nodes[0]) if keyword == "ObjectHasSelf" else [SOME + nodes[0]]

    def _named(self, term: str) -> str:
        self.edges += [(term, node) for node in self._right(term) if node != term]
        return term

    def _count(self, term: str, keyword: str, count: str, role: str, filler: str) -> None:
        if _needed_role(keyword, [count, role]):
            some = SOME + role if role[0] == DATA else self._link(role, self._right(filler))
            self.edges += [(term, some), (term, DOUBT)]
        elif role[0] == DATA:
            self._doubt([SOME + role])
        elif count == _ZERO:
            self.theory.disjoint.append((term, self._source(role, self._exactly(filler))))
        else:
            self._meet([term, SOME + role], DOUBT)


def _looping(role: str) -> list[str]:
    return [loop(role), SOME + role, SOME + inverse(role)]


def _needed_role(keyword: str, nodes: Sequence[str]) -> str:
    """The property for which whatever is in this expression has a value, if there is one."""
    if keyword == "DataSomeValuesFrom":
        return nodes[0]
    return nodes[1] if keyword.endswith(("MinCardinality", "ExactCardinality")) and nodes[0] != _ZERO else ""
