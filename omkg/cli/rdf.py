"""omkg import rdf, export, validate"""

from dataclasses import replace
from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say
from omkg.model.notices import plural
from omkg.model.table import Table
from omkg.workflows.repository import rdf
from omkg.workflows.repository import validate as validation


@click.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Overwrite stored graphs that differ.")
@click.option("--private", is_flag=True, help="Keep what is imported private.")
@options.with_store
def import_rdf(**given: Any) -> None:
    """Validate and add RDF. In an empty store, this restores what `omkg export` wrote."""
    say(f"Stored {plural(rdf.import_rdf(**given), 'named graph')}.")


@click.command()
@click.argument("output", default="-")
@click.option("--public", is_flag=True, help="Leave out all that is private or blind, from a .zip too.")
@click.option("--include-private", is_flag=True, help="Also write what is private or blind.")
@options.with_store
def export(**given: Any) -> None:
    """Write the public graph as .nq or .trig, or as plain triples in .ttl, .nt, .jsonld or .rdf.

    A .zip is a whole backup, with private data and the source files. Without OUTPUT, N-Quads are printed.
    """
    from omkg.workflows.repository.export import export as write

    write(**given)


@click.command()
@click.argument("file", required=False)
@click.option("--shapes", metavar="FILE", help="Check against these shapes instead of omkg's, with pyshacl.")
@click.option(
    "--audit", is_flag=True, help="Check with pyshacl, which is slower and independent of omkg's own check."
)
@options.prints_table
@options.with_store
def validate(**given: Any) -> Table | None:
    """Check the store, or an RDF file, against the shapes. Each row is a violation."""
    table = validation.validate(**given)
    if table.rows:
        return replace(table, errors=(f"{plural(len(table), 'violation')} of the shapes",))
    say("Conforms.")
    return table if click.get_current_context().params["format_"] else None
