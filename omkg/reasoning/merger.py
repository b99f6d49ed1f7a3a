"""Two ontologies, and what follows from them together with some cells."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from omkg.model.alignment import BROADER, EQUIVALENT, NARROWER, Cell
from omkg.model.budget import Budget
from omkg.model.notices import progress
from omkg.model.ontology import Ontology
from omkg.reasoning.cache import Entry
from omkg.reasoning.clock import Clock
from omkg.reasoning.knowledge import Knowledge
from omkg.reasoning.merge import Merge
from omkg.reasoning.nodes import DATA, FORTH, NOTHING, THING, Subsumption
from omkg.reasoning.owl.reading import read_logic
from omkg.reasoning.status import Status, settle

# Systems often give equal alignments for small ontologies, whose merges are cheap to keep.
KEPT_MERGES, KEPT_CLASSES = 3, 50_000


class Merger:
    """Prepared once for a test case and asked about each of its alignments.

    `first` is the alignment that will be asked about first. Whatever is satisfiable with its cells is
    so without them, which spares most of the work on the ontologies alone.
    """

    def __init__(
        self,
        source: Ontology,
        target: Ontology,
        budget: Budget,
        assertions: bool = True,
        first: Iterable[Cell] = (),
    ) -> None:
        self.budget = budget
        self._merges: dict[frozenset[Subsumption], Merge] = {}
        entry = Entry.of((source, target), assertions)
        self.knowledge: Knowledge
        # What holds before any cell is added.
        self.baseline: Status
        if found := entry.read():
            self.knowledge, self.baseline = found
        else:
            sides = progress([(source, "s"), (target, "t")], "Reading axioms", 2)
            self.knowledge = Knowledge([read_logic(side, scope, assertions) for side, scope in sides])
            self._prepare(first)
            if not self.baseline.limit:
                entry.write((self.knowledge, self.baseline))
        self.classes = self.knowledge.graph.classes
        # The named classes that may be satisfiable before any cell is added, and those that are known to be.
        self.possible = [name for name in self.classes if name not in self.baseline.empty]
        self.satisfiable = [name for name in self.possible if name not in self.baseline.undecided]

    def _prepare(self, first: Iterable[Cell]) -> None:
        self.baseline, graph = Status(), self.knowledge.graph
        if self.knowledge.harmless:
            return
        merge = self.merge(first)
        failing = merge.closure.empty | merge.closure.doubtful
        names = [name for name in graph.classes if name in failing or not merge.closure.consistent]
        clock = Clock(self.budget)
        closure = self.knowledge.closure({}, clock, [THING, *names, *graph.individuals])
        status = settle(self.knowledge, closure, names, clock, Status())
        graph.add((name, NOTHING) for name in names if name in status.empty)
        limit = status.limit and f"on the ontologies alone, {status.limit}"
        self.baseline = merge.baseline = replace(status, limit=limit, problem=None)

    @cached_property
    def _nodes(self) -> dict[str, str]:
        roles = (role for logic in self.knowledge.logics for role in logic.roles)
        return {node: node for node in (THING, NOTHING, *self.knowledge.graph.classes, *roles)}

    def inclusions(self, cell: Cell) -> tuple[Subsumption, ...]:
        """What a cell says. Only =, < and > between two known entities of one kind say anything."""
        source, target, relation = cell
        for sign in ("", FORTH, DATA):
            first, second = self._nodes.get(sign + source), self._nodes.get(sign + target)
            if first and second:
                forth, back = (first, second), (second, first)
                return {EQUIVALENT: (forth, back), NARROWER: (forth,), BROADER: (back,)}.get(relation, ())
        return ()

    def translate(self, cells: Iterable[Cell]) -> dict[Cell, tuple[Subsumption, ...]]:
        """The cells that give axioms."""
        return {cell: axioms for cell in cells if cell[0] != cell[1] and (axioms := self.inclusions(cell))}

    def merge(self, cells: Iterable[Cell]) -> Merge:
        inclusions = frozenset(each for some in self.translate(cells).values() for each in some)
        merge = self._merges.pop(inclusions, None) or Merge(
            self.knowledge, {0: sorted(inclusions)}, self.budget, self.baseline
        )
        self._merges[inclusions] = merge
        if len(self._merges) > KEPT_MERGES + KEPT_CLASSES // len(self._nodes):
            del self._merges[next(iter(self._merges))]
        return merge

    def unsatisfiable(self, merge: Merge) -> list[str]:
        """The classes that are known to have become so."""
        return list(filter(merge.status.empty.__contains__, self.satisfiable))

    def limit(self, merge: Merge) -> str:
        """Why there may be more of those, if there may."""
        return self.baseline.limit or merge.status.limit

    @cached_property
    def own_counts(self) -> list[list[int]] | str:
        """For each ontology alone, how many classes each of its classes is below; or why that is not known."""
        counts = []
        for logic in self.knowledge.logics:
            own = Merge(Knowledge([logic]), {}, self.budget, Status()).classification()
            if own.limit:
                return own.limit
            counts.append(own.hierarchy.count_above(logic.classes))
        return counts
