"""Which classes a merge leaves satisfiable: first by the fast pass, then by HermiT.

Each stage keeps what the earlier ones proved, so a limit leaves a bound and not nothing.
"""

from collections.abc import Collection, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from omkg.reasoning.clock import Clock, UndecidedError, out_of_time
from omkg.reasoning.hermit.inquiry import Inquiry
from omkg.reasoning.hermit.problem import Problem
from omkg.reasoning.horn.closure import Closure
from omkg.reasoning.knowledge import Knowledge
from omkg.reasoning.nodes import THING
from omkg.reasoning.owl.axioms import OwlAxiom

# With more assertions than this, or with rules, the classes are settled without them first.
MANY_ASSERTIONS = 200


class Stage(IntEnum):
    FAST_PASS = 0
    SCHEMA = 1
    ASSERTIONS = 2


@dataclass(frozen=True)
class Status:
    """What is proved of a merge. Unless it is inconsistent, all other classes are satisfiable."""

    empty: AbstractSet[str] = frozenset()
    undecided: AbstractSet[str] = frozenset()
    # None if that is not known.
    consistent: bool | None = True
    # Why something is undecided, if it is.
    limit: str = ""
    # The last that was finished within the limits of time and memory.
    stage: Stage = Stage.ASSERTIONS
    # All that can matter to the classes that were in doubt, if HermiT was asked.
    problem: Problem | None = field(default=None, repr=False)


def settle(
    knowledge: Knowledge,
    closure: Closure,
    classes: Collection[str],
    clock: Clock,
    baseline: Status,
    until_empty: bool = False,
) -> Status:
    """The status of these classes. A stage that the baseline, without cells, did not finish is not tried.

    `until_empty` stops at the first class that HermiT finds unsatisfiable.
    """
    if not closure.consistent:
        return Status(closure.empty, consistent=False)
    doubtful = [name for name in classes if name in closure.doubtful]
    if not doubtful and closure.doubtful.isdisjoint([THING, *closure.graph.individuals]):
        return Status(closure.empty)
    start = Status(closure.empty, set(doubtful), None, baseline.limit, Stage.FAST_PASS)
    if not closure.finished:
        return replace(start, limit=str(out_of_time(clock.budget)))
    stages = _Stages(knowledge, closure, doubtful, clock, until_empty, start)
    try:
        stages.run(baseline.stage)
    except UndecidedError as error:
        return replace(stages.status, limit=str(error))
    return stages.status


@dataclass
class _Stages:
    knowledge: Knowledge
    closure: Closure
    doubtful: list[str]
    clock: Clock
    until_empty: bool
    status: Status

    def run(self, last: Stage) -> None:
        assertions = self.knowledge.assertions(self.closure)
        risky = len(assertions) > MANY_ASSERTIONS or any(axiom[0] == "DLSafeRule" for axiom in assertions)
        if last == Stage.SCHEMA or (last == Stage.ASSERTIONS and risky):
            self._without_assertions()
        if last == Stage.ASSERTIONS and self.status.consistent is not False:
            self._with(assertions)

    def _without_assertions(self) -> None:
        problem = self.knowledge.problem(self.doubtful, self.closure.cells)
        final = not self.knowledge.depends_on_assertions(problem)
        if self._ask(problem, self.doubtful, final) is False:
            self.status = Status(self.status.empty, consistent=False)
        else:
            self._note(stage=Stage.SCHEMA, problem=problem if final else None)

    def _with(self, assertions: Sequence[OwlAxiom]) -> None:
        names = [name for name in self.doubtful if name in self.status.undecided]
        problem = self.knowledge.problem(names, self.closure.cells, assertions)
        consistent = self._ask(problem, names, final=True)
        left_open = consistent is None or (consistent and self.status.undecided)
        self._note(consistent=consistent, limit=problem.limit if left_open else "")
        self._note(stage=Stage.ASSERTIONS, problem=self.status.problem or problem)

    def _ask(self, problem: Problem, names: list[str], final: bool) -> bool | None:
        """Whether the problem is consistent. `final` says that a class that is satisfiable there stays so."""
        consistent = problem.decide(THING, self.clock)
        if consistent is not False:
            inquiry = Inquiry(problem, self.closure, names, self.clock)
            try:
                inquiry.run(self.until_empty)
            finally:
                undecided = set(inquiry.open if final else names) - inquiry.empty
                self._note(empty=self.status.empty | inquiry.empty, undecided=undecided)
        return consistent

    def _note(self, **changes: Any) -> None:
        self.status = replace(self.status, **changes)
