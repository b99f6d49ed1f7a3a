"""A factor's levels set against each other. Each meets the others under the same other factors, on the same case."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from omkg.measures.aggregation import Cubes
from omkg.measures.results import Errors, SystemResults
from omkg.model import limits
from omkg.model.errors import LimitError
from omkg.model.factors import Level
from omkg.model.measure import Measure
from omkg.model.notices import plural
from omkg.model.profile import Headline
from omkg.model.run import Run
from omkg.model.track import Submission
from omkg.views.comparison.pairs import SystemPairs
from omkg.views.results import NoDataError, Participant, Selection

# A system, and one of its test cases.
Trial = tuple[Participant, str]


@dataclass(eq=False)
class LevelResults(SystemResults):
    """The systems that have one level, as if they were one. Its tests are the settings in which the level was tried."""

    name: str
    level: Level
    trials: Mapping[str, Trial]

    @property
    def headline(self) -> Headline:
        return self._any.headline

    @property
    def cubes(self) -> Cubes:
        return self._any.cubes

    @cached_property
    def has_cells(self) -> bool:
        return all(system.has_cells for system, _ in self.trials.values())

    @cached_property
    def runs(self) -> list[Run]:
        """Each setting's repeats are taken in turn, so that all count alike however often they were repeated."""
        own = {
            setting: [run for run in system.runs if run.submission.test == test]
            for setting, (system, test) in self.trials.items()
        }
        if (rounds := math.lcm(*map(len, own.values()))) > limits.RUN_REPEATS:
            raise LimitError(
                f"the systems with {self.name} were repeated too unequally often to be taken together"
            )
        return [
            replace(runs[at % len(runs)], submission=Submission(self.name, setting, None, status, at + 1))
            for setting, runs in own.items()
            for at in range(rounds)
            for status in [runs[at % len(runs)].submission.status]
        ]

    @property
    def submissions(self) -> list[Submission]:
        return [run.submission for run in self.runs]

    def errors(self, test: str) -> Errors:
        system, case = self.trials[test]
        return system.errors(case)

    def labels(self, test: str) -> Mapping[str, str]:
        system, case = self.trials[test]
        return system.labels(case)

    @property
    def _any(self) -> Participant:
        return next(iter(self.trials.values()))[0]


def levels_of(
    selection: Selection, factor: str, measures: Sequence[Measure]
) -> tuple[list[LevelResults], list[str]]:
    """Each level in the settings where every level has exact values, and a remark on the other settings."""
    trials: dict[Level, dict[str, Trial]] = {}
    for system in (each for each in selection.participants if factor in each.factors):
        own = trials.setdefault(system.factors[factor], {})
        for test in system.tests:
            if not any(system.shortfall(measure, [test]) for measure in measures):
                setting = _setting(system, factor, test)
                if own.setdefault(setting, (system, test))[0] is not system:
                    raise NoDataError(
                        f"{system.name} and {own[setting][0].name} have the same factors; choose one with `where=`"
                    )
    if len(trials) < 2:
        raise NoDataError(f"{factor} has only one level here")
    tried = {setting for own in trials.values() for setting in own}
    if not (shared := sorted(tried.intersection(*trials.values()))):
        raise NoDataError(f"no setting has every level of {factor}; choose some levels with `where=`")
    lacking = len(tried) - len(shared)
    remarks = [
        f"{factor}: {plural(lacking, 'setting')} left out, since some level has no exact value there"
    ] * bool(lacking)
    levels = [
        LevelResults(str(level), level, {each: own[each] for each in shared}) for level, own in trials.items()
    ]
    return levels, remarks


def _setting(system: Participant, factor: str, test: str) -> str:
    """All that is held the same. In a published table the tool may be a model, and so a level itself."""
    others = [f"{name}={level}" for name, level in sorted(system.factors.items()) if name != factor]
    is_level = any(f"{system.system}+".startswith(f"{level}+") for level in system.factors.values())
    return ", ".join([test, *([] if is_level else [system.tool]), *others])


def level_pairs(selection: Selection, factor: str, measures: Sequence[Measure]) -> SystemPairs:
    """Every pair of levels, best first."""
    levels, remarks = levels_of(selection, selection.factor(factor), measures)
    if len(levels) > limits.COMPARED_SYSTEMS:
        raise LimitError(f"a comparison takes up to {limits.COMPARED_SYSTEMS} levels, not {len(levels)}")
    settings = tuple(levels[0].trials)
    levels.sort(key=lambda each: -measures[0].sign * each.score(measures[0], settings))
    return SystemPairs(tuple(combinations(levels, 2)), settings, tuple(measures), tuple(remarks))
