"""Some ontologies side by side, in the forms that reasoning needs."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain

from omkg.reasoning.clock import Clock
from omkg.reasoning.hermit.problem import Experience, Problem
from omkg.reasoning.horn.clashes import Graph, Inclusions
from omkg.reasoning.horn.closure import Closure
from omkg.reasoning.horn.rules import Rules
from omkg.reasoning.horn.theory import theory_of
from omkg.reasoning.owl.axioms import ASSERTIONS, TOP_ROLES, Logic, OwlAxiom, as_axiom, parts
from omkg.reasoning.owl.locality import Modules
from omkg.reasoning.owl.smallest_model import holds_of_one_thing

# With fewer axioms than this, Java is tuned for a quick start.
LIGHT_AXIOMS = 3000


class Knowledge:
    def __init__(self, logics: Sequence[Logic]) -> None:
        self.logics = logics
        self.terms = {node: parts for logic in logics for node, parts in logic.terms.items()}
        theories = [theory_of(logic) for logic in logics]
        self.graph = Graph(theories)
        self.rules = Rules(theories, self.graph)
        # Whether no class can be empty, unless a cell names owl:Nothing.
        self.harmless = all(holds_of_one_thing(logic.axioms, logic.terms) for logic in logics)
        self.experience = Experience()

    def closure(
        self, cells: Inclusions, clock: Clock, nodes: Collection[str] | None = None, *, classify: bool = False
    ) -> Closure:
        return Closure(self.graph, self.rules, cells, nodes, clock.deadline, classify)

    def assertions(self, closure: Closure) -> list[OwlAxiom]:
        """Those about individuals in doubt. The others are tied to none of these, and have a model."""
        doubtful = closure.doubtful.intersection(self.graph.individuals)
        return [
            axiom
            for axiom in (self._axioms(assertions=True) if doubtful else ())
            if axiom[0] == "DLSafeRule" or not doubtful.isdisjoint(axiom)
        ]

    def problem(
        self, names: Iterable[str], cells: Inclusions, assertions: Sequence[OwlAxiom] = ()
    ) -> Problem:
        """The part of the merge that can matter to these names and assertions."""
        bridges = dict.fromkeys(as_axiom(inclusion) for some in cells.values() for inclusion in some)
        schema, further = self._modules.around(names, [*assertions, *bridges])
        stated = [*schema, *(axiom for axiom in further if axiom not in bridges)]
        light = sum(len(logic.axioms) for logic in self.logics) < LIGHT_AXIOMS
        return Problem(
            stated, list(filter(bridges.__contains__, further)), self.terms, self.experience, light
        )

    def depends_on_assertions(self, schema: Problem) -> bool:
        """Assertions say something of classes only through named individuals or the top property."""
        return self._has_top_role or any(
            part[0] == "ObjectOneOf" for axiom in schema.axioms for part in parts(axiom, self.terms)
        )

    @cached_property
    def _has_top_role(self) -> bool:
        axioms = (axiom for logic in self.logics for axiom in logic.axioms)
        return not all(map(TOP_ROLES.isdisjoint, chain(axioms, self.terms.values())))

    @cached_property
    def _modules(self) -> Modules:
        return Modules(self._axioms(assertions=False), self.terms)

    def _axioms(self, assertions: bool) -> list[OwlAxiom]:
        axioms = (axiom for logic in self.logics for axiom in logic.axioms)
        return list(dict.fromkeys(axiom for axiom in axioms if (axiom[0] in ASSERTIONS) == assertions))
