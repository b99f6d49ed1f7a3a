"""Giving a stored campaign the organiser's own text."""

from dataclasses import replace

from omkg.graph.campaigns import put_campaign, read_campaign
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.store.store import Store


def describe(campaign: str, text: str, *, store: StoreLike = None) -> None:
    """Replace the text on a campaign's page, or remove it with an empty one. It may have paragraphs, lists and links.

    >>> omkg.describe("demo", "Made-up results. See [the rules](https://example.org/rules).")
    """
    home = Store.at(store)
    home.read().close()
    with home.write() as change:
        stored = read_campaign(change.reader, campaign)
        if stored.origin == "harvested":
            raise OmkgError(f"{campaign} was harvested, so its text is that of its own repository")
        put_campaign(change, replace(stored, description=text.strip() or None))
