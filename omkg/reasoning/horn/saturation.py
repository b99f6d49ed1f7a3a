"""The edges that follow from the rules, each with the reason for it.

This is consequence-based reasoning (Kazakov, 2009), complete for Horn axioms with inverses and for
OWL 2 EL's chains. A node inherits its parents' sets whole, and a rule is tried only where its
premises first come together, so most of the work is done by set operations.
"""

import time
from collections.abc import Container, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet

from omkg.model.notices import progress
from omkg.reasoning.horn.clashes import Graph, Inclusions, bridges_of
from omkg.reasoning.horn.rules import RoleRules, Rules
from omkg.reasoning.horn.theory import Existential
from omkg.reasoning.nodes import SOME, THING, VALUE, Subsumption, inverse

# Each derived edge, in the order of derivation, with the subsumptions that it follows from.
Reasons = dict[Subsumption, tuple[Subsumption, ...]]
# The clock is read, and progress shown, after this many nodes.
STRIDE = 4096
_NONE: AbstractSet[str] = set()


class Saturation:
    """Works on the nodes that it is asked about and all that they depend on. It leaves out the empty ones."""

    def __init__(
        self, graph: Graph, rules: Rules, cells: Inclusions, empty: Container[str], classify: bool
    ) -> None:
        self.graph, self.rules, self.empty = graph, rules, empty
        bridges = bridges_of(cells, upward=True)
        self.roles = RoleRules(rules, graph, bridges)
        self.reasons: Reasons = {}
        # Edges that the graph lacks: those of cells, and the derived ones.
        self.up = {node: [sup for sup, _ in some] for node, some in bridges.items()}
        self.down: dict[str, list[str]] = {}
        for sub, sups in self.up.items():
            for sup in sups:
                self.down.setdefault(sup, []).append(sub)
        self.top = [THING] if THING in graph.up or THING in self.up else []
        # The nodes of rules that each node is below. Sets are shared, and never changed.
        self.above: dict[str, AbstractSet[str]] = {}
        # The inert heads that each link is below. Few are ever used, and only those get an edge.
        self.recognised: dict[str, AbstractSet[str]] = {}
        # The nodes that had a child's turn before their own.
        self.awaited: set[str] = set()
        # Parents come before their children, and values before their links, but for cycles and derived edges.
        self.order: list[str] = []
        self.place: dict[str, int] = {}
        self.stale, self.cursor = bytearray(), 0
        self._find_links()
        # Only the rules that give one of these are tried.
        self.wanted = rules.nodes if classify else rules.critical([*bridges, *self.followed])

    def _find_links(self) -> None:
        """The links whose values learn from their owners, and those that can go on with a chain."""
        stated, roles = self.rules.links, self.roles
        self.seconds = {chain[1] for chain in roles.chains}
        self.pushing = {node for role in stated if roles.sources(inverse(role)) for node in stated[role]}
        asking = {id(sources): sources for role in stated for sources in roles.sources(inverse(role))}
        self.pushed = self.pushing.union(*asking.values())
        self.steps = {node for role in stated if roles.is_below(role, self.seconds) for node in stated[role]}
        self.followed = self.pushing | self.steps

    def may_fire(self, classes: Sequence[str]) -> list[str]:
        """Without those that have one class for their only parent, and that no rule asks for."""
        up, plain = self.graph.up, set(classes)
        special = self.wanted | self.up.keys()
        return [
            node
            for node in classes
            if len(parents := up.get(node, [])) != 1 or node in special or parents[0] not in plain
        ]

    def run(self, nodes: Sequence[str], deadline: float) -> bool:
        """Whether all that follows was found in time."""
        starts = range(0, len(nodes), STRIDE)
        for start in progress(starts, "Saturating", len(starts)):
            self._enter(nodes[start : start + STRIDE])
            if not self._sweep(deadline):
                return False
        return True

    def _parents(self, node: str) -> Sequence[str]:
        parents = self.graph.up.get(node, ())
        return (*parents, *self.up.get(node, ()), *self.top) if self.top or node in self.up else parents

    def _enter(self, nodes: Iterable[str]) -> None:
        """Gives the nodes, and all that they depend on, a place in the order if they have none."""
        place, order, empty = self.place, self.order, self.empty
        links, needs, unions = self.graph.links, self.graph.needs, self.graph.unions
        path: list[tuple[str, Iterator[str]]] = [("", iter(nodes))]
        while path:
            for node in path[-1][1]:
                if node not in place and node not in empty:
                    place[node] = -1
                    parts = needs[node] if node in links else unions.get(node, ())
                    path.append((node, iter((*parts, *self._parents(node)))))
                    break
            else:
                if node := path.pop()[0]:
                    place[node] = len(order)
                    order.append(node)
        self.stale += b"\1" * (len(order) - len(self.stale))

    def _sweep(self, deadline: float) -> bool:
        """Updates the first stale node until none is left."""
        stale, order = self.stale, self.order
        while True:
            for _ in range(STRIDE):
                if (at := stale.find(1, self.cursor)) < 0:
                    return True
                stale[at], self.cursor = 0, at
                self._update(order[at])
            if time.monotonic() > deadline:
                return False

    def _update(self, node: str) -> None:
        above = self.above
        known = settled = old = above.get(node, _NONE)
        for parent in self._parents(node):
            if (inherited := above.get(parent)) is None:
                self.awaited.add(parent)
                # A rule's head may have its turn much later, and mostly adds nothing to itself.
                inherited = {parent} if parent in self.wanted else _NONE
            if len(inherited) > len(settled):
                settled = inherited
            if not known or inherited >= known:
                known = inherited
            elif not inherited <= known:
                known = known | inherited
        if node in self.recognised:
            known = known | self.recognised[node]
        if node not in known and (node in self.wanted or node in self.followed):
            known = known | {node}
        was_read, above[node] = node in above or node in self.awaited, known
        if len(known) == len(old):
            return
        if was_read:
            self._wake(node)
        # The rules have been tried on each parent's set, and on the node's last one.
        if len(known) > len(settled):
            self._apply(node, known, known - settled)
        if node[0] == VALUE:
            self._look_back(node)

    def _wake(self, node: str) -> None:
        place, stale = self.place, self.stale
        for child in (*self.graph.down.get(node, ()), *self.down.get(node, ())):
            if (at := place.get(child)) is not None:
                stale[at] = 1
                if at < self.cursor:
                    self.cursor = at

    def _apply(self, node: str, known: AbstractSet[str], fresh: AbstractSet[str]) -> None:
        meets = self.rules.meets
        found = [
            (head, first, second)
            for first in meets.keys() & fresh
            for second in meets[first].keys() & known
            for head in meets[first][second]
            if head in self.wanted and head not in known
        ]
        # Sorted, so that equal inputs give equal explanations.
        for head, first, second in sorted(found):
            self._derive(node, head, (node, first), (node, second))
        if not self.pushed.isdisjoint(fresh):
            for link in sorted(self.pushing & known):
                self._look_ahead(node, link, known)

    def _look_ahead(self, node: str, name: str, known: AbstractSet[str]) -> None:
        """What the node's classes say of the value of one of its links."""
        link = self.graph.links[name]
        classes, reasons = set(link.classes), [(node, name)]
        for filler, role, head in sorted(self._matches(inverse(link.role), known)):
            if head not in classes:
                classes.add(head)
                reasons += [(node, filler), (inverse(link.role), role)]
        if len(classes) > len(link.classes):
            self._derive(node, self._link(link.role, classes), *reasons)

    def _look_back(self, value: str) -> None:
        """What a value's classes say of whatever has it."""
        owner, known = value[1:], self.above[value]
        role = self.graph.links[owner].role
        matches, inert = self._matches(role, known), self.rules.inert
        if heads := {head for _, _, head in matches if head in inert}:
            self.recognised[owner] = heads
            self._touch(owner)
        for filler, asked, head in sorted(matches) if len(matches) > len(heads) else ():
            if head not in inert:
                self._derive(owner, head, (value, filler), (role, asked))
        for first, second, result in self.roles.chains:
            for name in sorted(self.steps & known) if first in self.roles.above(role) else ():
                step = self.graph.links[name]
                if second in self.roles.above(step.role):
                    link = self._link(result, {*step.classes, SOME + inverse(step.role)})
                    self._derive(owner, link, (role, first), (value, name), (step.role, second))

    def _matches(self, role: str, known: AbstractSet[str]) -> list[tuple[str, str, str]]:
        return [
            (filler, *rule)
            for sources in self.roles.sources(role)
            for filler in sources.keys() & known
            for rule in sources[filler]
            if rule[1] in self.wanted
        ]

    def _link(self, role: str, classes: Iterable[str]) -> str:
        link = Existential(role, tuple(sorted(classes)))
        self.graph.add_link(node := link.node, link)
        self._follow(node)
        return node

    def _follow(self, node: str) -> None:
        if node not in self.followed:
            self.followed.add(node)
            if self.roles.is_below(self.graph.links[node].role, self.seconds):
                self.steps.add(node)
            self._touch(node)

    def _derive(self, sub: str, sup: str, *reasons: Subsumption) -> None:
        if sub == sup or sup in self.above.get(sub, _NONE) or (sub, sup) in self.reasons:
            return
        self._note(sub, sup, reasons)
        self.up.setdefault(sub, []).append(sup)
        self.down.setdefault(sup, []).append(sub)
        self._enter([sup])
        self._touch(sub)

    def _note(self, sub: str, sup: str, reasons: tuple[Subsumption, ...]) -> None:
        """An edge comes after all that it rests on."""
        for start, head in reasons:
            if head in self.rules.inert and (link := self._recogniser(start, head)):
                role, filler = self.rules.inert[head]
                self._note(link, head, ((VALUE + link, filler), (self.graph.links[link].role, role)))
        self.reasons.setdefault((sub, sup), reasons)

    def _recogniser(self, start: str, head: str) -> str:
        """The link that puts a node below an inert head. Empty if edges do."""
        found, seen = [start], {start}
        for node in found:
            if node == head:
                break
            if head in self.recognised.get(node, _NONE):
                return node
            for parent in self._parents(node):
                if parent not in seen and (parent == head or head in self.above.get(parent, _NONE)):
                    seen.add(parent)
                    found.append(parent)
        return ""

    def _touch(self, node: str) -> None:
        if (at := self.place.get(node)) is not None:
            self.stale[at] = 1
            self.cursor = min(self.cursor, at)
