"""Comparing systems: whether they differ, by how much, and in which cells."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from omkg.formats.alignment.memory import AlignmentLike, File
from omkg.formats.track.places import open_track
from omkg.measures.catalogue import MeasureChoice, find_measure, measure_names, resolve
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.measure import Measure
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.scoring.preparing import own_rules, prepare, stated_rules
from omkg.views.comparison.differences import TABLES
from omkg.views.comparison.gate import DropLimits, drops, read_limits
from omkg.views.comparison.pairs import Correction, Procedure, SignificanceTest, SystemPairs
from omkg.views.cube.conditions import Conditions, parse_conditions
from omkg.workflows.analysis.changes import changes
from omkg.workflows.analysis.versions import of_files, of_folders

if TYPE_CHECKING:
    from omkg.graph.sparql.reader import Reader
    from omkg.store.derived.comparisons import ComparisonRequest


def compare(
    *subjects: Any,
    to: str | None = None,
    reference: AlignmentLike | None = None,
    track: File | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    measures: MeasureChoice = (),
    by: str | None = None,
    where: Conditions = (),
    tests: Names = (),
    show: Literal["pairs", "tests", "ranks", "cells"] = "pairs",
    method: SignificanceTest | None = None,
    correction: Correction = "holm",
    alpha: float = 0.05,
    max_drop: DropLimits = None,
    max_test_drop: DropLimits = None,
    save: bool = True,
    store: StoreLike = None,
) -> Table:
    """Compare an old and a new alignment (with `reference`) or folder of results (with `track`),
    or else a stored campaign's systems: the subjects are then the campaign, and any systems to name.

    `where` chooses among those systems, and `by` compares a factor's levels in their place.
    Two alignments with no reference give the cells that changed.
    `show` is pairs, tests, ranks or cells. The table's `errors` name each drop beyond a limit.

    >>> round(omkg.compare("demo", "Literal", "Eager", save=False)[0]["change"], 3)
    0.357
    """
    if show not in TABLES:
        raise unknown("table", show, TABLES)
    procedure, gates = (
        Procedure(method, correction, alpha),
        (read_limits(max_drop), read_limits(max_test_drop)),
    )
    limited = [name for limits in gates for name in limits if name]
    plain = measure_names(measures) or (
        ("f1",) if not limited or any("" in limits for limits in gates) else ()
    )
    wanted = names([*plain, *limited])

    def judge(compared: SystemPairs) -> Table:
        table = TABLES[show](compared, procedure)
        _remark(compared, table, procedure)
        return replace(table, errors=_failures(compared, gates, plain))

    rules = partial(stated_rules, profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    stated = rules()
    scoring = stated or Profile()
    if (by or where) and (reference is not None or track is not None or _are_alignments(subjects)):
        raise OmkgError("only a stored campaign's systems have factors")
    if reference is not None or track is not None:
        if len(subjects) != 2 or to or (track and (reference is not None or source or target)):
            raise OmkgError("give an old and a new alignment with `reference=`, or two folders with `track=`")
        chosen = list({m.id: m for m in (resolve([name])[0] for name in wanted)}.values())
        old, new = subjects
        if track is not None:
            with open_track(track, scoring.columns) as whole:
                scoring = rules(track=whole) or own_rules(whole)
                compared = of_folders(old, new, whole, scoring, chosen, names(tests), show == "cells")
        elif names(tests):
            raise OmkgError(
                "`tests=` chooses among the cases of a track or a campaign; a reference is one case"
            )
        else:
            compared = of_files(
                old, new, prepare(reference, source, target, scoring), chosen, show == "cells"
            )
        return judge(compared)
    if _are_alignments(subjects) and not to:
        if any(gates) or measures or tests or method or show in ("tests", "ranks"):
            raise OmkgError("scores are compared against a `reference=`; without one, only the cells are")
        return changes(subjects[0], subjects[1], prepare(None, source, target, scoring))
    if not subjects or not all(isinstance(subject, str) for subject in subjects) or _are_files(subjects):
        raise OmkgError("name a campaign, or give two alignments a `reference=`, or two folders a `track=`")
    if source or target or stated:
        raise OmkgError("a stored campaign keeps its own ontologies, profile and threshold")
    if any(gates) and not to and len(subjects) != 3:
        raise OmkgError("a limit on a drop needs an old and a new version: name two systems, or give `to=`")
    from omkg.store.derived.comparisons import ComparisonRequest, store_comparison
    from omkg.store.store import Store

    request = ComparisonRequest(
        subjects[0],
        to,
        subjects[1:],
        wanted,
        names(tests),
        show,
        method,
        correction,
        alpha,
        [str(each) for each in parse_conditions(where)],
    )
    home = Store.at(store)
    with home.read() as reader:
        if by:
            return judge(_levels(request, reader, by))
        if not (save and show != "cells" and home.can_keep("the comparison")):
            return judge(request.pairs(reader))
    # Under the lock, so that no run is replaced between the reading and the writing.
    with home.write() as change:
        compared = request.pairs(change.reader)
        table = judge(compared)
        store_comparison(change, request, compared, table)
    return table


def _levels(request: "ComparisonRequest", reader: "Reader", factor: str) -> SystemPairs:
    from omkg.views.comparison.stored import by_level

    if request.systems or request.to:
        raise OmkgError("`by=` compares all the levels within one campaign; choose some with `where=`")
    return by_level(reader, request.campaign, factor, request.measures, request.tests, request.where)


def _are_alignments(subjects: Sequence[Any]) -> bool:
    return len(subjects) == 2 and all(not isinstance(each, str) or os.path.isfile(each) for each in subjects)


def _are_files(subjects: Sequence[str]) -> bool:
    return len(subjects) == 2 and all(map(os.path.exists, subjects))


def _failures(
    compared: SystemPairs, gates: Sequence[Mapping[str, float]], plain: Sequence[str]
) -> tuple[str, ...]:
    def measure(name: str) -> Measure:
        return find_measure(name, {each.id: each for each in compared.measures})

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
