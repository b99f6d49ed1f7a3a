"""The fewest cells whose removal makes an alignment coherent.

A minimum hitting set of the conflicts known so far is a lower bound. Three searches look for conflicts in
what it leaves, each only once the cheaper ones find none: the graph, the saturation, and HermiT.
"""

from collections.abc import Callable, Collection, Mapping, Sequence

from omkg.model.alignment import Cell
from omkg.model.notices import progress
from omkg.model.repair import Conflict, Repair
from omkg.reasoning.clock import Clock, UndecidedError
from omkg.reasoning.horn.clashes import Conflicts
from omkg.reasoning.horn.closure import Closure
from omkg.reasoning.horn.emptiness import Emptiness
from omkg.reasoning.merger import Merger
from omkg.reasoning.nodes import ONE, THING
from omkg.reasoning.owl.axioms import as_axiom
from omkg.reasoning.repair.hitting import Hitter, greedy, without_supersets
from omkg.reasoning.status import settle

# Of more conflicts than this, only enough to prove the minimum are narrowed and reported.
MANY_CONFLICTS = 1000


def repair(merger: Merger, cells: Mapping[Cell, float]) -> Repair:
    """Among repairs of one size, those that remove less confident cells are preferred."""
    merge = merger.merge(cells)
    if merge.status.consistent is not False and not merger.unsatisfiable(merge):
        return Repair(verified=not merger.limit(merge), limit=merger.limit(merge))
    with (clock := Clock(merger.budget)).shown("Repairing"):
        return _Search(merger, cells, clock).run()


class _Search:
    def __init__(self, merger: Merger, cells: Mapping[Cell, float], clock: Clock) -> None:
        self.merger, self.knowledge, self.clock = merger, merger.knowledge, clock
        inclusions = merger.translate(cells)
        self.cells = sorted(inclusions)
        self.inclusions = {number: inclusions[cell] for number, cell in enumerate(self.cells)}
        self.confidences = [cells[cell] for cell in self.cells]
        self.hitter = Hitter(self.confidences)
        merge, graph = merger.merge(cells), self.knowledge.graph
        # Removing cells makes no class unsatisfiable, so only these need a second look.
        status = merge.status
        failing = status.empty | status.undecided
        self.suspects = [name for name in merger.satisfiable if name in failing or status.consistent is False]
        # Where the ontologies may be inconsistent on their own, that is no fault of a cell.
        self.roots = [*self.suspects, *([THING, *graph.individuals] if merger.baseline.consistent else [])]
        self.counted = set(self.roots)
        self.graph, self.near = graph.around(
            filter(merge.closure.empty.__contains__, self.roots), self.inclusions
        )
        self.conflicts: Conflicts = {}
        # The nodes of conflicts that the graph missed, where the next ones are likely to be.
        self.culprits: dict[str, None] = {}
        self.from_hermit: set[frozenset[int]] = set()

    def run(self) -> Repair:
        best, least = self._extend(set()), 0
        try:
            while True:
                chosen, bound = self.hitter.minimum(self.conflicts, self.clock.deadline)
                least = max(least, bound)
                if len(best) > least:
                    self.clock.check()
                    best = min(self._extend(chosen), best, key=len)
                elif self._is_coherent(best):
                    limit = self.merger.baseline.limit
                    return self._repair(best, least, not limit, limit)
                else:
                    best = self._extend(best | greedy(self._missed_by(best), self.confidences))
        except UndecidedError as error:
            return self._cut_short(best, least, str(error))

    def _cut_short(self, removed: set[int], least: int, limit: str) -> Repair:
        """Out of time, the fast pass may still show that some larger repair is coherent."""
        while found := (closure := self._closure(removed, self.roots)).conflicts(self.counted):
            self.conflicts = found | self.conflicts
            removed = removed.union(*found)
        verified = closure.doubtful.isdisjoint(self.roots) and not self.merger.baseline.limit
        return self._repair(removed, least, verified, limit)

    def _repair(self, removed: set[int], least: int, verified: bool, limit: str) -> Repair:
        return Repair(
            self._explained(least),
            tuple(self.cells[cell] for cell in sorted(removed)),
            least,
            verified,
            limit,
        )

    def _missed_by(self, removed: set[int]) -> list[frozenset[int]]:
        return [conflict for conflict in self.conflicts if removed.isdisjoint(conflict)]

    def _closure(self, removed: Collection[int], nodes: Collection[str]) -> Closure:
        kept = {cell: some for cell, some in self.inclusions.items() if cell not in removed}
        return self.knowledge.closure(kept, self.clock, nodes)

    def _extend(self, removed: set[int]) -> set[int]:
        """Removes more cells until the graph and the culprits are clean, noting each conflict on the way."""
        removed = self._clean_graph(removed)
        nodes: Collection[str] = self.culprits
        while nodes and (found := (closure := self._closure(removed, nodes)).conflicts(self.counted)):
            removed = self._without(removed, found)
            nodes = [node for node in nodes if node in closure.empty]
        return removed

    def _clean_graph(self, removed: set[int]) -> set[int]:
        graph, kept = self.graph, self.near
        while True:
            kept = {cell: some for cell, some in kept.items() if cell not in removed}
            empty, found = graph.search(kept, self.counted)
            if not found:
                return removed
            removed = self._without(removed, found)
            if 4 * len(empty) < len(graph.down[THING]):
                graph, kept = graph.around(sorted(empty & self.counted), kept)

    def _without(self, removed: set[int], found: Conflicts) -> set[int]:
        self.conflicts = found | self.conflicts
        # Out of time, any repair will do, and whole conflicts go much faster than single cells.
        return removed.union(*found) if self.clock.late else removed | greedy(found, self.confidences)

    def _is_coherent(self, removed: set[int]) -> bool:
        """If not, at least one more conflict is noted."""
        closure = self._closure(removed, self.roots)
        if found := closure.conflicts(self.counted):
            self.conflicts = found | self.conflicts
            self.culprits |= dict.fromkeys(found.values())
            return False
        status = settle(
            self.knowledge, closure, self.suspects, self.clock, self.merger.baseline, until_empty=True
        )
        culprit = (
            THING
            if status.consistent is False
            else next(filter(status.empty.__contains__, self.suspects), "")
        )
        if culprit in self.counted:
            self._explain_by_hermit(culprit, closure)
        elif status.limit or culprit:
            raise UndecidedError(status.limit or self.merger.baseline.limit)
        return not culprit

    def _explain_by_hermit(self, culprit: str, closure: Closure) -> None:
        problem = self.knowledge.problem([culprit], closure.cells, self.knowledge.assertions(closure))
        present = set(problem.cells)
        axioms = {
            cell: list(present.intersection(map(as_axiom, some))) for cell, some in closure.cells.items()
        }

        def fails(cells: Sequence[int]) -> bool:
            return problem.blames(
                sorted(axiom for cell in cells for axiom in axioms[cell]), culprit, self.clock
            )

        conflict = frozenset(smallest([cell for cell in axioms if axioms[cell]], fails))
        self.conflicts[conflict] = culprit
        self.from_hermit.add(conflict)

    def _explained(self, least: int) -> tuple[Conflict, ...]:
        shrunk: Conflicts = {}
        conflicts: Collection[frozenset[int]] = without_supersets(self.conflicts)
        if len(conflicts) > MANY_CONFLICTS:
            conflicts = self.hitter.proof(conflicts, least, self.clock.deadline)
        for conflict in progress(conflicts, "Narrowing conflicts", len(conflicts)):
            node = self.conflicts[conflict]
            if len(conflict) > 1 and conflict not in self.from_hermit and not self.clock.late:
                conflict = self._shrink(conflict, node)
            shrunk.setdefault(conflict, THING if node.startswith(ONE) else node)
        return tuple(
            Conflict(tuple(self.cells[cell] for cell in sorted(conflict)), shrunk[conflict])
            for conflict in without_supersets(shrunk)
        )

    def _shrink(self, conflict: frozenset[int], node: str) -> frozenset[int]:
        part, near = self.knowledge.graph.around([node], {cell: self.inclusions[cell] for cell in conflict})

        def by_graph(cells: Sequence[int]) -> bool:
            return node in Emptiness(part, {cell: near[cell] for cell in cells}).nodes

        def by_saturation(cells: Sequence[int]) -> bool:
            return (
                node
                in self.knowledge.closure(
                    {cell: self.inclusions[cell] for cell in cells}, self.clock, [node]
                ).empty
            )

        if by_graph(list(near)):
            return frozenset(smallest(sorted(near), by_graph))
        return frozenset(smallest(sorted(conflict), by_saturation))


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
