"""The subsumption graph, and the cells that put its nodes below two disjoint classes."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import repeat

from omkg.reasoning.horn.theory import Existential, Theory
from omkg.reasoning.nodes import DATA, NOTHING, SOME, THING, VALUE, Subsumption, inclusion, inverse
from omkg.reasoning.paths import Adjacent, adjacent, joined, reach

# Cells are known by number here. Each stands for one or two inclusions.
Inclusions = Mapping[int, Sequence[Subsumption]]
# Sets of cells, each with a node that they make empty.
Conflicts = dict[frozenset[int], str]
Group = tuple[str, ...]
Bridges = dict[str, list[tuple[str, int]]]
# How a search reached a node: from which member of the group, and through which cells.
_Way = tuple[int, tuple[int, ...]]


class Graph:
    """The edges of some theories. It grows only by what holds without any cell."""

    def __init__(self, theories: Sequence[Theory]) -> None:
        self.up: dict[str, list[str]] = {}
        self.down: dict[str, list[str]] = {}
        # A node is empty if one that it needs is.
        self.needs: dict[str, list[str]] = {}
        self.needed_by: dict[str, list[str]] = {}
        self.links: dict[str, Existential] = {}
        # A union is empty if all its members are.
        self.unions = {node: members for theory in theories for node, members in theory.unions.items()}
        self.classes = list(dict.fromkeys(name for theory in theories for name in theory.classes))
        self.individuals = list(dict.fromkeys(node for theory in theories for node in theory.individuals))
        self.groups = [
            (NOTHING, NOTHING),
            *_cliques([group for theory in theories for group in theory.disjoint]),
        ]
        self.groups_of: dict[str, list[Group]] = defaultdict(list)
        for group in self.groups:
            for member in group:
                self.groups_of[member].append(group)
        # Every node is below owl:Thing, without an edge that says so.
        self.down[THING] = []
        for theory in theories:
            self._add_theory(theory)
        self.down[THING] = list(dict.fromkeys([*self.classes, *self.individuals, *self.up, *self.down]))

    def _add_theory(self, theory: Theory) -> None:
        self.add(dict.fromkeys(theory.edges))
        for role in theory.roles:
            for side in (role,) if role[0] == DATA else (role, inverse(role)):
                self.add([(side, SOME + side)])
                self._need(SOME + side, side if role[0] == DATA else inverse(side))
        for node, link in theory.links.items():
            self.add_link(node, link)

    def add(self, edges: Iterable[Subsumption]) -> None:
        up, down = self.up, self.down
        for sub, sup in edges:
            up.setdefault(sub, []).append(sup)
            down.setdefault(sup, []).append(sub)

    def add_link(self, node: str, link: Existential) -> None:
        if node not in self.links:
            self.links[node], value = link, VALUE + node
            owners, values = _ends(link.role)
            self.add([(node, owners), (value, values), *zip(repeat(value), link.classes)])
            self._need(node, value)
            self.down[THING] += (node, value)

    def _need(self, node: str, other: str) -> None:
        self.needs.setdefault(node, []).append(other)
        self.needed_by.setdefault(other, []).append(node)

    def depending_on(self, nodes: Iterable[str], cells: Inclusions) -> set[str]:
        """These nodes, and all that would be empty if they were."""
        return reach(nodes, self._down_with(cells), self.needed_by)

    def _down_with(self, cells: Inclusions) -> Adjacent:
        return joined(self.down, adjacent((sup, sub) for sub, sup, _ in edges_of(cells)))

    def around(self, nodes: Iterable[str], cells: Inclusions) -> tuple["Graph", Inclusions]:
        """The part that decides whether these nodes are empty, under these cells or fewer."""
        bridges = bridges_of(cells, upward=True)
        region = dict.fromkeys([*nodes, THING])
        pending, used = list(region), set[int]()
        while pending:
            node = pending.pop()
            used.update(cell for _, cell in bridges.get(node, ()))
            for other in (
                *self.up.get(node, ()),
                *self.needs.get(node, ()),
                *self.unions.get(node, ()),
                *(sup for sup, _ in bridges.get(node, ())),
            ):
                if other not in region:
                    region[other] = None
                    pending.append(other)
        part = copy(self)
        part.down = adjacent((sup, sub) for sub in region for sup in self.up.get(sub, ()))
        part.down[THING] = list(region)
        part.needed_by = adjacent((sup, sub) for sub in region for sup in self.needs.get(sub, ()))
        touched = {id(group): group for node in region for group in self.groups_of.get(node, ())}
        groups = (tuple(node for node in group if node in region) for group in touched.values())
        part.groups = [group for group in groups if len(group) > 1]
        return part, {cell: cells[cell] for cell in sorted(used)}

    def search(self, cells: Inclusions, counted: Container[str]) -> tuple[set[str], Conflicts]:
        """The empty nodes, and some conflicts if a counted node is among them."""
        bridges, down = bridges_of(cells, upward=False), self._down_with(cells)
        empty: set[str] = set()
        conflicts: Conflicts = {}
        for group in self.groups:
            if meetings := list(self._meetings(group, bridges, empty)):
                conflicts |= self._explained(meetings, bridges, empty, counted)
                empty |= reach((node for node, _ in meetings), down, self.needed_by, avoiding=empty)
        return empty, conflicts

    def _meetings(
        self, group: Group, bridges: Bridges, empty: set[str]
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
                if children := down.get(node):
                    pending.extendleft(zip(children, repeat(way)))
                for child, cell in bridges.get(node, ()):
                    if reached.get(child, (None,))[0] != way[0]:
                        pending.append((child, (way[0], (*way[1], cell))))

    def _explained(
        self,
        meetings: list[tuple[str, tuple[int, ...]]],
        bridges: Bridges,
        empty: set[str],
        counted: Container[str],
    ) -> Conflicts:
        """For the first counted node on each way down from a meeting, the cells that make it empty."""
        conflicts = {frozenset(cells): node for node, cells in reversed(meetings) if node in counted}
        pending, seen = deque(meetings), set[str]()
        while pending:
            node, cells = pending.popleft()
            if node in seen or node in empty:
                continue
            seen.add(node)
            if node in counted:
                conflicts.setdefault(frozenset(cells), node)
                continue
            pending.extend(zip((*self.down.get(node, ()), *self.needed_by.get(node, ())), repeat(cells)))
            pending.extend((child, (*cells, cell)) for child, cell in bridges.get(node, ()))
        return conflicts


@lru_cache(2**12)
def _ends(role: str) -> tuple[str, str]:
    """Whatever has a value for the role, and whatever is one."""
    return SOME + role, SOME + inverse(role)


def edges_of(cells: Inclusions) -> Iterator[tuple[str, str, int]]:
    return ((*edge, cell) for cell, some in cells.items() for axiom in some for edge in inclusion(*axiom))


def bridges_of(cells: Inclusions, upward: bool) -> Bridges:
    bridges: Bridges = defaultdict(list)
    for sub, sup, cell in edges_of(cells):
        bridges[sub if upward else sup].append((sup if upward else sub, cell))
    return bridges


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
