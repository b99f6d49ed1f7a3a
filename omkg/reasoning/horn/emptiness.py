"""The nodes below two disjoint classes, and all that depend on those."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet

from omkg.reasoning.horn.clashes import Graph, Inclusions, edges_of
from omkg.reasoning.nodes import THING, Subsumption
from omkg.reasoning.paths import Adjacent, adjacent, joined, reach


class Emptiness:
    """The empty nodes of a graph under some cells. Further edges cost only a visit to what is below them."""

    def __init__(self, graph: Graph, cells: Inclusions) -> None:
        self.graph = graph
        self.nodes: set[str] = set()
        self._edges = [(sup, sub) for sub, sup, _ in edges_of(cells)]
        self._size = len(graph.down[THING])
        # What is below each disjoint class. Nodes that are known to be empty may be missing.
        self._below: dict[str, set[str]] = {}
        self._update({})

    def add(self, edges: Iterable[Subsumption]) -> None:
        """Also takes in the links that the graph has gained."""
        further = [(sup, sub) for sub, sup in edges]
        everything = self.graph.down[THING]
        gained = [(sup, sub) for sub in everything[self._size :] for sup in (THING, *self.graph.up[sub])]
        self._edges += further
        self._size = len(everything)
        self._update(adjacent(further + gained))

    def _update(self, new: Adjacent) -> None:
        down, done = joined(self.graph.down, adjacent(self._edges)), set[str]()
        self._spread(_under(self.nodes, new), down)
        for group in self.graph.groups:
            seen: set[str] = set()
            for member in group:
                below = self._below.setdefault(member, set())
                if member not in done and (starts := _under(below, new) if below else [member]):
                    below |= reach(starts, down, avoiding=self.nodes)
                    done.add(member)
                if shared := seen & below:
                    self._spread(shared, down)
                seen |= below

    def _spread(self, nodes: Iterable[str], down: Adjacent) -> None:
        self.nodes |= reach(nodes, down, self.graph.needed_by, avoiding=self.nodes)


def _under(nodes: AbstractSet[str], down: Adjacent) -> list[str]:
    return [sub for sup in down.keys() & nodes for sub in down[sup]]
