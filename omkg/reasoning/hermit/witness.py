"""A model that HermiT was slow to find, kept to answer for the same classes under other cells."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from omkg.reasoning.nodes import NOTHING, THING, is_role
from omkg.reasoning.owl.axioms import OwlAxiom, Terms, is_plain, signature
from omkg.reasoning.owl.locality import Locality
from omkg.reasoning.paths import adjacent, reach

# What these say depends on which individuals the other axioms name.
_ABOUT_NAMES = ("DLSafeRule", "HasKey")


@dataclass(frozen=True)
class Witness:
    """A model of some axioms, in which every class and property that they do not mention is empty."""

    axioms: frozenset[OwlAxiom]
    roles: frozenset[str]
    # For each thing in the model, the named classes that it is in.
    types: frozenset[frozenset[str]]

    @classmethod
    def of(
        cls,
        classes: Iterable[str],
        module: Sequence[OwlAxiom],
        terms: Terms,
        types: Iterable[Collection[str]],
    ) -> "Witness":
        """From the types of a model, cut down to the module of these classes."""
        names = frozenset(classes).union(*(signature(axiom, terms) for axiom in module))
        return cls(
            frozenset(axiom for axiom in module if axiom[0] not in _ABOUT_NAMES),
            frozenset(filter(is_role, names)),
            frozenset(names.intersection(each) | {THING} for each in types),
        )

    def satisfiable_under(self, axioms: Sequence[OwlAxiom], terms: Terms) -> set[str]:
        """The classes with a member once each thing is put in its named superclasses, if that gives a model."""
        up = adjacent((axiom[1], axiom[2]) for axiom in axioms if is_plain(axiom, terms))
        types = {before: reach(before, up) for before in self.types}
        filled = set[str]().union(*types.values())
        grown = set[str]().union(*(after - before for before, after in types.items()))
        locality = Locality(terms, filled | self.roles)

        def holds(axiom: OwlAxiom) -> bool:
            if is_plain(axiom, terms) or (axiom in self.axioms and grown.isdisjoint(signature(axiom, terms))):
                return True
            if axiom[0] == "DisjointClasses" and terms.keys().isdisjoint(axiom):
                return all(len(each.intersection(axiom)) < 2 for each in types.values())
            return locality.holds(axiom)

        return filled if NOTHING not in filled and all(map(holds, axioms)) else set()
