"""Some ontologies under some cells. Each answer is worked out when it is first asked for."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from omkg.model.budget import Budget
from omkg.model.notices import progress
from omkg.reasoning.clock import Clock, UndecidedError, out_of_time
from omkg.reasoning.hermit.problem import Problem
from omkg.reasoning.hierarchy import Hierarchy
from omkg.reasoning.horn.clashes import Inclusions
from omkg.reasoning.horn.closure import Closure
from omkg.reasoning.knowledge import Knowledge
from omkg.reasoning.nodes import NOTHING, THING, Subsumption
from omkg.reasoning.status import Status, settle

# With fewer, leaving rules out saves less than a second saturation for the hierarchy would cost.
FEW_RULE_NODES = 2000


@dataclass(frozen=True)
class Classification:
    hierarchy: Hierarchy
    # Why the hierarchy may lack something, if it may.
    limit: str = ""


class Merge:
    def __init__(self, knowledge: Knowledge, cells: Inclusions, budget: Budget, baseline: Status) -> None:
        self.knowledge, self.cells, self.budget, self.baseline = knowledge, cells, budget, baseline
        self._classified: dict[bool, Classification] = {}

    @cached_property
    def closure(self) -> Closure:
        return self.knowledge.closure(self.cells, Clock(self.budget), classify=self._has_few_rules)

    @property
    def _has_few_rules(self) -> bool:
        return len(self.knowledge.rules.nodes) < FEW_RULE_NODES

    @cached_property
    def _whole_closure(self) -> Closure:
        if self._has_few_rules or self.status.consistent is False:
            return self.closure
        return self.knowledge.closure(self.cells, Clock(self.budget), classify=True)

    @cached_property
    def status(self) -> Status:
        if self.knowledge.harmless and all(sup != NOTHING for some in self.cells.values() for _, sup in some):
            return Status()
        classes = self.knowledge.graph.classes
        return settle(self.knowledge, self.closure, classes, Clock(self.budget), self.baseline)

    def classification(self, properties: bool = False) -> Classification:
        """The hierarchy of the classes, and of the properties if asked."""
        if properties not in self._classified:
            self._classified[properties] = self._classified.get(True) or self._classify(properties)
        return self._classified[properties]

    def entailed(self, questions: Collection[Subsumption]) -> tuple[set[Subsumption], str]:
        """Those that are known to follow, and why more may. HermiT is asked about the open ones alone."""
        found = self._proved.hierarchy.entailed(questions)
        if self._proved.limit or self.status.consistent is False:
            return found, self._proved.limit
        doubtful = self._whole_closure.doubtful.union(self._roles_in_doubt())
        if not (asked := [each for each in questions if each not in found and each[0] in doubtful]):
            return found, ""
        problem, clock, limit = self._problem([sub for sub, _ in asked]), Clock(self.budget), ""
        try:
            for inclusion in progress(asked, "Asking HermiT", len(asked)):
                if answer := problem.entails(inclusion, clock):
                    found.add(inclusion)
                elif answer is None:
                    limit = problem.limit
        except UndecidedError as error:
            limit = str(error)
        return found, limit

    @cached_property
    def _proved(self) -> Classification:
        """The fast pass's hierarchy. It has a limit if that of an earlier stage leaves HermiT's not worth a try."""
        status, closure = self.status, self._whole_closure
        proved = Hierarchy(closure.up, status.empty | closure.empty, status.consistent is not False)
        finished = closure.finished or status.consistent is False
        return Classification(proved, status.limit or ("" if finished else str(out_of_time(self.budget))))

    def _classify(self, properties: bool) -> Classification:
        status, closure, proved = self.status, self._whole_closure, self._proved.hierarchy
        if self._proved.limit or status.consistent is False:
            return self._proved
        doubtful = closure.doubtful - status.empty
        names = [name for name in (THING, *closure.graph.classes) if name in doubtful]
        roles = self._roles_in_doubt() if properties else []
        if not names and not roles:
            return Classification(proved)
        problem = status.problem if status.problem and not roles else self._problem([*names, *roles])
        try:
            with (clock := Clock(self.budget)).shown("Classifying"):
                return Classification(*problem.classify(roles, proved, clock))
        except UndecidedError as error:
            return Classification(proved, str(error))

    def _problem(self, names: list[str]) -> Problem:
        schema = self.knowledge.problem(names, self.cells)
        if self.knowledge.depends_on_assertions(schema):
            return self.knowledge.problem(names, self.cells, self.knowledge.assertions(self.closure))
        return schema

    def _roles_in_doubt(self) -> list[str]:
        """The saturation is about classes, so any rule may say more of a property than its edges do."""
        roles = [role for logic in self.knowledge.logics for role in logic.roles]
        rules = self.knowledge.rules
        plain = not rules.nodes and all(len(set(chain)) == 1 for chain in rules.chains)
        return [] if plain and self.closure.doubtful.isdisjoint(roles) else roles
