"""Limits on how much worse a new version may be."""

from collections.abc import Iterable, Iterator, Mapping

from omkg.formats.tabular.sheets import number
from omkg.model.errors import OmkgError
from omkg.model.measure import SAME_SCORE, Measure
from omkg.model.names import names
from omkg.views.comparison.pairs import SystemPairs

# A number for every compared measure, text such as "f1=0.01,recall=0", or numbers by measure.
DropLimits = float | str | Iterable[str] | Mapping[str, float] | None


def read_limits(given: DropLimits) -> dict[str, float]:
    """By the measure's name. The empty name stands for every measure without a limit of its own."""
    if isinstance(given, Mapping):
        given = [f"{name}={limit}" for name, limit in given.items()]
    limits = {}
    for text in () if given is None else [str(given)] if isinstance(given, int | float | str) else given:
        # Only between named limits is a comma a separator; 0,01 is one number.
        for item in names(text) if text.count("=") > 1 else [text]:
            name, _, written = item.rpartition("=")
            limit = number(written.strip())
            if limit is None or not 0 <= limit < float("inf"):
                raise OmkgError(f"a limit on a drop looks like 0.01 or recall=0.02, not {item!r}")
            limits[name.strip()] = limit
    return limits


def drops(compared: SystemPairs, limits: Iterable[tuple[Measure, float]], each_test: bool) -> Iterator[str]:
    """A sentence for each drop beyond its limit: over all the cases, or on each one."""
    scopes = [(test,) for test in compared.tests] if each_test else [compared.tests]
    for measure, limit in limits:
        for a, b in compared.pairs:
            for tests in scopes:
                before, after = (side.score(measure, tests) for side in (a, b))
                if (drop := measure.sign * (before - after)) > limit + SAME_SCORE:
                    where = f" on {tests[0]}" if each_test else ""
                    yield (
                        f"{measure.id}{where} is {after:.4g} for {b.name} and "
                        f"was {before:.4g} for {a.name}: worse by {drop:.4g}, and the limit is {limit:g}"
                    )
