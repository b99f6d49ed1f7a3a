"""Runs that were never stored, as the table that a view of them would give.

It spares an evaluation that stores nothing the graph, which would double its time.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from omkg.measures.aggregation import (
    HEADLINE,
    Cubes,
    bound_of,
    cubes_of,
    home_of,
    is_macro,
    is_unknown,
    total,
)
from omkg.measures.spreads import with_spreads
from omkg.model import limits
from omkg.model.display import best_cells
from omkg.model.errors import OmkgError
from omkg.model.factors import Level, level_of
from omkg.model.measure import Measure, leading_measure
from omkg.model.ontology import ALL
from omkg.model.profile import Headline
from omkg.model.rows import BOUND_SUFFIX, conditions_among, is_number
from omkg.model.run import Run
from omkg.model.table import Table
from omkg.model.track import OK, TALLIES, UNREADABLE

_KEYS = ("system", "test", "kind")


def check_grouping(by: Sequence[str], aggregate: str, factors: Collection[str]) -> None:
    if not set(by) <= {*_KEYS, *factors} or aggregate not in (HEADLINE, "micro", "mean"):
        keys = ", ".join([*factors, *_KEYS[:-1]])
        raise OmkgError(f"without a store, rows are by {keys} or kind, and the aggregate is micro or mean")


def totals_table(
    runs: Sequence[Run], measures: Sequence[Measure], by: Sequence[str], aggregate: str, headline: Headline
) -> Table:
    """A row for each combination of `by`. Rows of systems come best first."""
    troubles = {run.submission.status for run in runs} - {OK}
    repeated = any(run.submission.repeat > 1 for run in runs)
    keys = (*by, "status") if troubles and {"system", "test"} <= set(by) and not repeated else tuple(by)
    tallies = [
        name for name, statuses in TALLIES.items() if troubles.intersection(statuses) and "status" not in keys
    ]
    cubes = cubes_of(runs)

    def values(rounds: Sequence[Sequence[Run]], kind: str) -> dict[str, Any]:
        each = (_columns(m, rounds, cubes, kind, is_macro(m, aggregate, headline)) for m in measures)
        return {name: value for columns in each for name, value in columns.items()}

    rows, repeats = [], {}
    for key, group in sorted(_groups(runs, keys).items(), key=lambda each: list(map(_place, each[0]))):
        row: dict[str, Any] = dict(zip(keys, key, strict=True))
        rounds, kind = _rounds(group), row.get("kind", ALL)
        counted = {name: sum(run.submission.status in TALLIES[name] for run in group) for name in tallies}
        rows.append(row | values(rounds, kind) | counted)
        are_even = repeated and sum(map(len, rounds)) == len(group)
        repeats[key] = [values([each], kind) for each in rounds] if are_even else []
    if tuple(by) == ("system",) and (best := leading_measure(measures)):
        sign = -1 if best.direction == "benefit" else 1
        rows.sort(
            key=lambda row: (bool(row.get(UNREADABLE)), row[best.id] is None, sign * (row[best.id] or 0))
        )
    columns = {measure.id: measure for measure in measures}
    table = Table.of(rows, [*keys, *columns], measures=columns, keys=keys)
    table = replace(table, best=best_cells(table, conditions_among(keys, set(by) - set(_KEYS))))
    return with_spreads(table, [repeats[tuple(map(row.get, keys))] for row in table]) if repeated else table


def _place(value: Level | None) -> tuple[bool, Level]:
    return not is_number(value), "" if value is None else value


def _rounds(runs: Sequence[Run]) -> list[list[Run]]:
    """Every system is in every round, so that each counts alike however often it was repeated."""
    systems: dict[str, dict[int, list[Run]]] = {}
    for run in runs:
        systems.setdefault(run.submission.system, {}).setdefault(run.submission.repeat, []).append(run)
    repeats = [[own[number] for number in sorted(own)] for own in systems.values()]
    if (count := math.lcm(*map(len, repeats))) > limits.RUN_REPEATS:
        raise OmkgError("these systems were repeated so unequally often that they cannot share a row")
    return [[run for own in repeats for run in own[at % len(own)]] for at in range(count)]


def _groups(runs: Sequence[Run], keys: Sequence[str]) -> dict[tuple[Any, ...], list[Run]]:
    """A run that gave no alignment counts for every kind of entity."""
    every_kind = {ALL, *(seen.kind for run in runs for seen in run.observations)}
    groups: dict[tuple[Any, ...], list[Run]] = {}
    for run in runs:
        submission = run.submission
        kinds = {seen.kind for seen in run.observations} if submission.status == OK else every_kind
        for kind in kinds if "kind" in keys else [ALL]:
            about = {
                **{name: level_of(text) for name, text in submission.facts.factors.items()},
                "system": submission.system,
                "test": submission.test,
                "status": submission.status,
                "kind": kind,
            }
            groups.setdefault(tuple(map(about.get, keys)), []).append(run)
    return groups


def _columns(
    measure: Measure, rounds: Sequence[Sequence[Run]], cubes: Cubes, kind: str, macro: bool
) -> dict[str, Any]:
    if any(is_unknown(measure, run) for runs in rounds for run in runs):
        return {measure.id: None}
    cube = home_of(measure, cubes)
    repeats = [[run.scores(cube, kind) for run in runs] for runs in rounds]
    value: dict[str, Any] = {measure.id: total(measure, repeats, macro=macro)}
    return value | {measure.id + BOUND_SUFFIX: side} if (side := bound_of(measure, repeats)) else value
