"""omkg fetch, omkg check"""

from typing import Any

import click

from omkg.cli import options, reading
from omkg.model.table import Table


@click.command()
@click.argument("track", required=False)
@click.option("--list", "listing", is_flag=True, help="Name the tracks, with their profiles.")
@click.option("--repository", metavar="URL", help="Fetch from this repository instead of MELT's.")
@click.option("--into", metavar="FOLDER", help="Make the track's folder in this one.")
@options.prints_table
def fetch(track: str | None, listing: bool, **given: Any) -> Table:
    """Download TRACK, a name from --list or ID/VERSION. Its name then stands for it in other commands."""
    from omkg.workflows.tracks.fetch import fetch as fetch_track

    if listing == (track is not None):
        raise click.UsageError("name a track, or give --list")
    return fetch_track(track, **given)


@click.command()
@click.argument("results", metavar="FILE...", nargs=-1, required=True)
@click.option("--track", required=True, help="A folder, a zip archive, a manifest or a fetched track's name.")
@reading.pattern
@options.profile
@reading.columns
@options.prints_table
def check(**given: Any) -> Table:
    """Check that one system's files, folder or zip archive are a valid submission. No reference is needed."""
    from omkg.workflows.tracks.check import check as check_results

    return check_results(**given)
