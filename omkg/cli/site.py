"""omkg site, omkg describe"""

from pathlib import Path
from typing import IO

import click

from omkg.cli import options
from omkg.formats.files import decode
from omkg.model.table import Table


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@options.prints_table
@options.with_store
def site(folder: Path, store: str | None) -> Table:
    """Write the public pages, downloads and RDF as files for any static host, from FOLDER/index.html.

    Writing again removes what is no longer public, and leaves alone every file that omkg did not write.
    """
    from omkg.service.site import writing

    return writing.site(folder, store=store)


@click.command()
@click.argument("campaign")
@click.argument("text", required=False)
@click.option(
    "--file", type=click.File("rb"), metavar="FILE", help="Read the text from this file, or from -."
)
@options.with_store
def describe(campaign: str, text: str | None, file: IO[bytes] | None, store: str | None) -> None:
    """Set the text on a campaign's page. An empty TEXT removes it.

    An empty line ends a paragraph, "- " begins a list's item, and https://… or [words](https://…) is a link.
    """
    from omkg.workflows.campaigns.describe import describe as describe_campaign

    if (text is None) == (file is None):
        raise click.UsageError("give either TEXT or --file")
    describe_campaign(campaign, decode(file.read(), file.name) if file else text or "", store=store)
