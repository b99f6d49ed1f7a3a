"""Comparing systems: whether they differ, by how much, and in which cells."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from omkg.formats.alignment.memory import AlignmentLike, File
from omkg.measures.catalogue import lookup, resolve
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.measure import Measure
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.scoring.preparing import prepare, rules
from omkg.views.comparison import differences
from omkg.views.comparison.gate import DropLimits, drops, read_limits
from omkg.views.comparison.pairs import MCNEMAR, Procedure, SystemPairs
from omkg.workflows.analysis.versions import of_files, of_folders

if TYPE_CHECKING:
    from omkg.graph.change import Change

_TABLES: dict[str, Callable[[SystemPairs, Procedure], Table]] = {
    "pairs": differences.pairs_table,
    "tests": differences.tests_table,
    "ranks": differences.ranks_table,
    "cells": lambda compared, _: differences.cells_table(compared),
}


def compare(
    *subjects: Any,
    to: str | None = None,
    reference: AlignmentLike | None = None,
    track: File | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
    measures: Names = (),
    tests: Names = (),
    show: str = "pairs",
    method: str | None = None,
    correction: str = "holm",
    alpha: float = 0.05,
    max_drop: DropLimits = None,
    max_test_drop: DropLimits = None,
    save: bool = True,
    store: StoreLike = None,
) -> Table:
    """Compare an old and a new alignment (with `reference`) or folder of results (with `track`),
    or else a stored campaign's systems: the subjects are then the campaign, and any systems to name.

    `show` is pairs, tests, ranks or cells. The table's `errors` name each drop beyond a limit.
    """
    if show not in _TABLES:
        raise unknown("table", show, _TABLES)
    procedure, gates = (
        Procedure(method, correction, alpha),
        (read_limits(max_drop), read_limits(max_test_drop)),
    )
    limited = [name for limits in gates for name in limits if name]
    plain = names(measures) or (("f1",) if not limited or any("" in limits for limits in gates) else ())
    wanted = names([*plain, *limited])

    def judge(compared: SystemPairs) -> Table:
        table = _TABLES[show](compared, procedure)
        _remark(compared, table, procedure)
        return replace(table, errors=_failures(compared, gates, plain))

    if reference is not None or track is not None:
        if len(subjects) != 2 or to or (track and (reference is not None or source or target)):
            raise OmkgError("give an old and a new alignment with `reference=`, or two folders with `track=`")
        scoring = rules(profile or "default", threshold)
        chosen = list({m.id: m for m in (resolve([name])[0] for name in wanted)}.values())
        old, new = subjects
        if track is not None:
            compared = of_folders(old, new, track, scoring, chosen, names(tests), show == "cells")
        elif names(tests):
            raise OmkgError(
                "`tests=` chooses among the cases of a track or a campaign; a reference is one case"
            )
        else:
            compared = of_files(
                old, new, prepare(reference, source, target, scoring), chosen, show == "cells"
            )
        return judge(compared)
    if not subjects or not all(isinstance(subject, str) for subject in subjects) or _are_files(subjects):
        raise OmkgError("name a campaign, or give two alignments a `reference=`, or two folders a `track=`")
    if source or target or profile or threshold is not None:
        raise OmkgError("a stored campaign keeps its own ontologies, profile and threshold")
    if any(gates) and not to and len(subjects) != 3:
        raise OmkgError("a limit on a drop needs an old and a new version: name two systems, or give `to=`")
    return _stored(subjects, to, wanted, tests, judge, procedure if save and show != "cells" else None, store)


def _are_files(subjects: Sequence[str]) -> bool:
    return len(subjects) == 2 and all(map(os.path.exists, subjects))


def _stored(
    subjects: Sequence[str],
    to: str | None,
    measures: Names,
    tests: Names,
    judge: Callable[[SystemPairs], Table],
    kept: Procedure | None,
    store: StoreLike,
) -> Table:
    from omkg.graph.sparql.reader import Reader
    from omkg.store.store import Store
    from omkg.views.comparison.stored import between, within

    def pairs_in(reader: Reader) -> SystemPairs:
        campaign, *systems = subjects
        if to:
            return between(reader, campaign, to, systems, measures, tests)
        return within(reader, campaign, systems, measures, tests)

    home = Store.at(store)
    reader = home.read()
    if kept is None:
        return judge(pairs_in(reader))
    del reader
    # Under the lock, so that no run is replaced between the reading and the writing.
    with home.write() as change:
        compared = pairs_in(change.reader)
        table = judge(compared)
        _record(change, compared, table, kept)
    return table


def _record(change: "Change", compared: SystemPairs, table: Table, procedure: Procedure) -> None:
    from omkg.graph.interpretations.comparisons import StoredComparison, put_comparison
    from omkg.views.results import Participant

    runs = {
        side.name: [run for run in side.stored if run.test_name in compared.tests]
        for side in compared.systems
        if isinstance(side, Participant)
    }
    correction = "none" if "system" in table.columns else differences.correction_of(procedure)
    for measure in compared.measures:
        rows = [row for row in table if row["measure"] == measure.id]
        from_cells = any(row.get("method") in MCNEMAR for row in rows)
        put_comparison(change, StoredComparison(measure, runs, rows, correction, procedure.alpha, from_cells))


def _failures(
    compared: SystemPairs, gates: Sequence[Mapping[str, float]], plain: Sequence[str]
) -> tuple[str, ...]:
    def measure(name: str) -> Measure:
        meant = lookup(name)
        return next(each for each in compared.measures if each.id in (name, meant and meant.id))

    failures: list[str] = []
    for each_test, limits in enumerate(gates):
        stated = {name: limits[""] for name in plain if "" in limits} | {n: limits[n] for n in limits if n}
        by_id = {measure(name).id: (measure(name), limit) for name, limit in stated.items()}
        failures += drops(compared, by_id.values(), bool(each_test))
    # A system that has vanished must not pass a gate.
    return (*failures, *(compared.remarks if any(gates) else ()))


def _remark(compared: SystemPairs, table: Table, procedure: Procedure) -> None:
    for remark in compared.remarks:
        notify(remark)
    methods, cases = {row.get("method") for row in table}, len(compared.tests)
    if "wilcoxon" in methods and 2 / 2 ** min(cases, 64) >= procedure.alpha:
        notify(
            f'{cases} cases are too few for Wilcoxon\'s test to find anything; `method="mid-p"` tests the cells'
        )
    if "method" in table.columns and None in methods:
        notify("a single case is tested by its cells, for F1 or recall; rows with no method have no test")
    if any(len(side.repeats) > 1 for side in compared.systems):
        notify("scores are means over the repeated runs; cells are those of the first run")
