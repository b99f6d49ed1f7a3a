"""Deciding many classes with few questions to HermiT."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from omkg.model.notices import progress
from omkg.reasoning.clock import Clock
from omkg.reasoning.hermit.problem import Problem
from omkg.reasoning.hierarchy import components
from omkg.reasoning.horn.closure import Closure
from omkg.reasoning.nodes import NOTHING
from omkg.reasoning.owl.axioms import is_plain, signature

# Classes that are tested in one model, since each test rebuilds all that concerns individuals.
BATCH = 12


class Inquiry:
    """A satisfiable class settles all that it depends on, and an unsatisfiable one all that depends on it.

    `open` and `empty` hold what was proved even if HermiT stops halfway.
    """

    def __init__(self, problem: Problem, closure: Closure, classes: Iterable[str], clock: Clock) -> None:
        self.problem, self.closure, self.clock = problem, closure, clock
        self.open = dict.fromkeys(classes)
        self.empty: set[str] = set()
        self._satisfiable: set[str] = set()
        self._asked: set[str] = set()
        self._up = {node: closure.up.get(node, ()) for node in self._reach(self.open, set(), needs=False)}
        self._alike = self._group()

    def run(self, until_empty: bool = False) -> None:
        self._note_satisfiable([name for name in self.open if name in self.problem.witnessed])
        # Children come first.
        names = [name for name in reversed(self._alike) if self._alike[name][0] == name]
        while names := [name for name in names if name in self.open and name not in self._asked]:
            for batch in progress(batches := list(self._batches(names)), "Asking HermiT", len(batches)):
                self._settle(batch)
                if until_empty and self.empty:
                    return

    def _group(self) -> dict[str, list[str]]:
        """Each class with those that stand or fall with it.

        A class that occurs only between other named classes is satisfiable if its other ancestors are, together.
        """
        terms = self.problem.terms
        special = {NOTHING} | {
            name
            for axiom in self.problem.axioms
            if not is_plain(axiom, terms)
            for name in signature(axiom, terms)
        }
        nearest: dict[str, frozenset[str]] = {}
        groups: dict[frozenset[str], list[str]] = {}
        alike = {}
        for members in components(self._up):
            inherited = (nearest.get(sup, ()) for node in members for sup in self._up[node])
            key = frozenset(special.intersection(members)) or frozenset().union(*inherited)
            nearest |= dict.fromkeys(members, key)
            for name in filter(self.open.__contains__, members):
                alike[name] = groups.setdefault(key, [])
                alike[name].append(name)
        return alike

    def _batches(self, names: Sequence[str]) -> Iterator[list[str]]:
        """Those that no earlier one would settle by being satisfiable."""
        covered: set[str] = set()
        lowest = [name for name in names if name not in covered and self._reach([name], covered)]
        return (lowest[start : start + BATCH] for start in range(0, len(lowest), BATCH))

    def _settle(self, batch: Sequence[str]) -> None:
        batch = [name for name in batch if name in self.open and name not in self._asked]
        if len(batch) > 1 and self.problem.confirms(batch, self.clock):
            self._note_satisfiable(batch)
        else:
            # Halving would wait for a hard class once at each level.
            for name in batch:
                self._climb(name)

    def _climb(self, name: str) -> None:
        """If the class is unsatisfiable, looks above it for the cause, which is likely to settle many more."""
        pending = [name]
        while pending:
            if (name := pending.pop()) not in self.open or name in self._asked:
                continue
            self._asked.update(self._alike[name])
            satisfiable = self.problem.decide(name, self.clock)
            if satisfiable:
                self._note_satisfiable([name])
            elif satisfiable is not None:
                pending += self._nearest_open(self._alike[name][0])
                self._note_empty(name)

    def _nearest_open(self, name: str) -> list[str]:
        reached = self._reach([name], set(self._satisfiable))
        return [node for node in reversed(reached) if node in self.open]

    def _note_satisfiable(self, names: Sequence[str]) -> None:
        self._close(self._reach(names, self._satisfiable))

    def _note_empty(self, name: str) -> None:
        fallen = self.closure.depending_on(self._alike[name])
        self.empty |= fallen
        for node in fallen:
            self.open.pop(node, None)

    def _close(self, nodes: Collection[str]) -> None:
        for node in nodes:
            for name in self._alike[node] if node in self.open else ():
                self.open.pop(name, None)

    def _reach(self, nodes: Iterable[str], seen: set[str], needs: bool = True) -> list[str]:
        """What is not empty unless all these are, but for what was seen. Adds it to that."""
        lists = [self.closure.up, self.closure.graph.needs] if needs else [self.closure.up]
        found = [node for node in nodes if node not in seen]
        seen.update(found)
        for node in found:
            for other in (other for each in lists for other in each.get(node, ())):
                if other not in seen:
                    seen.add(other)
                    found.append(other)
        return found
