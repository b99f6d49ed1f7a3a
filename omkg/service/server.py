"""Running the application on waitress."""

import logging
import re
import signal
from collections.abc import Callable, Iterable
from copy import copy
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer

from omkg.model import limits
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.service.app import SUBMIT, create_app

# Many more than there are workers, so that a busy service can still say so at once.
_THREADS = 80
_CONNECTIONS = 500


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    """Only an upload to a challenge may be large."""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.command == "POST" and SUBMIT in self.path:
            self.adj: Any = copy(self.adj)
            self.adj.max_request_body_size = limits.UPLOAD_BYTES + 2**20


class _Connection(HTTPChannel):  # type: ignore[misc]
    """Past the limit, a new connection closes the one that has been silent longest, instead of waiting for it."""

    parser_class = _Parser

    def add_channel(self, map: Any = None) -> None:
        others = [each for each in self._map.values() if isinstance(each, _Connection)]
        if len(others) >= _CONNECTIONS and (idle := [each for each in others if not each.requests]):
            silent = min(idle, key=lambda each: each.last_activity)
            silent.will_close = True
            silent.handle_close()
        super().add_channel(map)


def serve(
    store: StoreLike,
    host: str,
    port: int,
    started: Callable[[str], None],
    address: str | None = None,
    **settings: Any,
) -> None:
    """Until Ctrl-C or SIGTERM. `started` is given the address, whose port is known only then if 0 was asked for.

    `address` is where a reverse proxy shows the service.
    """
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S")
    logging.getLogger("omkg").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    public = _checked(address) if address else None
    app = create_app(store, **settings)
    backend = app.extensions["omkg"]
    size = backend.settings.request_size
    dispatchers: dict[int, Any] = {}
    server: Any = waitress.create_server(
        _shown_at(public, app) if public else app,
        dispatchers,
        host=host,
        port=port,
        threads=_THREADS,
        ident="omkg",
        max_request_body_size=size,
        # The listeners count too, and each accepts before any room is made.
        connection_limit=_CONNECTIONS + 50,
        asyncore_use_poll=True,
        # Reading on during a request shows when its client hangs up.
        channel_request_lookahead=1,
        url_prefix=unquote(public.path).rstrip("/") if public else "",
    )
    for dispatcher in dispatchers.values():
        if isinstance(dispatcher, BaseWSGIServer):
            dispatcher.channel_class = _Connection
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    backend.warm()
    bound = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    started(f"http://{f'[{host}]' if ':' in host else host}:{bound}/")
    server.run()


def _checked(address: str) -> SplitResult:
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?(/[\w./~%-]*)?", address, re.ASCII):
        raise OmkgError(f"the address is one like https://example.org/results/, not {address!r}")
    return urlsplit(address)


def _shown_at(address: SplitResult, app: WSGIApplication) -> WSGIApplication:
    """The proxy's own headers are not trusted, so its scheme and host come from the address."""

    def shown(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        return app({**environ, "wsgi.url_scheme": address.scheme, "HTTP_HOST": address.netloc}, start)

    return shown
