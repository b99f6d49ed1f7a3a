"""omkg demo"""

from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say
from omkg.model.table import Table
from omkg.workflows import demo as workflow

_NEXT = """Stored the campaign demo, whose track and systems are made up, and published OAEI results. Try:
  omkg list
  omkg explain demo --system Eager --only wrong
  omkg rank oaei-2018-anatomy
  omkg serve
"""


@click.command()
@click.option("--files", metavar="DIR", help="Also copy the demo's track and results into this folder.")
@options.prints_table
@options.with_store
def demo(**given: Any) -> Table:
    """Evaluate a small made-up track into the store, load published results, and show the scores."""
    table = workflow.demo(**given)
    say(_NEXT)
    return table
