"""omkg score"""

from typing import Any

import click

from omkg.cli import options, reading
from omkg.model.table import Table
from omkg.workflows.alignments import score as workflow


@click.command()
@click.argument("alignments", nargs=-1, required=True)
@options.reference
@options.ontologies
@reading.rules
@options.measures
@click.option("--input", metavar="FILE", help="The partial alignment that the systems were given.")
@click.option(
    "--unaided", metavar="FILE", multiple=True, help="For each alignment, the result without the input."
)
@click.option("--pool", metavar="FILE", help="The candidates of a ranking task.")
@options.sample
@options.reasoner
@click.option("--by", type=click.Choice(["kind"]), help="Also score classes, properties and instances apart.")
@options.prints_table
def score(alignments: tuple[str, ...], profile: str | None, by: str | None, **given: Any) -> Table:
    """Score alignments against a reference, their ontologies or each other. Nothing is stored."""
    return workflow.score(*alignments, profile=profile or "default", by_kind=bool(by), strict=False, **given)
