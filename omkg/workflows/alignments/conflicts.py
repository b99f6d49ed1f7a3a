"""The cells that make an alignment incoherent, and the alignment without them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.measures.comparison import Comparison, judge
from omkg.measures.families.coherence import repair_of
from omkg.measures.labels import side_labels
from omkg.measures.observe import misfit
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.budget import Budget
from omkg.model.errors import LimitError, OmkgError
from omkg.model.location import StoreLike
from omkg.model.names import Names
from omkg.model.notices import notify, plural
from omkg.model.profile import Profile
from omkg.model.repair import Repair
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.model.track import OK
from omkg.model.units import Amount
from omkg.scoring.cases import remarks, task_of
from omkg.scoring.inputs import budget_of
from omkg.scoring.preparing import prepare, rules
from omkg.workflows.alignments.convert import convert, format_for, write_alignment
from omkg.workflows.alignments.explain import cell_row, chosen_runs

if TYPE_CHECKING:
    from omkg.graph.campaigns.runs import StoredRun
    from omkg.store.store import Store

_COLUMNS = (
    "conflict",
    "unsatisfiable",
    "remove",
    "source",
    "relation",
    "target",
    "confidence",
    "source_label",
    "target_label",
)
_UNVERIFIED = "no repaired alignment is written, since it is not known to be coherent"


def conflicts(
    alignment: AlignmentLike,
    *,
    source: File | None = None,
    target: File | None = None,
    reference: AlignmentLike | None = None,
    profile: File | Profile = "default",
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    repaired: File | None = None,
    reasoner_timeout: Amount | None = None,
    reasoner_memory: Amount | None = None,
) -> Table:
    """One row per cell of each conflict; `remove` marks a minimum repair, which `repaired` writes to a file.

    With a reference, each row also has the cell's verdict.

    >>> town, campus = "demo/libraries/ontologies/town.ttl", "demo/libraries/ontologies/campus.ttl"
    >>> table = omkg.conflicts("demo/results/Eager-town-campus.tsv", source=town, target=campus)
    >>> any(table["remove"])
    True
    """
    if not (source and target):
        raise OmkgError("conflicts need the source and the target ontology")
    if repaired:
        format_for(repaired)
    budget = budget_of(reasoner_timeout, reasoner_memory)
    task = replace(
        prepare(
            reference,
            source,
            target,
            rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules),
        ),
        budget=budget,
    )
    return Table.of(
        _worked_out(as_alignment(alignment, "alignment", task.profile.columns), task, repaired), _COLUMNS
    )


def _worked_out(alignment: Alignment, task: MatchingTask, repaired: File | None) -> list[dict[str, Any]]:
    comparison = judge(alignment, task)
    if cause := misfit(comparison):
        raise OmkgError(f"{alignment.name}: {cause}, so its conflicts cannot be found")
    found, submitted = repair_of(comparison), comparison.alignment
    for remark in remarks(comparison):
        notify(remark)
    if found is None:
        raise OmkgError("no alignment between inconsistent ontologies can be repaired")
    notify(f"{submitted.name} {_summary(found)}")
    removed = set(found.removed)
    if repaired:
        if not found.verified:
            raise LimitError(f"{_UNVERIFIED}: {found.limit}")
        kept = {cell: confidence for cell, confidence in submitted.cells.items() if cell not in removed}
        write_alignment(replace(submitted, cells=kept, remarks=()), task, repaired)
    return list(_rows(comparison, found))


def _rows(comparison: Comparison, repair: Repair) -> Iterator[dict[str, Any]]:
    task, removed = comparison.task, set(repair.removed)
    labels = side_labels(task, comparison.alignment)
    judged = comparison.verdicts() if task.reference is not None else {}
    verdicts = {cell: verdict for verdict, cells in judged.items() if verdict != "missed" for cell in cells}
    for number, conflict in enumerate(repair.conflicts, 1):
        for cell in conflict.cells:
            yield (
                {"conflict": number, "unsatisfiable": conflict.unsatisfiable, "remove": cell in removed}
                | cell_row(cell, comparison.alignment.cells[cell], labels)
                | ({"verdict": verdicts[cell]} if verdicts else {})
            )


def _summary(repair: Repair) -> str:
    if not repair.at_least:
        return "is coherent" if repair.verified else "may or may not be coherent"
    if not repair.verified:
        return f"is incoherent; at least {plural(repair.at_least, 'cell')} must go"
    least = "no fewer will" if repair.minimum else f"at least {repair.at_least} must go"
    return f"is incoherent; removing {plural(len(repair.removed), 'cell')} repairs it, and {least}"


def stored_conflicts(
    campaign: str,
    system: str | None = None,
    test: str | None = None,
    *,
    repaired: File | None = None,
    reasoner_timeout: Amount | None = None,
    reasoner_memory: Amount | None = None,
    store: StoreLike = None,
) -> Table:
    """The conflicts of a campaign's runs, as they were stored with its coherence measures.

    With a limit for the reasoner, they are worked out from the kept files instead, and nothing is stored.

    >>> any(omkg.stored_conflicts("demo", "Eager", "town-campus", reasoner_timeout="1min")["remove"])
    True
    """
    from omkg.store.store import Store

    home = Store.at(store)
    runs = [
        run for run in chosen_runs(home.read(), campaign, system, test) if run.sha256 and run.status == OK
    ]
    if repaired and len({run.key[:2] for run in runs}) > 1:
        raise OmkgError("a repaired alignment is one run's; choose it with `system=` and `test=`")
    if reasoner_timeout is None and reasoner_memory is None:
        rows = _read(home, campaign, runs, repaired)
    else:
        rows = _from_files(home, campaign, runs, repaired, budget_of(reasoner_timeout, reasoner_memory))
    keys = ("system", "test", "repeat") if any(run.repeat > 1 for run in runs) else ("system", "test")
    return Table.of(({name: row[name] for name in (*keys, *_COLUMNS)} for row in rows), (*keys, *_COLUMNS))


def _read(home: "Store", campaign: str, runs: "Sequence[StoredRun]", repaired: File | None) -> Iterator[Row]:
    from omkg.graph.alignments.repairs import read_repaired, repair_iri
    from omkg.graph.sparql.library import named_query

    reader = home.read()
    runs = [run for run in runs if reader.has(repair_iri(run.iri))]
    if not runs:
        raise OmkgError(
            f"coherence is not measured on these runs; `omkg measure {campaign} -m coherent` does it"
        )
    if unsure := sum(not reader.value(repair_iri(run.iri), "omkg:isMinimum") for run in runs):
        notify(f"the reasoner stopped early on {plural(unsure, 'run')}, whose conflicts may be incomplete")
    if repaired:
        if (alignment := read_repaired(reader, runs[0].iri)) is None:
            raise LimitError(_UNVERIFIED)
        convert(alignment, repaired)
    chosen = {
        "campaign": {campaign},
        "system": {r.system_name for r in runs},
        "test": {r.test_name for r in runs},
    }
    single = {name: min(values) for name, values in chosen.items() if len(values) == 1}
    yield from reader.select(named_query("conflicts").bound(single))


def _from_files(
    home: "Store", campaign: str, runs: "Sequence[StoredRun]", repaired: File | None, budget: Budget
) -> Iterator[Row]:
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.tracks.cases import stored_case

    reader = home.read()
    profile = read_campaign(reader, campaign).profile or Profile()
    tasks: dict[str, MatchingTask] = {}
    for run in runs:
        if run.test not in tasks:
            task = task_of(stored_case(reader, home.file_store, run.test), profile, notify)
            if not task.has("ontologies"):
                raise OmkgError(
                    f"conflicts need the source and the target ontology, which {run.test_name} lacks"
                )
            tasks[run.test] = replace(task, budget=budget)
        alignment = read_alignment(
            home.file_store.get(run.sha256 or "", f"{run.system_name} on {run.test_name}"), profile.columns
        )
        about = {"system": run.system_name, "test": run.test_name, "repeat": run.repeat}
        for row in _worked_out(alignment, tasks[run.test], repaired if run is runs[0] else None):
            yield about | row
