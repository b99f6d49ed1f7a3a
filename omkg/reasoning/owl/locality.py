"""The axioms that can matter to some names: their ⊥-module (Cuenca Grau, Horrocks, Kazakov and Sattler, 2008).

An axiom is local if it holds once every class and property outside the signature is empty. What the
other axioms say of the signature is then all that the ontology says of it.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from omkg.reasoning.nodes import BACK, FORTH, NOTHING, NUMBER, THING
from omkg.reasoning.owl.axioms import TOP_ROLES, OwlAxiom, Terms, is_plain, signature

_ZERO = NUMBER + "0"
# These hold if their first argument is empty.
_ABOUT_THE_FIRST = frozenset(
    {
        "SubObjectPropertyOf",
        "SubDataPropertyOf",
        "ObjectPropertyDomain",
        "DataPropertyDomain",
        "ObjectPropertyRange",
        "DataPropertyRange",
        "FunctionalObjectProperty",
        "FunctionalDataProperty",
        "TransitiveObjectProperty",
        "IrreflexiveObjectProperty",
        "AsymmetricObjectProperty",
        "NegativeObjectPropertyAssertion",
        "NegativeDataPropertyAssertion",
        "HasKey",
        "DLSafeRule",
    }
)


class Locality:
    """Judges axioms with all but the `present` classes and properties taken as empty."""

    def __init__(self, terms: Terms, present: Container[str]) -> None:
        self.terms, self.present = terms, present

    def holds(self, axiom: OwlAxiom) -> bool:
        keyword, *nodes = axiom
        if keyword == "SubClassOf":
            return self._is_empty(nodes[0]) or self._is_full(nodes[1])
        if keyword.startswith("Disjoint"):
            return sum(not self._is_empty(node) for node in nodes) < 2
        return keyword in _ABOUT_THE_FIRST and self._is_empty(nodes[0])

    def _is_empty(self, node: str) -> bool:
        if node not in self.terms:
            name = FORTH + node[1:] if node[0] == BACK else node
            return node == NOTHING or not (name in self.present or node == THING or node in TOP_ROLES)
        keyword, *nodes = self.terms[node]
        if keyword in ("ObjectIntersectionOf", "ObjectSomeValuesFrom", "ObjectPropertyChain", "Body"):
            return any(map(self._is_empty, nodes))
        if keyword == "ObjectUnionOf":
            return all(map(self._is_empty, nodes))
        if keyword == "ObjectComplementOf":
            return self._is_full(nodes[0])
        if keyword.endswith(("MinCardinality", "ExactCardinality")):
            return nodes[0] != _ZERO and self._has_no_values(keyword, *nodes[1:])
        if keyword in ("DataSomeValuesFrom", "ObjectHasSelf", "ClassAtom") or keyword.endswith(
            "PropertyAtom"
        ):
            return self._is_empty(nodes[0])
        return False

    def _is_full(self, node: str) -> bool:
        if node not in self.terms:
            return node == THING
        keyword, *nodes = self.terms[node]
        if keyword == "ObjectIntersectionOf":
            return all(map(self._is_full, nodes))
        if keyword == "ObjectUnionOf":
            return any(map(self._is_full, nodes))
        if keyword == "ObjectComplementOf":
            return self._is_empty(nodes[0])
        if keyword.endswith("AllValuesFrom"):
            return self._is_empty(nodes[0]) or self._is_full(nodes[1])
        return keyword.endswith("MaxCardinality") and self._has_no_values(keyword, *nodes[1:])

    def _has_no_values(self, keyword: str, role: str, filler: str) -> bool:
        return self._is_empty(role) or (keyword.startswith("Object") and self._is_empty(filler))


class Modules:
    """Some axioms, indexed once for all the modules that are taken from them."""

    def __init__(self, axioms: Sequence[OwlAxiom], terms: Terms) -> None:
        self.axioms, self.terms = axioms, terms
        self.mentioning: dict[str, list[int]] = defaultdict(list)
        for number, axiom in enumerate(axioms):
            # Most axioms put one named class below another, and matter only once the first does.
            for name in axiom[1:2] if is_plain(axiom, terms) else signature(axiom, terms):
                self.mentioning[name].append(number)
        self._names: dict[int, set[str]] = {}
        nothing = Locality(terms, ())
        self.always = [number for number, axiom in enumerate(axioms) if not nothing.holds(axiom)]

    def names(self, number: int) -> set[str]:
        if number not in self._names:
            self._names[number] = signature(self.axioms[number], self.terms)
        return self._names[number]

    def around(self, names: Iterable[str], further: Sequence[OwlAxiom]) -> list[list[OwlAxiom]]:
        """The module for the names: its part of these axioms, and its part of the further ones."""
        more = Modules(further, self.terms)
        present = set(names)
        locality, pending = Locality(self.terms, present), list(present)
        taken: dict[Modules, set[int]] = {self: set(), more: set()}

        def consider(source: Modules, numbers: Iterable[int]) -> None:
            for number in numbers:
                if number not in taken[source] and not locality.holds(source.axioms[number]):
                    taken[source].add(number)
                    pending.extend(fresh := source.names(number) - present)
                    present.update(fresh)

        for source in taken:
            consider(source, source.always)
        while pending:
            name = pending.pop()
            for source in taken:
                consider(source, source.mentioning.get(name, ()))
        return [[source.axioms[number] for number in sorted(numbers)] for source, numbers in taken.items()]
