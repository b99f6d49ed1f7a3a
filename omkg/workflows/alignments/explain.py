"""The cells behind a score: right, wrong, missed and ignored."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.measures.comparison import judge
from omkg.measures.labels import SideLabels, side_labels
from omkg.model.alignment import Cell
from omkg.model.errors import unknown
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.run import VERDICTS
from omkg.model.table import Table
from omkg.scoring.cases import remarks
from omkg.scoring.preparing import prepare, rules

if TYPE_CHECKING:
    from omkg.graph.campaigns.runs import StoredRun
    from omkg.graph.sparql.reader import Reader

_COLUMNS = ("verdict", "source", "relation", "target", "confidence", "source_label", "target_label")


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
) -> Table:
    """One row per cell of an alignment. Labels come from the ontologies, or else from the files.

    >>> omkg.explain([("a", "x"), ("b", "z")], reference=[("a", "x"), ("b", "y")])["verdict"]
    ['right', 'wrong', 'missed']
    """
    wanted = _verdicts(verdicts)
    task = prepare(
        reference,
        source,
        target,
        rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules),
    )
    comparison = judge(as_alignment(alignment, "alignment", task.profile.columns), task)
    for remark in remarks(comparison):
        notify(remark)
    labels = side_labels(task, comparison.alignment)
    judged = comparison.verdicts()
    return Table.of((row for verdict in wanted for row in _rows(verdict, judged[verdict], labels)), _COLUMNS)


def explain_run(
    campaign: str,
    system: str | None = None,
    test: str | None = None,
    *,
    verdicts: Names = VERDICTS,
    store: StoreLike = None,
) -> Table:
    """One row per cell of a campaign's stored runs.

    >>> set(omkg.explain_run("demo", "Eager", verdicts="wrong")["verdict"])
    {'wrong'}
    """
    from omkg.store.store import Store
    from omkg.views.resources.cells import cell_rows

    wanted, reader = _verdicts(verdicts), Store.at(store).read()
    runs = chosen_runs(reader, campaign, system, test)
    repeated = any(run.repeat > 1 for run in runs)
    rows = (
        {"system": run.system_name, "test": run.test_name, **({"run": run.repeat} if repeated else {}), **row}
        for run in runs
        for verdict in wanted
        for row in cell_rows(reader, run.iri, verdict)
    )
    return Table.of(rows, (*(("system", "test", "run") if repeated else ("system", "test")), *_COLUMNS))


def chosen_runs(reader: "Reader", campaign: str, system: str | None, test: str | None) -> "list[StoredRun]":
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.campaigns.runs import read_runs

    stored = read_campaign(reader, campaign)
    if test is not None and test not in stored.tests:
        raise unknown(f"test of {campaign}", test, stored.tests)
    return [run for run in read_runs(reader, stored, system) if test in (None, run.test_name)]


def _verdicts(listed: Names) -> tuple[str, ...]:
    wanted = names(listed) or VERDICTS
    for verdict in wanted:
        if verdict not in VERDICTS:
            raise unknown("verdict", verdict, VERDICTS)
    return wanted


def _rows(verdict: str, cells: Mapping[Cell, float], labels: SideLabels) -> Iterator[dict[str, Any]]:
    return ({"verdict": verdict} | cell_row(cell, cells[cell], labels) for cell in sorted(cells))


def cell_row(cell: Cell, confidence: float, labels: SideLabels) -> dict[str, Any]:
    source, target, relation = cell
    named = (
        next(iter(side.get(entity, ())), None) for side, entity in zip(labels, (source, target), strict=True)
    )
    return dict(zip(_COLUMNS[1:], (source, relation, target, confidence, *named), strict=True))
