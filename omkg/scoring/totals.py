"""Runs that were never stored, as the table that a view of them would give.

It spares an evaluation that stores nothing the graph, which would double its time.
"""

from collections.abc import Sequence
from typing import Any

from omkg.measures.aggregation import (
    HEADLINE,
    Cubes,
    bound_of,
    by_repeat,
    cubes_of,
    home_of,
    is_macro,
    is_unknown,
    total,
)
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure, leading_measure
from omkg.model.ontology import ALL
from omkg.model.profile import Headline
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.run import Run
from omkg.model.table import Table
from omkg.model.track import OK, TALLIES, UNREADABLE

_KEYS = ("system", "test", "kind")


def check_grouping(by: Sequence[str], aggregate: str) -> None:
    if not set(by) <= set(_KEYS) or aggregate not in (HEADLINE, "micro", "mean"):
        raise OmkgError(
            "without a store, rows are by system, test or kind, and the aggregate is micro or mean"
        )


def totals_table(
    runs: Sequence[Run], measures: Sequence[Measure], by: Sequence[str], aggregate: str, headline: Headline
) -> Table:
    """A row for each combination of `by`. Rows of systems come best first."""
    troubles = {run.submission.status for run in runs} - {OK}
    keys = (*by, "status") if troubles and {"system", "test"} <= set(by) else tuple(by)
    tallies = [
        name for name, statuses in TALLIES.items() if troubles.intersection(statuses) and "status" not in keys
    ]
    cubes, rows = cubes_of(runs), []
    for key, group in sorted(_groups(runs, keys).items()):
        row: dict[str, Any] = dict(zip(keys, key, strict=True))
        for measure in measures:
            row |= _columns(
                measure, group, cubes, row.get("kind", ALL), is_macro(measure, aggregate, headline)
            )
        rows.append(
            row | {name: sum(run.submission.status in TALLIES[name] for run in group) for name in tallies}
        )
    if tuple(by) == ("system",) and (best := leading_measure(measures)):
        sign = -1 if best.direction == "benefit" else 1
        rows.sort(
            key=lambda row: (bool(row.get(UNREADABLE)), row[best.id] is None, sign * (row[best.id] or 0))
        )
    columns = {measure.id: measure for measure in measures}
    return Table.of(rows, [*keys, *columns], measures=columns, keys=keys)


def _groups(runs: Sequence[Run], keys: Sequence[str]) -> dict[tuple[str, ...], list[Run]]:
    """A run that gave no alignment counts for every kind of entity."""
    every_kind = {ALL, *(seen.kind for run in runs for seen in run.observations)}
    groups: dict[tuple[str, ...], list[Run]] = {}
    for run in runs:
        submission = run.submission
        kinds = {seen.kind for seen in run.observations} if submission.status == OK else every_kind
        for kind in kinds if "kind" in keys else [ALL]:
            about = {
                "system": submission.system,
                "test": submission.test,
                "status": submission.status,
                "kind": kind,
            }
            groups.setdefault(tuple(about[name] for name in keys), []).append(run)
    return groups


def _columns(measure: Measure, runs: Sequence[Run], cubes: Cubes, kind: str, macro: bool) -> dict[str, Any]:
    if any(is_unknown(measure, run) for run in runs):
        return {measure.id: None}
    repeats = by_repeat(runs, home_of(measure, cubes), kind)
    value: dict[str, Any] = {measure.id: total(measure, repeats, macro=macro)}
    return value | {measure.id + BOUND_SUFFIX: side} if (side := bound_of(measure, repeats)) else value
