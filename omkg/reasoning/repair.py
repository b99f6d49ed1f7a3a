"""The fewest cells whose removal makes an alignment coherent.

A minimum hitting set of the conflicts known so far is a lower bound. The graph looks for conflicts in
what it leaves; once the graph finds none, HermiT looks, unless the graph is complete.
"""

import time
from collections.abc import Callable, Mapping, Sequence

from omkg.model.alignment import Cell
from omkg.model.repair import Conflict, Repair
from omkg.reasoning.clashes import Axioms, Conflicts, Graph
from omkg.reasoning.hitting import Hitter, greedy, without_supersets
from omkg.reasoning.merger import Merger
from omkg.reasoning.nodes import ONE, THING, Subsumption
from omkg.reasoning.worker import UndecidedError, out_of_time


def repair(merger: Merger, cells: Mapping[Cell, float]) -> Repair:
    """Among repairs of one size, those that remove less confident cells are preferred."""
    if merger.baseline.limit:
        return Repair(verified=False, limit=merger.baseline.limit)
    merge = merger.merge(cells)
    if not merge.limit and merge.hierarchy.consistent and not merger.unsatisfiable(merge):
        return Repair()
    return _Search(merger, cells).run()


class _Search:
    def __init__(self, merger: Merger, cells: Mapping[Cell, float]) -> None:
        self.merger = merger
        inclusions = merger.translate(cells)
        self.cells = sorted(inclusions)
        self.axioms = {number: inclusions[cell] for number, cell in enumerate(self.cells)}
        self.confidences = [cells[cell] for cell in self.cells]
        merge = merger.merge(cells)
        # Removing cells makes no class unsatisfiable, so only these need a second look.
        self.suspects = merger.satisfiable if merge.limit else merger.unsatisfiable(merge)
        self.counted = {*self.suspects, THING, *merger.graph.individuals}
        empty = (merge.hierarchy if merger.complete else merger.graph.hierarchy(self.axioms)).empty
        self.graph, self.near = merger.graph.around(sorted(self.counted.intersection(empty)), self.axioms)
        self.conflicts: Conflicts = {}
        self.from_hermit: set[frozenset[int]] = set()
        self.deadline = time.monotonic() + merger.budget.seconds

    def run(self) -> Repair:
        hitter = Hitter(self.confidences)
        best, least, limit = self._extend(set()), 0, ""
        try:
            while True:
                chosen, bound = hitter.minimum(self.conflicts, self.deadline)
                least = max(least, bound)
                if len(best) > least:
                    if time.monotonic() > self.deadline:
                        raise out_of_time(self.merger.budget)
                    best = min(self._extend(chosen), best, key=len)
                elif self.merger.complete or self._hermit_accepts(best):
                    break
                else:
                    best = self._extend(best | greedy(self._missed_by(best), self.confidences))
        except UndecidedError as error:
            limit = str(error)
        removed = tuple(self.cells[number] for number in sorted(best))
        return Repair(self._explained(), removed, least, self.merger.complete or not limit, limit)

    def _missed_by(self, removed: set[int]) -> list[frozenset[int]]:
        return [conflict for conflict in self.conflicts if removed.isdisjoint(conflict)]

    def _extend(self, removed: set[int]) -> set[int]:
        """Removes more cells until the graph is clean, noting each conflict on the way."""
        graph, kept = self.graph, self.near
        while True:
            kept = {cell: axioms for cell, axioms in kept.items() if cell not in removed}
            empty, found = graph.search(kept, self.counted)
            if not found:
                return removed
            self.conflicts = found | self.conflicts
            # Out of time, any repair will do, and whole conflicts go much faster than single cells.
            late = time.monotonic() > self.deadline
            removed = removed.union(*found) if late else removed | greedy(found, self.confidences)
            if 4 * len(empty) < len(graph.down[THING]):
                graph, kept = graph.around(sorted(empty & self.counted), kept)

    def _hermit_accepts(self, removed: set[int]) -> bool:
        def axioms(cells: Sequence[int]) -> list[Subsumption]:
            return [axiom for cell in cells for axiom in self.axioms[cell]]

        def left() -> float:
            return self.deadline - time.monotonic()

        kept = [cell for cell in self.axioms if cell not in removed]
        culprit = self.merger.first_empty(axioms(kept), self.suspects, left())
        if culprit is None:
            return True
        conflict = frozenset(
            smallest(kept, lambda cells: self.merger.empties(axioms(cells), culprit, left()))
        )
        self.conflicts[conflict] = culprit
        self.from_hermit.add(conflict)
        return False

    def _explained(self) -> tuple[Conflict, ...]:
        shrunk: Conflicts = {}
        for conflict in without_supersets(self.conflicts):
            node = self.conflicts[conflict]
            if len(conflict) > 1 and conflict not in self.from_hermit and time.monotonic() < self.deadline:
                conflict = _shrink(self.merger.graph, {cell: self.axioms[cell] for cell in conflict}, node)
            shrunk.setdefault(conflict, THING if node.startswith(ONE) else node)
        return tuple(
            Conflict(tuple(self.cells[cell] for cell in sorted(conflict)), shrunk[conflict])
            for conflict in without_supersets(shrunk)
        )


def _shrink(graph: Graph, axioms: Axioms, node: str) -> frozenset[int]:
    part, _ = graph.around([node], axioms)

    def empties(cells: Sequence[int]) -> bool:
        return node in part.search({cell: axioms[cell] for cell in cells}, ())[0]

    return frozenset(smallest(sorted(axioms), empties))


def smallest(cells: list[int], fails: Callable[[Sequence[int]], bool]) -> list[int]:
    """A part that still fails and has no cell to spare (Junker's QuickXplain). All fail, and none do not."""

    def needed(given: list[int], rest: list[int], changed: bool) -> list[int]:
        if changed and fails(given):
            return []
        if len(rest) <= 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        from_second = needed(given + first, second, True)
        return needed(given + from_second, first, bool(from_second)) + from_second

    return needed([], cells, False)
