"""Systems set against each other on the same test cases, whether they come from files or from a store."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from statistics import fmean

from omkg.model.alignment import Cell
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure, Ratio

MCNEMAR = ("mid-p", "exact", "asymptotic", "corrected")
METHODS = ("wilcoxon", "nemenyi", *MCNEMAR)
CORRECTIONS = ("holm", "bonferroni", "fdr", "none")

# Values by measure id, for each test case by name.
CaseValues = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Errors:
    """Where a system departs from one case's reference."""

    missed: Set[Cell]
    wrong: Set[Cell]


@dataclass(frozen=True, eq=False)
class Rival:
    name: str
    # One entry for each repeated run. A value that is only a bound is not among them.
    runs: tuple[CaseValues, ...]
    # By case, of the first run. Cells are costly, so they are read when asked for. None if out of reach.
    errors: Callable[[str], Errors] | None = None
    labels: Callable[[str], Mapping[str, str]] = lambda test: {}
    # The cases on which it gave no alignment, and which therefore count as empty.
    absent: frozenset[str] = frozenset()
    # Why a case's values are not there, by the case.
    gaps: Mapping[str, str] = field(default_factory=dict)

    def score(self, test: str, measure: Measure) -> float:
        return fmean(run[test][measure.id] for run in self.runs if measure.id in run.get(test, ()))

    def cases(self, tests: Sequence[str]) -> list[list[Mapping[str, float]]]:
        return [[run.get(test, {}) for test in tests] for run in self.runs]

    def lack(self, tests: Iterable[str], measures: Iterable[Measure]) -> str | None:
        """Why it cannot be compared, if it cannot."""
        for test in tests:
            if test in self.gaps:
                return f"{self.name} has {self.gaps[test]} for {test}"
            for measure in measures:
                if not any(measure.id in run.get(test, ()) for run in self.runs):
                    return f"{self.name} has no exact value of {measure.id} for {test}"
        return None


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
    # Each as (a, b); of two versions, a is the older.
    pairs: tuple[tuple[Rival, Rival], ...]
    tests: tuple[str, ...]
    measures: tuple[Measure, ...]
    # Whom and what it leaves out, and why.
    remarks: tuple[str, ...] = ()

    @property
    def rivals(self) -> list[Rival]:
        return list(dict.fromkeys(side for pair in self.pairs for side in pair))

    @property
    def has_cells(self) -> bool:
        return all(side.errors for side in self.rivals)


def with_parts(measures: Iterable[Measure]) -> set[str]:
    """The ids of the measures, and of the counts that their micro-averages need."""
    return {
        name
        for measure in measures
        for name in (measure.id, *(measure.aggregate.parts if isinstance(measure.aggregate, Ratio) else ()))
    }


def sign(measure: Measure) -> int:
    """1 if more is better, −1 if less is."""
    if measure.direction == "neutral":
        raise OmkgError(f"neither more nor less {measure.id} is better, so systems are not compared by it")
    return 1 if measure.direction == "benefit" else -1


def errors_of(missed: Iterable[Cell], wrong: Iterable[Cell], compare_relations: bool) -> Errors:
    """Where the profile ignores relations, two cells on the same entities are the same error."""
    return Errors(set(missed), set(wrong) if compare_relations else {(*cell[:2], "=") for cell in wrong})
