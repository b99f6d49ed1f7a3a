"""omkg view"""

from typing import Any

import click

from omkg.cli import options
from omkg.model.table import Table
from omkg.workflows.analysis import view as workflow


@click.command()
@click.argument("campaigns", nargs=-1, required=True)
@options.by
@options.listed("--measures", "-m", help="[default: the campaign's]")
@click.option(
    "--where", multiple=True, metavar="TEST", help="Such as tool=AML,LogMap or year>=2018 or f1>0.5."
)
@options.aggregate
@options.listed("--derive", help="Second-order values: rank, normalised, distance.")
@options.listed("--order", help="Columns to sort by; -f1 descends.")
@options.listed("--pivot", help="Dimensions to spread over the columns.")
@click.option("--pool", is_flag=True, help="Let campaigns with the same profile share a row.")
@click.option(
    "--same-data", is_flag=True, help="Add campaigns with the same test data and profile, harvested too."
)
@click.option("--show-sparql", is_flag=True, help="Print the query instead of its rows.")
@options.endpoint
@options.prints_table
@options.with_store
def view(campaigns: tuple[str, ...], show_sparql: bool, **given: Any) -> Table | None:
    """Group, filter and aggregate the results of one or more campaigns.

    `omkg list dimensions` names what --by, --where and --pivot take.
    """
    table = workflow.view(*campaigns, **given)
    if show_sparql:
        options.emit(table.query.encode(), click.get_current_context().params["output"])
    return None if show_sparql else table
