"""omkg evaluate, omkg measure"""

from typing import Any

import click

from omkg.cli import options, reading
from omkg.model.table import Table
from omkg.workflows.campaigns.evaluate import evaluate as evaluate_campaign

scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on this Dask cluster, not on this machine."
)


@click.command()
@click.argument("track")
@click.argument("results", nargs=-1, required=True)
@click.option("--campaign", metavar="NAME", help="The campaign to store the results in.")
@reading.pattern
@click.option("--system", metavar="NAME", help="The one system that all the results are from.")
@click.option(
    "--factor",
    "factors",
    multiple=True,
    metavar="NAME[=LEVEL]",
    help="A factor's column, or the level that all the results have.",
)
@reading.rules
@options.measures
@options.by
@options.aggregate
@options.headline
@click.option("--year", type=int, help="[default: a year in the campaign's name]")
@click.option("--description", metavar="TEXT")
@click.option("--blind", is_flag=True, help="Keep the references, and all cells, private.")
@click.option("--private", is_flag=True, help="Keep the whole campaign private.")
@click.option("--no-store", is_flag=True, help="Only print the table.")
@options.measure_inputs
@scheduler
@options.prints_table
@options.with_store
def evaluate(no_store: bool, **given: Any) -> Table:
    """Score the alignments in RESULTS on TRACK, and store them.

    TRACK is a folder, a zip archive, a manifest or a fetched track's name. RESULTS are folders, archives or files.
    """
    if not no_store and given["campaign"] is None:
        raise click.UsageError("give --campaign NAME, or --no-store")
    return evaluate_campaign(save=not no_store, **given)


@click.command()
@click.argument("campaign")
@options.listed("--measures", "-m", help="`omkg list measures` names them.")
@options.by
@options.measure_inputs
@scheduler
@options.prints_table
@options.with_store
def measure(**given: Any) -> Table:
    """Add measures to a stored campaign's runs."""
    from omkg.workflows.campaigns.measure import measure as measure_campaign

    return measure_campaign(**given)
