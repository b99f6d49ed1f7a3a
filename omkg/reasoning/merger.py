"""Two ontologies, and what follows from them together with some cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from omkg.model.alignment import BROADER, EQUIVALENT, NARROWER, Cell
from omkg.model.budget import Budget
from omkg.model.ontology import Ontology
from omkg.reasoning.clashes import Graph
from omkg.reasoning.hierarchy import Hierarchy
from omkg.reasoning.nodes import DATA, FORTH, NOTHING, THING, Subsumption
from omkg.reasoning.theory import Theory
from omkg.reasoning.worker import WORKER, UndecidedError

BOTH = (0, 1)
# Systems often give equal alignments for small ontologies, whose merges are cheap to keep.
KEPT_MERGES, KEPT_CLASSES = 3, 50_000


@dataclass(frozen=True)
class Merge:
    hierarchy: Hierarchy
    # Why the hierarchy holds only what the graph proves, if HermiT was needed and gave no answer.
    limit: str = ""


class Merger:
    """Prepared once for a test case and asked about each of its alignments."""

    def __init__(self, source: Ontology, target: Ontology, budget: Budget = Budget()) -> None:  # noqa: B008
        self.theories = (Theory.of(source), Theory.of(target))
        self.budget = budget
        self.complete = all(theory.complete for theory in self.theories)
        self.classes = tuple(dict.fromkeys(name for theory in self.theories for name in theory.classes))
        roles = (role for theory in self.theories for role in theory.roles)
        self._nodes = {node: node for node in (THING, NOTHING, *self.classes, *roles)}
        self._merges: dict[tuple[frozenset[Subsumption], bool], Merge] = {}
        self._answers: dict[str, list[tuple[frozenset[Subsumption], bool]]] = {}
        # The worker remembers whose ontologies it holds without keeping them alive here.
        self._token = object()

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

    def merge(self, cells: Iterable[Cell], properties: bool = False) -> Merge:
        """The hierarchy of the classes, and of the properties if asked, under these cells."""
        axioms = frozenset(axiom for some in self.translate(cells).values() for axiom in some)
        # Two ranges can leave a data property without values, which the graph does not see.
        ranges = self.theories[0].data_ranges | self.theories[1].data_ranges
        by_graph = self.complete and not (properties and ranges)
        key = axioms, properties and not by_graph
        merge = self._merges.pop(key, None) or self._classify(sorted(axioms), key[1], by_graph)
        self._merges[key] = merge
        if len(self._merges) > KEPT_MERGES + KEPT_CLASSES // len(self._nodes):
            del self._merges[next(iter(self._merges))]
        return merge

    def _classify(self, axioms: list[Subsumption], properties: bool, by_graph: bool) -> Merge:
        limit = "" if by_graph else self.baseline.limit
        if not by_graph and not limit:
            try:
                return Merge(self._by_hermit(BOTH, axioms, properties))
            except UndecidedError as error:
                limit = str(error)
        return Merge(self.graph.hierarchy({0: axioms}), limit)

    @cached_property
    def baseline(self) -> Merge:
        """The two ontologies side by side, with no cell."""
        if self.complete:
            return Merge(self.graph.hierarchy({}))
        try:
            return Merge(self._by_hermit(BOTH, [], False))
        except UndecidedError as error:
            return Merge(Graph(self.theories).hierarchy({}), f"on the ontologies alone, {error}")

    @cached_property
    def graph(self) -> Graph:
        if self.complete:
            return Graph(self.theories)
        known = self.baseline.hierarchy
        edges = [(sub, sup) for sub, parents in known.up.items() for sup in parents]
        return Graph(
            self.theories, edges + [(name, NOTHING) for name in self.classes if known.is_empty(name)]
        )

    @cached_property
    def satisfiable(self) -> list[str]:
        """The named classes that are satisfiable before any cell is added."""
        return [name for name in self.classes if not self.baseline.hierarchy.is_empty(name)]

    def unsatisfiable(self, merge: Merge) -> list[str]:
        return [name for name in self.satisfiable if merge.hierarchy.is_empty(name)]

    def alone(self, side: int) -> Hierarchy:
        theory = self.theories[side]
        return Graph([theory]).hierarchy({}) if theory.complete else self._by_hermit((side,), [], False)

    def first_empty(
        self, axioms: Sequence[Subsumption], classes: Sequence[str], seconds: float
    ) -> str | None:
        """By HermiT: owl:Thing if the merge is inconsistent, else the first unsatisfiable class, if any."""
        return self._ask(("first_empty", BOTH, axioms, classes), seconds)

    def empties(self, axioms: Sequence[Subsumption], name: str, seconds: float) -> bool:
        """Systems make the same mistakes, and an answer settles every larger or every smaller set."""
        asked, answers = frozenset(axioms), self._answers.setdefault(name, [])
        for known, empty in answers:
            if known <= asked if empty else asked <= known:
                return empty
        answers.append((asked, self.first_empty(axioms, [name], seconds) is not None))
        return answers[-1][1]

    def _by_hermit(
        self, sides: tuple[int, ...], axioms: Sequence[Subsumption], properties: bool
    ) -> Hierarchy:
        return Hierarchy.parse(self._ask(("classify", sides, axioms, properties), self.budget.seconds))

    def _ask(self, request: tuple[Any, ...], seconds: float) -> Any:
        return WORKER.ask(self._token, self.theories, request, self.budget, seconds)
