"""The rules of some theories, indexed by what sets them off."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from omkg.reasoning.horn.clashes import Bridges, Graph
from omkg.reasoning.horn.theory import Existential, Theory
from omkg.reasoning.nodes import BOTH, DOUBT, ONE, SOME, inverse
from omkg.reasoning.paths import reach

# For each class of a value: a role, and the class of whatever has such a value for it.
Sources = dict[str, list[tuple[str, str]]]
Chain = tuple[str, str, str]


class Rules:
    def __init__(self, theories: Sequence[Theory], graph: Graph) -> None:
        self.meets: dict[str, dict[str, list[str]]] = {}
        self.sources: dict[str, Sources] = {}
        # The nodes that rules ask for or give. No others need to be followed.
        self.nodes: set[str] = set()
        # The links that axioms state, by role, but for those to individuals.
        self.links: dict[str, list[str]] = {}
        self.chains = list(dict.fromkeys(chain for theory in theories for chain in theory.chains))
        self.about_individuals = any(theory.about_individuals for theory in theories)
        # For each node that a rule gives, those that its rules ask for.
        self._premises: dict[str, list[str]] = {}
        for theory in theories:
            self._add(theory)
        informative = set(_informative(theories, graph))
        self._critical = reach(informative, self._premises)
        # Links that rules recognise, and that say no more of a node than the link that they were recognised by.
        self.inert = {
            head: (role, filler)
            for theory in theories
            for role, filler, head in theory.sources
            if head not in informative
        }

    def critical(self, bridged: Iterable[str]) -> set[str]:
        """The nodes that can help to make one empty, if cells say more of the `bridged` ones.

        Most defined classes are not among them: to be in one adds nothing to meeting its definition.
        """
        heads = filter(self._premises.__contains__, bridged)
        return self._critical | reach(heads, self._premises, avoiding=self._critical)

    def gives_any(self, nodes: Iterable[str]) -> bool:
        return not self._premises.keys().isdisjoint(nodes)

    def _add(self, theory: Theory) -> None:
        for first, second, head in theory.meets:
            self.meets.setdefault(first, {}).setdefault(second, []).append(head)
            self.meets.setdefault(second, {}).setdefault(first, []).append(head)
            self.nodes.update((first, second, head))
            self._premises.setdefault(head, []).extend((first, second))
        for role, filler, head in theory.sources:
            self.sources.setdefault(role, {}).setdefault(filler, []).append((role, head))
            self.nodes.update((filler, head))
            self._premises.setdefault(head, []).append(filler)
        for node, link in theory.links.items():
            if not any(name[0] == ONE for name in link.classes):
                self.links.setdefault(link.role, []).append(node)


def _informative(theories: Sequence[Theory], graph: Graph) -> Iterator[str]:
    """The nodes that rules give, and that are disjoint with a class or below more than a rule asked for."""
    for theory in theories:
        # A longer conjunction is met step by step, through nodes that have no edges.
        steps: dict[str, tuple[str, ...]] = {}
        for first, second, head in theory.meets:
            asked = (*steps.get(first, ()), first, second)
            if head[0] == BOTH:
                steps[head] = asked
            if head in graph.groups_of or any(sup not in asked for sup in graph.up.get(head, ())):
                yield head
        for role, filler, head in theory.sources:
            is_restated = head == Existential(role, (filler,)).node
            if not is_restated or head in graph.groups_of or set(graph.up.get(head, ())) - {SOME + role}:
                yield head
    # It has no edges, but all that it is above goes to HermiT.
    yield DOUBT


class RoleRules:
    """Which rules apply to which roles. That depends on the cells, which may put one role below another."""

    def __init__(self, rules: Rules, graph: Graph, bridges: Bridges) -> None:
        self.rules, self.graph, self.bridges = rules, graph, bridges
        self._above: dict[str, dict[str, None]] = {}
        self._sources: dict[str, list[Sources]] = {}

    def above(self, node: str) -> dict[str, None]:
        """The node and all that edges and cells put above it."""
        if node not in self._above:
            found, pending = {node: None}, [node]
            for lower in pending:
                for sup in (*self.graph.up.get(lower, ()), *(sup for sup, _ in self.bridges.get(lower, ()))):
                    if sup not in found:
                        found[sup] = None
                        pending.append(sup)
            self._above[node] = found
        return self._above[node]

    def sources(self, role: str) -> list[Sources]:
        if role not in self._sources:
            self._sources[role] = [
                self.rules.sources[sup] for sup in self.above(role) if sup in self.rules.sources
            ]
        return self._sources[role]

    @cached_property
    def chains(self) -> list[Chain]:
        """Those that matter. Transitivity adds pairs only between things that have some, so a rule must ask."""
        steps = {role for chain in self.rules.chains if len(set(chain)) > 1 for role in chain[:2]}
        return [
            chain for chain in self.rules.chains if len(set(chain)) > 1 or self._is_asked(chain[2], steps)
        ]

    def _is_asked(self, role: str, steps: set[str]) -> bool:
        return any(
            self.sources(side) or not steps.isdisjoint(self.above(side)) for side in (role, inverse(role))
        )

    def is_below(self, role: str, others: Iterable[str]) -> bool:
        return not self.above(role).keys().isdisjoint(others)

    def doubts(self) -> Iterator[str]:
        """Whatever starts a chain that the saturation does not follow in full.

        It follows chains only away from a class, and learns nothing of the last value from them.
        """
        made = {*self.rules.links, *(chain[2] for chain in self.chains)}
        backwards = {sup for role in made for sup in self.above(inverse(role))} if self.chains else set()
        for first, second, role in self.chains:
            if (
                first in backwards
                or second in backwards
                or self.sources(inverse(role))
                or self._narrows(role, second)
            ):
                yield SOME + first
        if self.chains or self.rules.about_individuals:
            yield from self.graph.individuals

    def _narrows(self, role: str, last: str) -> bool:
        """Whether the range of a chain's role says more than that of its last step."""
        added = self.above(SOME + inverse(role)).keys() - self.above(SOME + inverse(last)).keys()
        return any(
            node[0] != SOME or node in self.rules.nodes or node in self.graph.groups_of for node in added
        )
