"""omkg serve, omkg invite"""

import gc
from pathlib import Path
from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say
from omkg.model.notices import notify, plural
from omkg.model.table import Table
from omkg.model.units import size_in_bytes

_MIB = 2**20


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves other machines too.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--address", metavar="URL", help="Where a reverse proxy shows the service, with any path.")
@click.option("--query-timeout", metavar="DURATION", help="[default: 30]")
@click.option(
    "--workers", type=click.IntRange(1, 256), metavar="N", help="[default: the cores, from 4 to 16]"
)
@click.option(
    "--worker-memory", metavar="SIZE", help="For each worker; a bare number is MiB.  [default: 2GiB]"
)
@click.option(
    "--result-size", metavar="SIZE", help="The largest answer; a bare number is MiB.  [default: 64MiB]"
)
@click.option("--allow-service", multiple=True, metavar="URL", help="An endpoint that SERVICE may call.")
@click.option(
    "--editor",
    type=Path,
    envvar="OMKG_EDITOR",
    metavar="DIR",
    help="The folder of the npm package @zazuko/yasgui.",
)
@options.with_store
def serve(store: str | None, host: str, port: int, **given: Any) -> None:
    """Serve the store's public side: web pages, SPARQL at /sparql, linked data, and a dump at /dump."""
    from omkg.service import server
    from omkg.store.store import Store

    if given["editor"] and not (given["editor"] / "build" / "yasgui.min.js").is_file():
        raise click.BadParameter(f"{given['editor']} has no build/yasgui.min.js", param_hint="--editor")
    base = Store.at(store).read().base
    settings = {name: value for name, value in given.items() if value is not None}
    settings |= {
        name: size_in_bytes(settings[name], bare=_MIB)
        for name in ("worker_memory", "result_size")
        if name in settings
    }

    def started(address: str) -> None:
        shown = f"{settings.get('address', address).rstrip('/')}/"
        if base.startswith("http://127.0.0.1") and base != shown:
            notify(
                f"the store's IRIs start with {base}; `omkg init --base-iri {shown}` makes them resolve here"
            )
        say(f"Serving at {address} (Ctrl-C stops)")

    # Other commands put off collecting garbage, which a long-lived process must not.
    gc.set_threshold(2000, 10, 10)
    server.serve(store, host, port, started, **settings)


@click.command()
@click.argument("survey")
@options.listed("--criteria", help="Open a new survey on these criteria.")
@click.option("--description", default="", metavar="TEXT", help="What the experts of a new survey are told.")
@click.option(
    "--count", type=int, default=1, show_default=True, help="How many links to make, one per expert."
)
@options.address
@click.option("--close", is_flag=True, help="Make all the survey's links stop working.")
@options.prints_table
@options.with_store
def invite(close: bool, **given: Any) -> Table | None:
    """Make secret links at which experts answer a survey in the browser. They are shown only this once."""
    from omkg.workflows.ranking import invitations

    if not close:
        return invitations.invite(**given)
    say(f"Closed {plural(invitations.close_survey(given['survey'], store=given['store']), 'link')}.")
    return None
