"""omkg import table"""

from typing import Any

import click

from omkg.cli import options
from omkg.model.table import Table
from omkg.workflows.campaigns import published


@click.command()
@click.argument("file")
@click.option(
    "--campaign", metavar="NAME", help="The campaign to make or add to.  [default: the file's name]"
)
@click.option("--sheet", metavar="NAME", help="One sheet of a workbook, or one table of a page.")
@options.listed("--benefit", help="Unknown columns in which more is better.")
@options.listed("--cost", help="Unknown columns in which less is better.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=options.assigned,
    metavar="HEADING=ROLE",
    help="Read a column as a known measure, as system, test, factor, repeat or ignore, or by a pattern.",
)
@click.option(
    "--test", metavar="NAME", help="The test case that the figures are for.  [default: the whole track]"
)
@click.option("--track", metavar="NAME", help="A new campaign's track.  [default: the campaign's name]")
@click.option("--year", type=int, help="A new campaign's year.")
@click.option("--citation", metavar="TEXT", help="Where the table was published.")
@click.option("--description", metavar="TEXT")
@click.option("--private", is_flag=True, help="Keep the campaign off the public side.")
@options.prints_table
@options.with_store
def import_table(**given: Any) -> Table:
    """Store a table of published results (CSV, XLSX, HTML, Markdown or JSON), and show how it was read."""
    return published.import_table(**given)
