"""omkg consensus, agreement, sample and sweep: each takes some alignments, or a campaign."""

from pathlib import Path
from typing import Any

import click

from omkg.cli import options, reading
from omkg.formats.tabular.sheets import number
from omkg.model.names import names
from omkg.model.table import Table
from omkg.workflows.alignments import consensus as voting
from omkg.workflows.alignments import sampling
from omkg.workflows.alignments import sweep as sweeping

subjects = options.together(
    click.command(),
    click.argument("subjects", nargs=-1, required=True, metavar="ALIGNMENT...|CAMPAIGN"),
    options.ontologies,
    reading.rules,
)


@subjects
@click.option(
    "--votes", type=click.IntRange(2), default=2, show_default=True, help="The votes that a pair needs."
)
@click.option(
    "--family",
    "families",
    multiple=True,
    callback=options.assigned,
    metavar="NAME=A,B",
    help="Systems that share one vote.",
)
@click.option("--write", metavar="FILE", help="Save the consensus as an alignment.")
@click.option("--into", metavar="CAMPAIGN", help="Store the same runs with the consensus as their reference.")
@options.prints_table
@options.with_store
def consensus(subjects: tuple[str, ...], **given: Any) -> Table:
    """Show the pairs that several families of systems propose."""
    output: Path | None = click.get_current_context().params["output"]
    if output and output.name.lower().endswith((".sssom.tsv", ".rdf", ".owl", ".ttl")):
        raise click.UsageError(f"--output saves the table of votes; --write {output} saves an alignment")
    return voting.consensus(*subjects, **given)


@subjects
@click.option("--unique", is_flag=True, help="List the pairs that one system alone proposes.")
@click.option("--system", help="List only this system's unique pairs.")
@options.prints_table
@options.with_store
def agreement(subjects: tuple[str, ...], unique: bool, system: str | None, **given: Any) -> Table:
    """Show how far each two systems agree."""
    if unique or system:
        return voting.unique_cells(*subjects, system=system, **given)
    return voting.agreement(*subjects, **given)


@subjects
@click.option("--size", default=100, show_default=True, help="Cells to judge, for each alignment.")
@click.option(
    "--entities", default=0, show_default=True, help="Source entities to find targets for, for recall."
)
@click.option("--seed", default=1, show_default=True)
@options.prints_table
@options.with_store
def sample(subjects: tuple[str, ...], **given: Any) -> Table:
    """Draw a sheet of cells to judge. Fill it in, then give it to score or measure with --sample."""
    output: Path | None = click.get_current_context().params["output"]
    if output and output.is_file():
        raise click.ClickException(
            f"{output} exists and may hold verdicts; choose another name, or delete it"
        )
    return sampling.sample(*subjects, **given)


@subjects
@options.reference
@options.listed("--at", help="These thresholds, instead of every confidence.")
@click.option("--best", is_flag=True, help="Only each system's threshold with the highest F1.")
@options.prints_table
@options.with_store
def sweep(subjects: tuple[str, ...], at: tuple[str, ...], **given: Any) -> Table:
    """Show precision, recall and F1 at each confidence threshold."""
    thresholds = [value for text in names(at) if (value := number(text)) is not None]
    if len(thresholds) < len(names(at)):
        raise click.BadParameter("expected numbers, as in 0.2,0.5,0.7", param_hint="--at")
    return sweeping.sweep(*subjects, at=thresholds, **given)
