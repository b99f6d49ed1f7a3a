"""Running the application on waitress."""

import logging
import signal
from collections.abc import Callable
from typing import Any

import waitress

from omkg.model.location import StoreLike
from omkg.service.app import create_app

# Many more than there are workers, so that a busy service can still say so at once.
_THREADS = 48


def serve(store: StoreLike, host: str, port: int, started: Callable[[str], None], **settings: Any) -> None:
    """Until Ctrl-C or SIGTERM. `started` is given the address, whose port is known only then if 0 was asked for."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S")
    logging.getLogger("omkg").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = create_app(store, **settings)
    backend = app.extensions["omkg"]
    size = backend.settings.request_size
    server: Any = waitress.create_server(
        app,
        host=host,
        port=port,
        threads=_THREADS,
        ident="omkg",
        max_request_body_size=size,
        connection_limit=500,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    backend.warm()
    bound = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    started(f"http://{f'[{host}]' if ':' in host else host}:{bound}/")
    server.run()
