"""omkg explain"""

import os
from typing import Any

import click

from omkg.cli import options
from omkg.model.table import Table
from omkg.workflows import explain as workflow


@click.command()
@click.argument("subject", metavar="ALIGNMENT|CAMPAIGN")
@options.reference
@options.ontologies
@options.rules
@click.option("--system", help="Of a campaign: only this system.")
@click.option("--test", help="Of a campaign: only this test case.")
@options.listed("--only", "verdicts", help="Only these verdicts: right, wrong, missed, ignored.")
@options.prints_table
@options.with_store
def explain(
    subject: str,
    system: str | None,
    test: str | None,
    verdicts: tuple[str, ...],
    store: str | None,
    **given: Any,
) -> Table:
    """Show the right, wrong and missed cells of an alignment file or a stored campaign."""
    stated = {name: value for name, value in given.items() if value is not None}
    if stated or os.path.isfile(subject):
        return workflow.explain(subject, verdicts=verdicts, **stated)
    return workflow.explain_run(subject, system, test, verdicts=verdicts, store=store)
