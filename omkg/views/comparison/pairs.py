"""Systems set against each other on the same test cases, whether they come from files or from a store."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from omkg.measures.results import SystemResults
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure

SignificanceTest = Literal["wilcoxon", "nemenyi", "mid-p", "exact", "asymptotic", "corrected"]
Correction = Literal["holm", "bonferroni", "fdr", "none"]
METHODS, CORRECTIONS = get_args(SignificanceTest), get_args(Correction)
MCNEMAR = METHODS[2:]


@dataclass(frozen=True)
class Procedure:
    """How differences are tested."""

    # None for McNemar's test on one case and Wilcoxon's on several.
    method: str | None = None
    correction: str = "holm"
    alpha: float = 0.05

    def __post_init__(self) -> None:
        if self.method not in (None, *METHODS):
            raise unknown("method", str(self.method), METHODS)
        if self.correction not in CORRECTIONS:
            raise unknown("correction", self.correction, CORRECTIONS)
        if not 0.0001 <= self.alpha <= 0.5:
            raise OmkgError(f"the level of significance lies between 0.0001 and 0.5, not at {self.alpha}")


@dataclass(frozen=True)
class SystemPairs:
    """Systems to be compared two by two, each with an exact value of every measure on every case."""

    # Each as (a, b); of two versions, a is the older.
    pairs: tuple[tuple[SystemResults, SystemResults], ...]
    tests: tuple[str, ...]
    measures: tuple[Measure, ...]
    # Whom and what it leaves out, and why.
    remarks: tuple[str, ...] = ()

    @property
    def systems(self) -> list[SystemResults]:
        return list(dict.fromkeys(side for pair in self.pairs for side in pair))

    @property
    def has_cells(self) -> bool:
        return all(side.has_cells for side in self.systems)


def obstacle(system: SystemResults, measures: Iterable[Measure], tests: Sequence[str]) -> str | None:
    """Why the system cannot be compared, if it cannot."""
    reason = next(filter(None, (system.shortfall(measure, tests) for measure in measures)), None)
    return reason and f"{system.name} cannot be compared: {reason}"


def check_comparable(compared: SystemPairs) -> SystemPairs:
    """The pairs, unless one of their systems cannot be compared."""
    for system in compared.systems:
        if reason := obstacle(system, compared.measures, compared.tests):
            raise OmkgError(reason)
    return compared
