"""From matchers with grids to one matcher for each combination of levels."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from omkg.matchers import command, kinds
from omkg.model.errors import OmkgError, unknown
from omkg.model.factors import system_name
from omkg.model.grid import check_size, levels_of
from omkg.model.names import check_name
from omkg.model.plan import CampaignPlan
from omkg.model.tool import Matcher


def with_grid(plan: CampaignPlan, grid: Mapping[str, object]) -> CampaignPlan:
    """A key FACTOR is for every matcher. MATCHER.FACTOR is for one, and takes precedence."""
    matchers = dict(plan.matchers)
    for key in sorted(grid, key=lambda key: "." in str(key)):
        owner, _, factor = str(key).rpartition(".")
        if owner and owner not in matchers:
            raise unknown("matcher", owner, matchers)
        levels = levels_of(factor, grid[key])
        for name in [owner] if owner else plan.matchers:
            matcher, folder = matchers[name]
            matchers[name] = replace(matcher, grid={**matcher.grid, factor: levels}), folder
    return replace(plan, matchers=matchers)


def systems_of(matchers: Iterable[Matcher], measures: Collection[str]) -> list[Matcher]:
    """`measures` are the columns that the campaign's table may have, which no factor may be named after."""
    systems: list[Matcher] = []
    for matcher in matchers:
        with kinds.about(matcher):
            _check(matcher, measures)
            systems += _combinations(matcher) if matcher.grid else [matcher]
    if twice := [name for name, count in Counter(each.name for each in systems).items() if count > 1]:
        raise OmkgError(f"two systems would be named {twice[0]}")
    return systems


def _check(matcher: Matcher, measures: Collection[str]) -> None:
    check_size(matcher.grid)
    is_command = kinds.kind_of(matcher).name == "command"
    for factor in matcher.grid:
        if factor in measures or (is_command and factor in (*command.NAMES, *command.RUN_NAMES)):
            what = "measure" if factor in measures else "placeholder"
            raise OmkgError(f"{factor} is the name of a {what}; call the factor something else")


def _combinations(matcher: Matcher) -> Iterator[Matcher]:
    """A level overrides any parameter of its name, or the factor would not say what was run."""
    for levels in product(*matcher.grid.values()):
        factors = dict(zip(matcher.grid, levels, strict=True))
        values = {factor: matcher.grid[factor][level] for factor, level in factors.items()}
        check_name("system", name := system_name(matcher.name, factors))
        parameters = {**matcher.parameters, **values}
        yield replace(matcher, name=name, parameters=parameters, grid={}, factors=factors, stem=matcher.name)
