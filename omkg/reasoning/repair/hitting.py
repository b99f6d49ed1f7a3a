"""Choosing few cells so that every conflict loses one."""

import heapq
import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
CellSet = frozenset[int]


def greedy(conflicts: Iterable[CellSet], confidences: Sequence[float]) -> set[int]:
    """Again and again the cell in most conflicts, the least confident first."""
    open_in = _by_cell(conflicts)
    queue = [(-len(its), confidences[cell], cell) for cell, its in open_in.items()]
    heapq.heapify(queue)
    chosen = set()
    while queue:
        count, confidence, cell = heapq.heappop(queue)
        if -count == len(open_in[cell]):
            chosen.add(cell)
            for conflict in list(open_in[cell]):
                for member in conflict:
                    del open_in[member][conflict]
        elif open_in[cell]:
            heapq.heappush(queue, (-len(open_in[cell]), confidence, cell))
    return chosen


class Hitter:
    """Minimum hitting sets of a growing family. Parts that did not change are not solved again."""

    def __init__(self, confidences: Sequence[float]) -> None:
        self.confidences = confidences
        self.solved: dict[frozenset[CellSet], set[int]] = {}

    def minimum(self, conflicts: Collection[CellSet], deadline: float) -> tuple[set[int], int]:
        """A hitting set, and a size that none is below. They agree unless the deadline came first."""
        chosen: set[int] = set()
        least = 0
        solved, self.solved = self.solved, {}
        for part in _parts(conflicts):
            key = frozenset(part)
            cells, bound = (solved[key], len(solved[key])) if key in solved else self._solve(part, deadline)
            if len(cells) == bound:
                self.solved[key] = cells
            chosen |= cells
            least += bound
        return chosen, least

    def proof(self, conflicts: Collection[CellSet], least: int, deadline: float) -> Collection[CellSet]:
        """A few of the conflicts that alone need `least` cells. All, if the deadline comes first."""
        kept: list[CellSet] = []
        while time.monotonic() < deadline:
            chosen, bound = self.minimum(kept, deadline)
            if bound >= least:
                return kept
            if not (missed := _separate(filter(chosen.isdisjoint, conflicts))):
                break
            kept += missed
        return conflicts

    def _solve(self, conflicts: list[CellSet], deadline: float) -> tuple[set[int], int]:
        quick, least = greedy(conflicts, self.confidences), len(_separate(conflicts))
        seconds = deadline - time.monotonic()
        if len(quick) == least or seconds <= 0:
            return quick, least

        from scipy.optimize import LinearConstraint, milp
        from scipy.sparse import csr_array

        cells = sorted(frozenset().union(*conflicts))
        column = {cell: place for place, cell in enumerate(cells)}
        entries = [(row, column[cell]) for row, conflict in enumerate(conflicts) for cell in conflict]
        matrix = csr_array(([1.0] * len(entries), tuple(zip(*entries, strict=True))))
        # Confidence breaks ties. All of it together is worth less than half a cell, and so is the gap.
        share = 0.4 / len(quick)
        costs = [1 + share * min(1, max(0, self.confidences[cell])) for cell in cells]
        options = {"time_limit": seconds, "mip_rel_gap": min(0.01, 0.3 / len(quick))}
        rules = LinearConstraint(matrix, 1)
        result = _interruptibly(
            lambda: milp(costs, integrality=1, bounds=(0, 1), constraints=rules, options=options)
        )
        if result.x is None:
            return quick, least
        found = {cell for cell, taken in zip(cells, result.x, strict=True) if taken > 0.5}
        return min(found, quick, key=len), max(least, math.ceil(result.mip_dual_bound - 0.401))


def _interruptibly(work: Callable[[], T]) -> T:
    """Ctrl-C does not reach into the solver, so it gets a thread that can be left to run out."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result()


def _by_cell(conflicts: Iterable[CellSet]) -> dict[int, dict[CellSet, None]]:
    index: dict[int, dict[CellSet, None]] = defaultdict(dict)
    for conflict in conflicts:
        for cell in conflict:
            index[cell][conflict] = None
    return index


def _parts(conflicts: Collection[CellSet]) -> Iterator[list[CellSet]]:
    """Families that share no cell."""
    index = _by_cell(conflicts)
    while index:
        part = index.popitem()[1]
        pending = list(part)
        while pending:
            for cell in pending.pop():
                fresh = [other for other in index.pop(cell, ()) if other not in part]
                part.update(dict.fromkeys(fresh))
                pending += fresh
        yield list(part)


def _separate(conflicts: Iterable[CellSet]) -> list[CellSet]:
    """Some conflicts that share no cell, and so each cost one."""
    used: set[int] = set()
    taken = []
    for conflict in sorted(conflicts, key=len):
        if used.isdisjoint(conflict):
            used |= conflict
            taken.append(conflict)
    return taken


def without_supersets(conflicts: Iterable[CellSet]) -> list[CellSet]:
    kept: dict[int, list[CellSet]] = defaultdict(list)
    for conflict in sorted(set(conflicts), key=len):
        if not any(other <= conflict for cell in conflict for other in kept.get(cell, ())):
            kept[max(conflict)].append(conflict)
    return sorted(
        (conflict for some in kept.values() for conflict in some), key=lambda c: (len(c), sorted(c))
    )
