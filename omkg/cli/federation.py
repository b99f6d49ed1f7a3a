"""omkg harvest, omkg publish"""

from collections.abc import Callable
from typing import Any

import click

from omkg.cli import options
from omkg.model.table import Table
from omkg.workflows.repository.harvest import harvest as harvest_results
from omkg.workflows.repository.publish import publish as publish_graphs


def _timeout(default: float) -> Callable[[options.Command], options.Command]:
    return click.option(
        "--timeout", default=str(default), metavar="DURATION", show_default=True, help="For each request."
    )


@click.command()
@click.argument("origin", metavar="URL|FILE")
@click.option("--name", help="What to call the repository.  [default: its host, or the file's name]")
@click.option("--mapping", metavar="FILE|gerbil", help="A CONSTRUCT query for results in another vocabulary.")
@_timeout(60)
@options.prints_table
@options.with_store
def harvest(**given: Any) -> Table:
    """Copy the results at a SPARQL endpoint, on a static site or in a dump. Doing it again replaces the copy."""
    return harvest_results(**given)


@click.command()
@click.argument("url")
@click.option("--resend", is_flag=True, help="Also send the graphs that have not changed.")
@_timeout(300)
@options.prints_table
@options.with_store
def publish(**given: Any) -> Table:
    """Send the public graphs to a Graph Store Protocol address, and withdraw those no longer public.

    Credentials come from OMKG_USER and OMKG_PASSWORD, or from OMKG_TOKEN.
    """
    return publish_graphs(**given)
