"""omkg convert"""

from typing import Any

import click

from omkg.cli import options, reading
from omkg.formats.alignment.writers import WRITERS
from omkg.workflows.alignments import convert as workflow


@click.command()
@click.argument("alignment")
@click.argument("output", required=False)
@click.option("--to", type=click.Choice(list(WRITERS)), help="[default: by OUTPUT's suffix]")
@options.ontologies
@reading.columns
def convert(alignment: str, output: str | None, **given: Any) -> None:
    """Write an alignment as Alignment XML (.rdf), SSSOM (.sssom.tsv), TSV (.tsv) or OWL axioms (.ttl)."""
    text = workflow.convert(alignment, output, **given)
    if output is None:
        options.emit(text.encode())
