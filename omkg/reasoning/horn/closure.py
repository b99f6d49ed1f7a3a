"""What the fast pass proves under some cells, why, and what it leaves in doubt.

A node that is neither empty nor in doubt has a model in which each thing is in just the classes above
its node, and no axiom beyond the rules applies to any of them. That model can stand beside any model of
the individuals. So if the merge is consistent, the node is satisfiable and below nothing else.
"""

from collections import deque
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cached_property

from omkg.reasoning.horn.clashes import Conflicts, Graph, Inclusions, bridges_of
from omkg.reasoning.horn.emptiness import Emptiness
from omkg.reasoning.horn.rules import Rules
from omkg.reasoning.horn.saturation import Saturation
from omkg.reasoning.nodes import DOUBT, NOTHING, THING, Subsumption
from omkg.reasoning.paths import Adjacent, joined


class Closure:
    """Complete for `nodes`, or for all classes and individuals. Derived edges are numbered from -1 downwards.

    Only with `classify` does it have the edges that cannot make a node empty.
    """

    def __init__(
        self,
        graph: Graph,
        rules: Rules,
        cells: Inclusions,
        nodes: Collection[str] | None,
        deadline: float,
        classify: bool,
    ) -> None:
        self.graph, self.cells, self.nodes = graph, cells, nodes
        emptiness = self._emptiness(cells)
        saturation = Saturation(graph, rules, cells, emptiness.nodes, classify)
        self.finished = True
        if rules.gives_any(saturation.wanted) or saturation.roles.chains:
            roots = [*saturation.may_fire(graph.classes), *graph.individuals] if nodes is None else nodes
            self.finished = saturation.run([THING, *roots], deadline)
        self._doubts = [DOUBT, *saturation.roles.doubts()] if self.finished else [THING]
        self._reasons = list(saturation.reasons.values())
        self._derived = list(saturation.reasons)
        self._steps: dict[int, list[int]] = {}
        del saturation
        self.edges = {**cells, **{~number: [edge] for number, edge in enumerate(self._derived)}}
        if self._derived and emptiness.graph is graph:
            emptiness.add(self._derived)
        elif self._derived:
            emptiness = self._emptiness(self.edges)
        self.empty = emptiness.nodes
        while unions := self._emptied_unions():
            self.edges |= {
                ~number: [(node, NOTHING)] for number, node in enumerate(unions, len(self._derived))
            }
            self._derived += [(node, NOTHING) for node in unions]
            self.empty |= self.depending_on(unions)

    def _emptied_unions(self) -> list[str]:
        unions = self.graph.unions.items()
        return [node for node, members in unions if node not in self.empty and self.empty.issuperset(members)]

    def _emptiness(self, edges: Inclusions) -> Emptiness:
        if self.nodes is None or 8 * len(self.nodes) > len(self.graph.down[THING]):
            return Emptiness(self.graph, edges)
        return Emptiness(*self.graph.around(self.nodes, edges))

    @cached_property
    def consistent(self) -> bool:
        return THING not in self.empty and self.empty.isdisjoint(self.graph.individuals)

    @cached_property
    def doubtful(self) -> set[str]:
        return self.depending_on(self._doubts) - self.empty

    def depending_on(self, nodes: Iterable[str]) -> set[str]:
        return self.graph.depending_on(nodes, self.edges)

    @cached_property
    def up(self) -> Adjacent:
        """Each node's parents."""
        return joined(self.graph.up, {node: [sup for sup, _ in some] for node, some in self._bridges.items()})

    def conflicts(self, counted: Container[str]) -> Conflicts:
        if not (failing := sorted(filter(counted.__contains__, self.empty))):
            return {}
        part, near = self.graph.around(failing, self.edges)
        found = part.search(near, counted)[1]
        return {self._cells_behind(edges): node for edges, node in reversed(found.items())}

    def _cells_behind(self, edges: Iterable[int]) -> frozenset[int]:
        seen = set(edges)
        pending = list(seen)
        while pending:
            if (edge := pending.pop()) < 0:
                if edge not in self._steps:
                    self._steps[edge] = self._steps_to(edge)
                pending += (fresh := set(self._steps[edge]) - seen)
                seen |= fresh
        return frozenset(edge for edge in seen if edge >= 0)

    def _steps_to(self, edge: int) -> list[int]:
        """The cells and earlier derived edges that a derived edge rests on."""
        if ~edge < len(self._reasons):
            return [step for ends in self._reasons[~edge] for step in self._way(ends, edge)]
        members = self.graph.unions[self._derived[~edge][0]]
        part, near = self.graph.around(members, {key: some for key, some in self.edges.items() if key > edge})
        return [step for member in members for step in min(part.search(near, {member})[1], key=len)]

    def _way(self, ends: Subsumption, before: int) -> Sequence[int]:
        """The fewest cells and earlier derived edges on a way up from one node to another."""
        start, end = ends
        pending: deque[tuple[str, tuple[int, ...]]] = deque([(start, ()), (THING, ())])
        seen = set()
        while (step := pending.popleft())[0] != end:
            node, way = step
            if node not in seen:
                seen.add(node)
                pending.extendleft((sup, way) for sup in self.graph.up.get(node, ()))
                pending.extend(
                    (sup, (*way, edge)) for sup, edge in self._bridges.get(node, ()) if edge > before
                )
        return step[1]

    @cached_property
    def _bridges(self) -> dict[str, list[tuple[str, int]]]:
        return bridges_of(self.edges, upward=True)
