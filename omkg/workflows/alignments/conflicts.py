"""The cells that make an alignment incoherent, and the alignment without them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.measures.comparison import Comparison, judge
from omkg.measures.families.coherence import repair_of
from omkg.model.alignment import Alignment
from omkg.model.errors import LimitError, OmkgError
from omkg.model.notices import notify, plural
from omkg.model.profile import Profile
from omkg.model.repair import Repair
from omkg.model.table import Table
from omkg.scoring.cases import remarks
from omkg.scoring.inputs import Amount, budget_of
from omkg.scoring.preparing import prepare, rules
from omkg.workflows.alignments.convert import convert, format_for
from omkg.workflows.alignments.explain import cell_row, chosen_runs

if TYPE_CHECKING:
    from omkg.store.store import StoreLike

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
    repaired: File | None = None,
    reasoner_timeout: Amount = None,
    reasoner_memory: Amount = None,
) -> Table:
    """One row per cell of each conflict; `remove` marks a minimum repair, which `repaired` writes to a file.

    With a reference, each row also has the cell's verdict.
    """
    if not (source and target):
        raise OmkgError("conflicts need the source and the target ontology")
    if repaired:
        format_for(repaired)
    budget = budget_of(reasoner_timeout, reasoner_memory)
    task = replace(prepare(reference, source, target, rules(profile, threshold)), budget=budget)
    comparison = judge(as_alignment(alignment, "alignment"), task)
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
        convert(replace(submitted, cells=kept, remarks=()), repaired, source=source, target=target)
    return Table.of(_rows(comparison, found), _COLUMNS)


def _rows(comparison: Comparison, repair: Repair) -> Iterator[dict[str, Any]]:
    task, removed = comparison.task, set(repair.removed)
    labels = [side.labels if side else {} for side in (task.source, task.target)]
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
    store: "StoreLike" = None,
) -> Table:
    """The conflicts of a campaign's runs, which were stored with its coherence measures."""
    from omkg.graph.alignments.cells import alignment_iri, cell_iri, read_stored_alignment
    from omkg.graph.alignments.repairs import repair_iri
    from omkg.graph.sparql.library import named_query
    from omkg.store.store import Store

    reader = Store.at(store).read()
    runs = [run for run in chosen_runs(reader, campaign, system, test) if reader.has(repair_iri(run.iri))]
    if not runs:
        raise OmkgError(
            f"coherence is not measured on these runs; `omkg measure {campaign} -m coherent` does it"
        )
    if unsure := sum(not reader.value(repair_iri(run.iri), "omkg:isMinimum") for run in runs):
        notify(f"the reasoner stopped early on {plural(unsure, 'run')}, whose conflicts may be incomplete")
    if repaired:
        if len({run.key[:2] for run in runs}) > 1:
            raise OmkgError("a repaired alignment is one run's; choose it with --system and --test")
        repair, cells = repair_iri(runs[0].iri), alignment_iri(runs[0].iri)
        if not reader.value(repair, "omkg:isVerified"):
            raise LimitError(_UNVERIFIED)
        removed, submitted = (
            set(reader.values(repair, "omkg:removesCell")),
            read_stored_alignment(reader, cells),
        )
        kept = {
            cell: value for cell, value in submitted.cells.items() if cell_iri(cells, cell) not in removed
        }
        convert(Alignment(kept), Path(repaired))
    chosen = {"campaign": campaign, "system": system, "test": test}
    rows = reader.select(
        named_query("conflicts").bound({key: value for key, value in chosen.items() if value})
    )
    columns = ("system", "test", *["repeat"][: any(run.repeat > 1 for run in runs)], *_COLUMNS)
    return Table.of(({name: row[name] for name in columns} for row in rows), columns)
