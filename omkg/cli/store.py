"""omkg init, list, remove, access, alias"""

from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say
from omkg.model.notices import plural
from omkg.model.table import Table
from omkg.workflows.analysis.listing import LISTS, listing
from omkg.workflows.repository import aliases, removal
from omkg.workflows.repository.access import set_access
from omkg.workflows.repository.init import init as init_store
from omkg.workflows.repository.lookup import KINDS

_kind = click.option("--kind", type=click.Choice(KINDS), help="What NAME is, if it names several things.")


@click.command()
@click.option("--base-iri", metavar="URL", help="Where the store will be served. Stored data moves to it.")
@click.option("--title", metavar="TEXT")
@click.option("--publisher", metavar="NAME")
@click.option("--license", metavar="URL", help="The licence of the published data.")
@options.with_store
def init(**given: Any) -> None:
    """Make a store, or change how it describes itself. Any command that writes also makes one."""
    store = init_store(**given)
    say(f"The store at {store.folder} mints IRIs under {store.read().base}")


@click.command("list")
@click.argument("what", type=click.Choice(LISTS), default="campaigns")
@options.prints_table
@options.with_store
def list_(**given: Any) -> Table:
    """List what the store holds, or what omkg offers."""
    return listing(**given)


@click.command()
@click.argument("name")
@_kind
@click.option("--system", help="Remove only this system from the campaign.")
@click.option("--cascade", is_flag=True, help="Also remove the results of a tool or on a track.")
@options.with_store
def remove(**given: Any) -> None:
    """Remove a campaign, tool, track or survey by name, or a graph by IRI, with all that depends on it."""
    say(f"Removed {plural(removal.remove(**given), 'named graph')}.")


@click.command()
@click.argument("name")
@click.argument("level", type=click.Choice(["public", "blind", "private"]))
@_kind
@options.with_store
def access(**given: Any) -> None:
    """Set who may see a campaign, tool, track or survey.

    A blind campaign shows its scores, but not its references or cells. `public` releases those too.
    """
    level = set_access(**given)
    say(f"{given['name']} is {level}. `omkg list private` shows all that is withheld.")


@click.command()
@click.argument("tool")
@click.argument("spellings", nargs=-1, required=True)
@options.with_store
def alias(tool: str, spellings: tuple[str, ...], store: str | None) -> None:
    """Say that each of the SPELLINGS means TOOL, in stored and in later results."""
    aliases.alias(tool, *spellings, store=store)
