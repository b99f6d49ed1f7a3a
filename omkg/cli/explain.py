"""omkg explain"""

import os
from typing import Any

import click

from omkg.cli import options, reading
from omkg.model.run import ERROR_KINDS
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
@options.listed("--errors", help=f"List the errors of these kinds: {', '.join(ERROR_KINDS)}.")
@click.option(
    "--show",
    type=click.Choice(workflow.EXPLANATIONS),
    help="Every cell; each error with its kind; the kinds counted; scores by relation; their confusion matrix.  "
    "[default: cells]",
)
@options.listed("--by", help="Of a campaign: sum counts by system, test or both.  [default: system]")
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
    errors: tuple[str, ...],
    show: workflow.Explanation | None,
    by: tuple[str, ...],
    conflicts: bool,
    repaired: str | None,
    store: str | None,
    **given: Any,
) -> Table:
    """Show the right, wrong and missed cells of an alignment file or a stored campaign, or its conflicts.

    --show errors gives each error its kind, and the cell that was expected or found instead.
    With both ontologies and no reference, it shows the conflicts.
    """
    stated = {
        name: value for name, value in given.items() if value not in (None, (), {}) and value is not False
    }
    limits = {name: stated.pop(name) for name in ("reasoner_timeout", "reasoner_memory") if name in stated}
    is_file = bool(stated) or os.path.isfile(subject)
    if by and (is_file or show in (None, "cells", "errors")):
        raise click.UsageError("--by groups a campaign's counts, with --show kinds, relations or confusion")
    about_verdicts = bool(verdicts or errors or show)
    unjudged = "reference" not in stated and {"source", "target"} <= stated.keys() and not about_verdicts
    if conflicts or repaired or unjudged:
        if about_verdicts:
            raise click.UsageError("--only, --errors and --show choose among verdicts, not conflicts")
        if is_file:
            return repairing.conflicts(subject, repaired=repaired, **stated, **limits)
        return repairing.stored_conflicts(subject, system, test, repaired=repaired, store=store, **limits)
    wanted: dict[str, Any] = {"verdicts": verdicts, "errors": errors, "show": show or "cells"}
    if is_file:
        return workflow.explain(subject, **wanted, **stated)
    return workflow.explain_run(subject, system, test, **wanted, by=by or "system", store=store)
