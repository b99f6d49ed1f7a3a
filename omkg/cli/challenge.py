"""omkg challenge, omkg submit"""

from typing import Any

import click

from omkg.cli import options, reading
from omkg.model.table import Table

name = click.argument("name")
teams = click.argument("teams", metavar="TEAM...", nargs=-1, required=True)


@click.command()
@name
@click.argument("track")
@click.option(
    "--closes",
    metavar="WHEN",
    help="The deadline, as 2027-09-30 (its end, in UTC) or '2027-09-30 23:59 AoE'.",
)
@click.option("--per-day", type=int, metavar="N", help="What a team may send in any 24 hours.  [default: 5]")
@click.option(
    "--hide-leaderboard/--show-leaderboard", default=None, help="Until it is closed.  [default: show]"
)
@options.profile
@reading.skip_unmet_rules
@options.measures
@options.headline
@click.option("--description", metavar="TEXT", help="Your own words for the participants.")
@click.option("--year", type=int, help="[default: a year in the name]")
@options.prints_table
@options.with_store
def open_(**given: Any) -> Table:
    """Open a blind campaign on TRACK for submissions, or change the rules of one. `omkg serve` takes them."""
    from omkg.workflows.challenges.organising import open_challenge

    return open_challenge(**given)


@click.command()
@name
@teams
@options.address
@options.prints_table
@options.with_store
def invite(name: str, teams: tuple[str, ...], **given: Any) -> Table:
    """Make each team a secret link, in place of any that it had. The links are shown only this once."""
    from omkg.workflows.challenges.organising import invite_teams

    return invite_teams(name, *teams, **given)


@click.command()
@name
@teams
@options.with_store
def withdraw(name: str, teams: tuple[str, ...], store: str | None) -> None:
    """Make the teams' links stop working. Their submissions stay."""
    from omkg.workflows.challenges.organising import withdraw_teams

    withdraw_teams(name, *teams, store=store)


@click.command()
@name
@options.prints_table
@options.with_store
def list_(**given: Any) -> Table:
    """Show who sent what, and when."""
    from omkg.workflows.challenges.organising import challenge_submissions

    return challenge_submissions(**given)


@click.command()
@name
@options.prints_table
@options.with_store
def close(**given: Any) -> Table:
    """Take no more submissions, and freeze the results. `omkg access NAME public` then releases the rest."""
    from omkg.workflows.challenges.organising import close_challenge

    return close_challenge(**given)


@click.command()
@click.argument("link")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--timeout", default="1h", metavar="DURATION", help="How long to wait for the scores.  [default: 1h]"
)
@options.prints_table
def submit(link: str, paths: tuple[str, ...], timeout: str) -> Table:
    """Send files, a folder or a zip archive to a challenge, at your team's LINK, and print their totals."""
    from omkg.workflows.challenges.submit import submit as send

    return send(link, *paths, timeout=timeout)
