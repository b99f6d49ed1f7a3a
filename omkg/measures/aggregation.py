"""A measure's value over many test cases and repeated runs. `views.cube` states the same in SPARQL."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Protocol

from omkg.model.measure import Measure, Ratio, Scores
from omkg.model.profile import Headline
from omkg.model.run import Run

# The aggregate that is micro or macro, as each campaign says.
HEADLINE = "headline"
# The ids of the measures in each cube, by the cube's name.
Cubes = Mapping[str, Collection[str]]
# For each repeat, the observation of each case; None where there is none.
Repeats = Sequence[Sequence[Scores | None]]


class CaseWeights(Protocol):
    """Arithmetic over cases that each count once, or as often as a bootstrap draws them."""

    def total(self, values: Sequence[float]) -> Any: ...

    def largest(self, values: Sequence[float | None]) -> Any:
        """0 where there is no value."""

    def quotient(self, above: Any, below: Any, otherwise: Any) -> Any: ...


class _Once:
    def total(self, values: Sequence[float]) -> float:
        return sum(values)

    def largest(self, values: Sequence[float | None]) -> float:
        return max((value for value in values if value is not None), default=0)

    def quotient(self, above: float, below: float, otherwise: float) -> float:
        return above / below if below else otherwise


_ONCE = _Once()


def cubes_of(runs: Iterable[Run]) -> dict[str, Collection[str]]:
    return {seen.cube: seen.scores.values.keys() for run in runs for seen in run.observations}


def home_of(measure: Measure, cubes: Cubes) -> str | None:
    """The cube to read a measure from. A ratio needs only its parts, so F2 can be had from the counts."""
    able = [name for name in sorted(cubes) if measure.follows_from(cubes[name])]
    return max(able, key=lambda name: len(cubes[name]), default=None)


def is_unknown(measure: Measure, run: Run) -> bool:
    """Whether the measure applies to the run, but could not be worked out."""
    return any(seen.scores.values.get(measure.unknown_if) for seen in run.observations)


def value_of(measure: Measure, scores: Scores) -> float:
    """One observation's value, which for a ratio may follow from its parts."""
    if measure.id not in scores.values and isinstance(measure.aggregate, Ratio):
        return measure.aggregate.of(scores.values)
    return scores.values[measure.id]


def is_macro(measure: Measure, aggregate: str, headline: Headline) -> bool:
    """Whether the measure's total is the mean over cases. Counts are summed under either headline."""
    return aggregate == "mean" or (aggregate == HEADLINE and headline == "macro" and bool(measure.parts))


def total(measure: Measure, repeats: Repeats, *, macro: bool = False) -> float | None:
    """Aggregated over the cases of each repeat, then averaged over the repeats. None if no case has a value."""
    if not any(case for cases in repeats for case in cases):
        return None
    value = weighted_total(measure, repeats, _ONCE, macro=macro)
    return int(value) if measure.integer and not macro and value % 1 == 0 else value


def bound_of(measure: Measure, repeats: Repeats) -> str | None:
    """Whether the total is only a "lower" or an "upper" bound, or "inexact" because its cases have both."""
    sides = {
        case.bounds[measure.id] for cases in repeats for case in cases if case and measure.id in case.bounds
    }
    return "inexact" if len(sides) > 1 else next(iter(sides), None)


def weighted_total(measure: Measure, repeats: Repeats, weights: CaseWeights, *, macro: bool = False) -> Any:
    counts = [weights.total([case is not None for case in cases]) for cases in repeats]
    covered = [weights.quotient(count, count, 0) for count in counts]
    totals = [_over_cases(measure, cases, weights, macro) for cases in repeats]
    return weights.quotient(sum(totals), sum(covered), 0)


def _over_cases(measure: Measure, cases: Sequence[Scores | None], weights: CaseWeights, macro: bool) -> Any:
    """One repeat's total, or 0 if it has no value."""
    values = [value_of(measure, case) if case else None for case in cases]
    how = "mean" if macro else measure.aggregate
    if how == "max":
        return weights.largest(values)
    if how == "min":
        return -weights.largest([None if value is None else -value for value in values])
    summed = weights.total([value or 0 for value in values])
    if how == "sum":
        return summed
    mean = weights.quotient(summed, weights.total([value is not None for value in values]), 0)
    # A published quotient comes without its counts.
    if not isinstance(how, Ratio) or not all(set(how.parts) <= case.values.keys() for case in cases if case):
        return mean
    parts = {part: weights.total([case.values[part] if case else 0 for case in cases]) for part in how.parts}
    above, below = how.terms(parts)
    # Where all is empty, the profile has said what each case's value is.
    return weights.quotient(above, below, mean)
