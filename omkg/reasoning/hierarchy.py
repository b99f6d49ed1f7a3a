"""Which entities are below which, answered in bulk with bit sets."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from omkg.model.namespaces import OWL
from omkg.reasoning.nodes import DATA, FORTH, NOTHING, THING, Subsumption
from omkg.reasoning.paths import joined

# Superclasses are counted this many at a time, so memory grows with the classes and not their square.
BLOCK = 8192

_TOPS = (THING, FORTH + OWL + "topObjectProperty")
BOTTOMS = frozenset({NOTHING, FORTH + OWL + "bottomObjectProperty", DATA + OWL + "bottomDataProperty"})


class Hierarchy:
    """The closure of some edges. An empty node is below everything; without a model, all are empty."""

    def __init__(
        self, up: Mapping[str, Sequence[str]], empty: Collection[str], consistent: bool = True
    ) -> None:
        self.up, self.empty, self.consistent = up, empty, consistent

    def is_empty(self, node: str) -> bool:
        return not self.consistent or node in self.empty or node in BOTTOMS

    def joined(self, other: "Hierarchy") -> "Hierarchy":
        empty = {*self.empty, *other.empty}
        return Hierarchy(joined(self.up, other.up), empty, self.consistent and other.consistent)

    def includes(self, other: "Hierarchy") -> bool:
        """Whether all that the other says follows from this one."""
        edges = {(sub, sup) for sub, sups in other.up.items() for sup in sups}
        return other.consistent and all(map(self.is_empty, other.empty)) and self.entailed(edges) == edges

    def above(self, rows: Sequence[str], columns: Sequence[str]) -> Iterator[list[int]]:
        """For each block of columns, and each row, a bit for each column that the row is below."""
        group, parents = self._condensed
        for start in range(0, len(columns), BLOCK):
            block = columns[start : start + BLOCK]
            bits = [0] * len(parents)
            loose = {}
            for place, node in enumerate(block):
                if node in group:
                    bits[group[node]] |= 1 << place
                else:
                    loose[node] = 1 << place
            for child, its_parents in enumerate(parents):
                mask = bits[child]
                for parent in its_parents:
                    if inherited := bits[parent]:
                        mask = mask | inherited if mask else inherited
                bits[child] = mask
            masks = [bits[group[row]] if row in group else loose.get(row, 0) for row in (*rows, *_TOPS)]
            tops = masks.pop() | masks.pop()
            everything = (1 << len(block)) - 1
            yield [
                everything if self.is_empty(row) else mask | tops if tops else mask
                for row, mask in zip(rows, masks, strict=True)
            ]

    def count_above(self, nodes: Sequence[str]) -> list[int]:
        """How many of the nodes each of them is below, itself included."""
        counts = [0] * len(nodes)
        for masks in self.above(nodes, nodes):
            counts = [count + mask.bit_count() for count, mask in zip(counts, masks, strict=True)]
        return counts

    def entailed(self, questions: Iterable[Subsumption]) -> set[Subsumption]:
        edges = list(questions)
        places = {node: place for place, node in enumerate(dict.fromkeys(sup for _, sup in edges))}
        return {
            edge
            for block, masks in enumerate(self.above([sub for sub, _ in edges], list(places)))
            for edge, mask in zip(edges, masks, strict=True)
            if places[edge[1]] // BLOCK == block and mask >> places[edge[1]] % BLOCK & 1
        }

    @cached_property
    def _condensed(self) -> tuple[dict[str, int], list[tuple[int, ...]]]:
        """Equivalent nodes as one numbered group, and each group's parents, which have lower numbers."""
        group: dict[str, int] = {}
        parents: list[tuple[int, ...]] = []
        for number, members in enumerate(components(self.up)):
            group.update(dict.fromkeys(members, number))
            parents.append(
                tuple({group[sup] for node in members for sup in self.up.get(node, ())} - {number})
            )
        return group, parents


def components(up: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Strongly connected components, each after all that it reaches (Gabow's path-based method)."""
    finished = -1
    place: dict[str, int] = {}
    stack: list[str] = []
    starts: list[int] = []
    path: list[tuple[int, Iterator[str]]] = [(finished, iter(up))]
    while path:
        at, rest = path[-1]
        for node in rest:
            seen = place.get(node)
            if seen is None:
                place[node] = len(stack)
                starts.append(len(stack))
                path.append((len(stack), iter(up.get(node, ()))))
                stack.append(node)
                break
            while seen != finished and starts[-1] > seen:
                starts.pop()
        else:
            path.pop()
            if starts and starts[-1] == at:
                members = stack[starts.pop() :]
                del stack[at:]
                place.update(dict.fromkeys(members, finished))
                yield members
