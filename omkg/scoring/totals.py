"""Runs that were never stored, as the table that a view of them would give.

It spares `evaluate --no-store` the graph, which would double its time. A test holds the two to the same rows.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from omkg.model.errors import OmkgError
from omkg.model.measure import Measure, Ratio, Scores
from omkg.model.ontology import ALL
from omkg.model.run import Run
from omkg.model.table import BOUND_SUFFIX, Table
from omkg.model.track import OK, UNREADABLE
from omkg.views.cube.view import TALLIES, View, leading_measure

_KEYS = ("system", "test", "kind")
_FUNCTIONS: dict[str, Any] = {
    "sum": sum,
    "min": min,
    "max": max,
    "mean": lambda values: sum(values) / len(values),
}


def check_tallied(view: View) -> None:
    if not set(view.by) <= set(_KEYS) or view.aggregate not in ("micro", "mean"):
        raise OmkgError(
            "without a store, rows are by system, test or kind, and the aggregate is micro or mean"
        )


def tally(runs: Sequence[Run], measures: Sequence[Measure], view: View) -> Table:
    troubled = {run.submission.status for run in runs} - {OK}
    keys = (*view.by, *["status"] * bool(troubled and {"system", "test"} <= set(view.by)))
    counted = [
        name for name, statuses in TALLIES.items() if troubled.intersection(statuses) and "status" not in keys
    ]
    scores: dict[tuple[str, ...], list[Scores]] = {}
    statuses: dict[tuple[str, ...], list[str]] = {}
    for run in runs:
        about = {
            "system": run.submission.system,
            "test": run.submission.test,
            "status": run.submission.status,
        }
        whole = tuple(about.get(name, ALL) for name in keys)
        statuses.setdefault(whole, []).append(run.submission.status)
        scores.setdefault(whole, [])
        for kind in {observation.kind for observation in run.observations} if "kind" in keys else [ALL]:
            key = tuple(about.get(name, kind) for name in keys)
            scores.setdefault(key, []).append(_merged(o.scores for o in run.observations if o.kind == kind))
    rows = [
        dict(zip(keys, key, strict=True))
        | {
            name: value
            for measure in measures
            for name, value in _value(measure, cases, view.aggregate).items()
        }
        | {name: sum(status in TALLIES[name] for status in statuses.get(key, ())) for name in counted}
        for key, cases in sorted(scores.items())
    ]
    if best := leading_measure(view, measures):
        sign = -1 if best.direction == "benefit" else 1
        rows.sort(
            key=lambda row: (bool(row.get(UNREADABLE)), row[best.id] is None, sign * (row[best.id] or 0))
        )
    columns = {measure.id: measure for measure in measures}
    return Table.of(rows, [*keys, *columns], measures=columns, keys=keys)


def _merged(cubes: Iterable[Scores]) -> Scores:
    listed = list(cubes)
    return Scores(
        {name: value for scores in listed for name, value in scores.values.items()},
        {name: side for scores in listed for name, side in scores.bounds.items()},
    )


def _value(measure: Measure, cases: Sequence[Scores], aggregate: str) -> dict[str, Any]:
    own = [case for case in cases if measure.id in case.values]
    values, how = (
        [case.values[measure.id] for case in own],
        measure.aggregate if aggregate == "micro" else "mean",
    )
    if not own:
        return {measure.id: None}
    if isinstance(how, Ratio):
        totals = {part: sum(case.values[part] for case in own) for part in how.parts}
        # Where all is empty, the profile has said what the value is.
        value = Ratio(how.numerator, how.denominator, _FUNCTIONS["mean"](values)).of(totals)
    else:
        value = _FUNCTIONS[how](values)
    sides = {case.bounds[measure.id] for case in own if measure.id in case.bounds}
    bound = {measure.id + BOUND_SUFFIX: min(sides) if len(sides) == 1 else "inexact"} if sides else {}
    return {measure.id: value, **bound}
