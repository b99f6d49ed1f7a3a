"""Asking the service's page functions for each page, and for all that the pages offer."""

import sys
from collections.abc import Callable
from functools import partial

from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.notices import notify, progress
from omkg.service.app import ROUTES
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import error_reply
from omkg.service.settings import Settings
from omkg.service.site.layout import Address, SiteLayout
from omkg.service.site.links import Target, relinked
from omkg.service.site.plots import KeptPlots

_SETTINGS = Settings(result_size=sys.maxsize)


class Crawl:
    """Hands each file to `keep`, with its name. Those named in `given` are there already."""

    def __init__(
        self, reader: Reader, plots: KeptPlots, given: list[str], keep: Callable[[str, bytes], None]
    ) -> None:
        self._reader, self._plots, self._keep, self._layout = reader, plots, keep, SiteLayout(reader)
        self._given = {f"/{name}": Target(name) for name in given}
        pages = self._layout.versions() | self._layout.pages
        self._found: dict[Address, Target | None] = {address: Target(name) for address, name in pages.items()}

    def run(self) -> None:
        pages = self._layout.pages
        for address, name in progress(pages.items(), "Writing pages", len(pages)):
            self._page(address, name)

    def _page(self, address: Address, name: str) -> None:
        tabs: dict[Address, str] = {}
        try:
            page = _reply(self._reader, address).body
        except OmkgError as error:
            # As the service would. Stopping here would keep what is withdrawn on the site.
            notify(f"{name} only says: {error}")
            page = error_reply(_request(address), 404, str(error)).body
        self._keep(name, relinked(page, name, partial(self._locate, name, tabs)))
        for tab in tabs.items():
            self._page(*tab)

    def _locate(self, page: str, tabs: dict[Address, str], address: Address, is_open: bool) -> Target | None:
        if address.path in self._given:
            return self._given[address.path]
        if address not in self._found:
            if is_open:
                self._found[address] = Target(page)
            elif name := self._layout.tab(address):
                tabs[address], self._found[address] = name, Target(name)
            else:
                self._found[address] = self._download(address, page)
        return self._found[address]

    def _download(self, address: Address, page: str) -> Target | None:
        if (name := self._layout.download(address, page)) is None:
            return None
        try:
            reply = self._plot(address, name) if address.path == "/plot" else _reply(self._reader, address)
        except OmkgError as error:
            # Such as SSSOM, for an alignment with complex cells.
            notify(f"{name} is left out: {error}")
            return None
        self._keep(name, reply.body)
        return Target(name, reply.filename)

    def _plot(self, address: Address, name: str) -> HttpReply:
        return HttpReply(self._plots.plot(address, name, lambda: _reply(self._reader, address).body))


def _request(address: Address) -> HttpRequest:
    arguments = {name: address.all(name) for name, _ in address.arguments}
    return HttpRequest(_SETTINGS, "", "", address.path, arguments, "text/html", static=True)


def _reply(reader: Reader, address: Address) -> HttpReply:
    rule = "/query/<name>" if address.path.startswith("/query/") else address.path
    return ROUTES.get(rule, ROUTES["/<path:path>"])(reader, _request(address))
