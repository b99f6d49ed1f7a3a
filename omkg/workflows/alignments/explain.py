"""The cells behind a score: right, wrong, missed and ignored, and why each error is one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, get_args

from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.measures import tallies
from omkg.measures.comparison import Comparison, judge
from omkg.measures.labels import SideLabels, side_labels
from omkg.measures.mistakes import sort_errors
from omkg.model.alignment import Cell
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.names import Names, check_choice, names
from omkg.model.notices import notify, plural
from omkg.model.profile import Profile
from omkg.model.rows import Row
from omkg.model.run import ERROR_KINDS, ERROR_VERDICTS, VERDICTS, Mistake
from omkg.model.table import Table
from omkg.scoring.cases import remarks
from omkg.scoring.preparing import prepare, rules

if TYPE_CHECKING:
    from omkg.graph.campaigns.runs import StoredRun
    from omkg.graph.sparql.reader import Reader

Explanation = Literal["cells", "errors", "kinds", "relations", "confusion"]
EXPLANATIONS = get_args(Explanation)

_CELL = ("source", "relation", "target", "confidence", "source_label", "target_label")
_COUNTERPART = {f"counterpart_{name}": name for name in _CELL if name != "confidence"}
# Of the tables that list cells. The others count them.
_COLUMNS = {"cells": ("verdict", *_CELL), "errors": ("verdict", *_CELL, "error", *_COUNTERPART)}
# The values of the columns that say which runs a row is about.
_Whose = tuple[Any, ...]


@dataclass(frozen=True)
class _Wanted:
    show: Explanation
    verdicts: tuple[str, ...]
    errors: tuple[str, ...]

    @property
    def is_by_relation(self) -> bool:
        return self.show in ("relations", "confusion")


def explain(
    alignment: AlignmentLike,
    *,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile = "default",
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    verdicts: Names = VERDICTS,
    errors: Names = (),
    show: Explanation = "cells",
) -> Table:
    """One row per cell of an alignment. Labels come from the ontologies, or else from the files.

    `show` gives instead the `errors`, each with its kind and counterpart, their counts by `kinds`, the scores by
    `relations`, or their `confusion` matrix. The keyword `errors` lists the errors of some kinds.

    >>> omkg.explain([("a", "x"), ("b", "z")], reference=[("a", "x"), ("b", "y")])["verdict"]
    ['right', 'wrong', 'missed']
    >>> omkg.explain([("a", "x", "<")], reference=[("a", "x")], show="errors")["error"]
    ['wrong_relation', 'wrong_relation']
    """
    wanted = _wanted(show, verdicts, errors)
    task = prepare(
        reference,
        source,
        target,
        rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules),
    )
    _check(wanted, task.profile, has_reference=task.reference is not None)
    comparison = judge(as_alignment(alignment, "alignment", task.profile.columns), task)
    for remark in remarks(comparison):
        notify(remark)
    rows = _rows(comparison, wanted)
    if wanted.show in _COLUMNS:
        return _cells(wanted, (), [((), rows)])
    tally = tallies.tally_errors(rows) if show == "kinds" else tallies.tally_relations(rows)
    return _summary(show, (), [((), tally)])


def explain_run(
    campaign: str,
    system: str | None = None,
    test: str | None = None,
    *,
    verdicts: Names = VERDICTS,
    errors: Names = (),
    show: Explanation = "cells",
    by: Names = "system",
    store: StoreLike = None,
) -> Table:
    """What `explain` gives, for a campaign's stored runs. Counts are summed `by` system, test or both.

    >>> set(omkg.explain_run("demo", "Eager", verdicts="wrong")["verdict"])
    {'wrong'}
    """
    from omkg.graph.campaigns import read_campaign
    from omkg.store.store import Store
    from omkg.views.resources.cells import cell_rows
    from omkg.views.resources.mistakes import error_tally

    wanted, reader = _wanted(show, verdicts, errors), Store.at(store).read()
    runs = chosen_runs(reader, campaign, system, test)
    keys = _keys(wanted, by, repeated=any(run.repeat > 1 for run in runs))

    def whose(run: "StoredRun") -> _Whose:
        return tuple(map(dict(zip(("system", "test", "run"), run.key, strict=True)).get, keys))

    def rows(run: "StoredRun") -> Iterator[Row]:
        return (
            row
            for each in wanted.verdicts
            for row in cell_rows(reader, run.iri, each, why=wanted.show == "errors")
        )

    def tally(run: "StoredRun") -> tallies.Tally:
        return error_tally(reader, run.iri) if show == "kinds" else tallies.tally_relations(rows(run))

    if wanted.show != "cells":
        runs = _judged(reader, runs)
        _check(wanted, read_campaign(reader, campaign, with_tests=False).profile, has_reference=bool(runs))
    if wanted.show in _COLUMNS:
        return _cells(wanted, keys, ((whose(run), rows(run)) for run in runs))
    return _summary(show, keys, ((whose(run), tally(run)) for run in runs))


def chosen_runs(reader: "Reader", campaign: str, system: str | None, test: str | None) -> "list[StoredRun]":
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.campaigns.runs import read_runs

    stored = read_campaign(reader, campaign)
    if test is not None and test not in stored.tests:
        raise unknown(f"test of {campaign}", test, stored.tests)
    return [run for run in read_runs(reader, stored, system) if test in (None, run.test_name)]


def _judged(reader: "Reader", runs: "Sequence[StoredRun]") -> "list[StoredRun]":
    """The runs whose cells, and whose reference, are in the store."""
    from omkg.graph.alignments.cells import alignment_iri, reference_iri

    judged = [
        run for run in runs if reader.has(alignment_iri(run.iri)) and reader.has(reference_iri(run.test))
    ]
    if judged and (lacking := len(runs) - len(judged)):
        notify(f"the table leaves out {plural(lacking, 'run')} with no cells or no reference")
    return judged


def _wanted(show: Explanation, verdicts: Names, errors: Names) -> _Wanted:
    check_choice("table", show, EXPLANATIONS)
    listed, kinds = names(verdicts) or VERDICTS, names(errors)
    for verdict in listed:
        check_choice("verdict", verdict, VERDICTS)
    for kind in kinds:
        check_choice("kind of error", kind, ERROR_KINDS)
    if show == "cells" and not kinds:
        return _Wanted(show, listed, ())
    if show in _COLUMNS:
        return _Wanted("errors", tuple(each for each in listed if each in ERROR_VERDICTS), kinds)
    if kinds or listed != VERDICTS:
        raise OmkgError(
            f"verdicts and kinds of error choose among cells, but the table of {show} counts them all"
        )
    return _Wanted(show, ERROR_VERDICTS if show == "kinds" else ("right", *ERROR_VERDICTS), ())


def _check(wanted: _Wanted, profile: Profile | None, has_reference: bool) -> None:
    if wanted.show != "cells" and not has_reference:
        raise OmkgError(f"the table of {wanted.show} needs cells and a reference")
    if wanted.is_by_relation and profile and not profile.compare_relations:
        raise OmkgError(
            f"the profile {profile.name} does not compare relations, so it gives no scores by relation"
        )


def _keys(wanted: _Wanted, by: Names, repeated: bool) -> tuple[str, ...]:
    """Repeats stay apart, since their sum would count each reference cell several times."""
    for key in (keys := names(by)):
        check_choice("grouping", key, ("system", "test"))
    return (*(("system", "test") if wanted.show in _COLUMNS else keys), *(["run"] if repeated else []))


def _cells(wanted: _Wanted, keys: tuple[str, ...], parts: Iterable[tuple[_Whose, Iterable[Row]]]) -> Table:
    rows = (
        dict(zip(keys, whose, strict=True), **row)
        for whose, cells in parts
        for row in cells
        if not wanted.errors or row.get("error") in wanted.errors
    )
    return Table.of(rows, (*keys, *_COLUMNS[wanted.show]))


def _summary(
    show: Explanation, keys: tuple[str, ...], parts: Iterable[tuple[_Whose, tallies.Tally]]
) -> Table:
    sums: dict[_Whose, tallies.Tally] = defaultdict(Counter)
    for whose, tally in parts:
        sums[whose] += tally

    def rows(tabulate: Callable[[tallies.Tally], Iterable[Row]]) -> Iterator[Row]:
        return (
            dict(zip(keys, whose, strict=True), **row)
            for whose in sorted(sums)
            for row in tabulate(sums[whose])
        )

    if show == "kinds":
        return Table.of(rows(tallies.error_rows))
    if show == "relations":
        return Table.of(rows(tallies.relation_rows), (*keys, "relation", *tallies.RELATION_MEASURES))
    relations = tallies.relations_in(sum(sums.values(), Counter()))
    return Table.of(rows(partial(tallies.confusion_rows, relations=relations)))


def _rows(comparison: Comparison, wanted: _Wanted) -> Iterator[Row]:
    judged, labels = comparison.verdicts(), side_labels(comparison.task, comparison.alignment)
    mistakes = sort_errors(judged, comparison.task) if wanted.show in ("errors", "kinds") else {}
    for verdict in wanted.verdicts:
        for cell, confidence in sorted(judged[verdict].items()):
            row = {"verdict": verdict} | cell_row(cell, confidence, labels)
            yield row | _mistake_row(mistakes[cell], labels) if mistakes else row


def _mistake_row(mistake: Mistake, labels: SideLabels) -> dict[str, Any]:
    if mistake.counterpart is None:
        return {"error": mistake.kind}
    other = cell_row(mistake.counterpart, 1, labels)
    return {"error": mistake.kind} | {column: other[name] for column, name in _COUNTERPART.items()}


def cell_row(cell: Cell, confidence: float, labels: SideLabels) -> dict[str, Any]:
    source, target, relation = cell
    named = (
        next(iter(side.get(entity, ())), None) for side, entity in zip(labels, (source, target), strict=True)
    )
    return dict(zip(_CELL, (source, relation, target, confidence, *named), strict=True))
