"""omkg explain"""

import os
from typing import Any

import click

from omkg.cli import options, reading
from omkg.model.table import Table
from omkg.workflows.alignments import conflicts as repairing
from omkg.workflows.alignments import explain as workflow


@click.command()
@click.argument("subject", metavar="ALIGNMENT|CAMPAIGN")
@options.reference
@options.ontologies
@reading.rules
@click.option("--system", help="Of a campaign: only this system.")
@click.option("--test", help="Of a campaign: only this test case.")
@options.listed("--only", "verdicts", help="Only these verdicts: right, wrong, missed, ignored.")
@click.option("--conflicts", is_flag=True, help="The cells that make it incoherent, and a minimum repair.")
@click.option("--repaired", metavar="FILE", help="Write the alignment without the cells of that repair.")
@options.reasoner
@options.prints_table
@options.with_store
def explain(
    subject: str,
    system: str | None,
    test: str | None,
    verdicts: tuple[str, ...],
    conflicts: bool,
    repaired: str | None,
    store: str | None,
    **given: Any,
) -> Table:
    """Show the right, wrong and missed cells of an alignment file or a stored campaign, or its conflicts.

    With both ontologies and no reference, it shows the conflicts.
    """
    stated = {
        name: value for name, value in given.items() if value not in (None, (), {}) and value is not False
    }
    limits = {name: stated.pop(name) for name in ("reasoner_timeout", "reasoner_memory") if name in stated}
    is_file = bool(stated) or os.path.isfile(subject)
    unjudged = "reference" not in stated and {"source", "target"} <= stated.keys() and not verdicts
    if conflicts or repaired or unjudged:
        if verdicts:
            raise click.UsageError("--only chooses among verdicts, not conflicts")
        if is_file:
            return repairing.conflicts(subject, repaired=repaired, **stated, **limits)
        return repairing.stored_conflicts(subject, system, test, repaired=repaired, store=store, **limits)
    if is_file:
        return workflow.explain(subject, verdicts=verdicts, **stated)
    return workflow.explain_run(subject, system, test, verdicts=verdicts, store=store)
