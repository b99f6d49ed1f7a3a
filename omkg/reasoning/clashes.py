"""Finding the nodes that are below two disjoint classes, and the cells that put them there."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import copy

from omkg.reasoning.hierarchy import Hierarchy
from omkg.reasoning.nodes import NOTHING, THING, Subsumption, inclusion
from omkg.reasoning.theory import Theory

# Cells are known by number here. Each stands for one or two inclusions.
Axioms = Mapping[int, Sequence[Subsumption]]
# Sets of cells, each with a node that they make empty.
Conflicts = dict[frozenset[int], str]
Group = tuple[str, ...]
_Links = dict[str, list[tuple[str, int]]]
# How a search reached a node: from which member of the group, and through which cells.
_Way = tuple[int, tuple[int, ...]]


class Graph:
    """The theories of a test case, with any further edges that are known to follow from them."""

    def __init__(self, theories: Sequence[Theory], known: Iterable[Subsumption] = ()) -> None:
        edges = dict.fromkeys([*(edge for theory in theories for edge in theory.edges), *known])
        needs = [edge for theory in theories for edge in theory.needs]
        self.up, self.down = _adjacent(edges), _adjacent((sup, sub) for sub, sup in edges)
        self.needs, self.needed_by = _adjacent(needs), _adjacent((sup, sub) for sub, sup in needs)
        self.individuals = [node for theory in theories for node in theory.individuals]
        classes = (name for theory in theories for name in theory.classes)
        self.down[THING] = list(dict.fromkeys([*classes, *self.up, *self.down, *self.needs]))
        self.groups = [
            (NOTHING, NOTHING),
            *_cliques([group for theory in theories for group in theory.disjoint]),
        ]
        self.groups_of: dict[str, list[Group]] = defaultdict(list)
        for group in self.groups:
            for member in group:
                self.groups_of[member].append(group)

    def hierarchy(self, axioms: Axioms) -> Hierarchy:
        empty = self.search(axioms, ())[0]
        up = dict(self.up)
        for node, links in _links(axioms, upward=True).items():
            up[node] = [*up.get(node, ()), *(sup for sup, _ in links)]
        return Hierarchy(up, empty, THING not in empty and empty.isdisjoint(self.individuals))

    def around(self, nodes: Iterable[str], axioms: Axioms) -> tuple["Graph", Axioms]:
        """The part that decides whether these nodes are empty, under these cells or fewer."""
        links = _links(axioms, upward=True)
        region = dict.fromkeys([*nodes, THING])
        pending, used = list(region), set[int]()
        while pending:
            node = pending.pop()
            used.update(cell for _, cell in links.get(node, ()))
            for other in (
                *self.up.get(node, ()),
                *self.needs.get(node, ()),
                *(sup for sup, _ in links.get(node, ())),
            ):
                if other not in region:
                    region[other] = None
                    pending.append(other)
        part = copy(self)
        part.down = _adjacent((sup, sub) for sub in region for sup in self.up.get(sub, ()))
        part.down[THING] = list(region)
        part.needed_by = _adjacent((sup, sub) for sub in region for sup in self.needs.get(sub, ()))
        touched = {id(group): group for node in region for group in self.groups_of.get(node, ())}
        groups = (tuple(node for node in group if node in region) for group in touched.values())
        part.groups = [group for group in groups if len(group) > 1]
        return part, {cell: axioms[cell] for cell in sorted(used)}

    def search(self, axioms: Axioms, counted: Container[str]) -> tuple[set[str], Conflicts]:
        """The empty nodes, and some conflicts if a counted node is among them."""
        links = _links(axioms, upward=False)
        empty: set[str] = set()
        conflicts: Conflicts = {}
        for group in self.groups:
            if meetings := list(self._meetings(group, links, empty)):
                conflicts |= self._spread(meetings, links, empty, counted)
        return empty, conflicts

    def _meetings(
        self, group: Group, links: _Links, empty: set[str]
    ) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Goes down from all members at once, through as few cells as can be, and says where two meet."""
        reached: dict[str, _Way] = {}
        pending: deque[tuple[str, _Way]] = deque((node, (side, ())) for side, node in enumerate(group))
        down = self.down
        while pending:
            node, way = pending.popleft()
            if (first := reached.get(node)) is not None:
                if first[0] != way[0]:
                    yield node, first[1] + way[1]
            elif node not in empty:
                reached[node] = way
                for child in down.get(node, ()):
                    pending.appendleft((child, way))
                for child, cell in links.get(node, ()):
                    if reached.get(child, (None,))[0] != way[0]:
                        pending.append((child, (way[0], (*way[1], cell))))

    def _spread(
        self,
        meetings: list[tuple[str, tuple[int, ...]]],
        links: _Links,
        empty: set[str],
        counted: Container[str],
    ) -> Conflicts:
        """Marks all that depends on the meetings as empty, and explains the first counted node on a way."""
        conflicts = {frozenset(cells): node for node, cells in reversed(meetings) if node in counted}
        pending: deque[tuple[str, tuple[int, ...] | None]] = deque(meetings)
        while pending:
            node, cells = pending.popleft()
            if node in empty:
                continue
            empty.add(node)
            if cells is not None and node in counted:
                conflicts.setdefault(frozenset(cells), node)
                cells = None
            pending.extend(
                (child, cells) for child in (*self.down.get(node, ()), *self.needed_by.get(node, ()))
            )
            pending.extend(
                (child, None if cells is None or not counted else (*cells, cell))
                for child, cell in links.get(node, ())
            )
        return conflicts


def _adjacent(edges: Iterable[Subsumption]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = defaultdict(list)
    for start, end in edges:
        lists[start].append(end)
    return dict(lists)


def _links(axioms: Axioms, upward: bool) -> _Links:
    links: _Links = defaultdict(list)
    for cell, inclusions in axioms.items():
        for axiom in inclusions:
            for sub, sup in inclusion(*axiom):
                links[sub if upward else sup].append((sup if upward else sub, cell))
    return links


def _cliques(groups: Sequence[Group]) -> Iterator[Group]:
    """Editors state that k siblings are disjoint as k² pairs. One search serves them all."""
    apart: dict[str, set[str]] = defaultdict(set)
    for group in groups:
        if len(group) == 2 and group[0] != group[1]:
            apart[group[0]].add(group[1])
            apart[group[1]].add(group[0])
        else:
            yield group
    uncovered = {node: set(others) for node, others in apart.items()}
    for node, others in uncovered.items():
        for other in sorted(others):
            if other in others:
                clique, candidates = [node, other], apart[node] & apart[other]
                while candidates:
                    clique.append(min(candidates))
                    candidates &= apart[clique[-1]]
                for member in clique:
                    uncovered[member].difference_update(clique)
                yield tuple(clique)
