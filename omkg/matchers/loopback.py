"""An address on this machine at which omkg answers one run's matcher."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from omkg.model.errors import OmkgError
from omkg.model.limits import MATCHER_REQUEST_BYTES

HOST = "127.0.0.1"
POLL_SECONDS, CLIENT_SECONDS = 0.02, 60
# From a request's query and body to the value that is sent back as JSON.
Responder = Callable[[str, bytes], object]


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, respond: Responder) -> None:
        super().__init__((HOST, 0), _Handler)
        # Other users of the machine can find the port, but not the path.
        self.respond, self.path = respond, f"/{secrets.token_hex(16)}"


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = CLIENT_SECONDS

    def handle(self) -> None:
        # A matcher may be killed in the middle of a request.
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if not secrets.compare_digest(path.encode(), self.server.path.encode()):
            return self._reply(404, {"error": "there is nothing at this address"})
        try:
            self._reply(200, self.server.respond(query, self._body()))
        except OmkgError as error:
            self._reply(400, {"error": str(error)})

    do_POST = do_GET

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0" if self.command == "GET" else "")
        if not (length.isdecimal() and len(length) < 12 and int(length) <= MATCHER_REQUEST_BYTES):
            raise OmkgError(f"a request needs a Content-Length of at most {MATCHER_REQUEST_BYTES:,}")
        return self.rfile.read(int(length))

    def _reply(self, code: int, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Questions are as private as the reference, so none is printed."""


@contextmanager
def served(respond: Responder) -> Iterator[str]:
    """The address, for as long as the block lasts."""
    with _Server(respond) as server:
        threading.Thread(target=server.serve_forever, args=[POLL_SECONDS], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_address[1]}{server.path}"
        finally:
            server.shutdown()
