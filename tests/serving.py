"""Real servers on loopback, for as long as a test needs them."""

import http.client
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from contextlib import closing, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(url, accept="*/*", data=None, headers=None, **arguments):
    """The status, headers and text of the reply, whatever its status."""
    address = f"{url}?{urllib.parse.urlencode(arguments, doseq=True)}" if arguments else url
    request = urllib.request.Request(address, data, {"Accept": accept, **(headers or {})})
    try:
        with urllib.request.urlopen(request, timeout=120) as reply:
            return reply.status, reply.headers, reply.read().decode(errors="replace")
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.headers, error.read().decode(errors="replace")


@contextmanager
def running(command, ready, **options):
    """A server process, once the address `ready` answers."""
    with subprocess.Popen(
        list(map(str, command)), **{"stderr": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | options
    ) as server:
        try:
            for _ in range(1200):
                assert server.poll() is None, f"{command} ended"
                try:
                    fetch(ready)
                    break
                except OSError:
                    time.sleep(0.1)
            yield server
        finally:
            server.kill()


@contextmanager
def served(store, *options, port=None, **popen):
    """`omkg serve`, and its address with no final slash."""
    port = port or free_port()
    command = [
        sys.executable,
        "-m",
        "omkg",
        "--store",
        store,
        "serve",
        "--port",
        port,
        "--workers",
        2,
        *options,
    ]
    with running(command, f"http://127.0.0.1:{port}/health", **popen):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def mock(respond):
    """A server whose `respond(handler, body)` gives the status, headers and body. Gives its address."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            status, headers, body = respond(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = do_DELETE = reply

        def log_message(self, *_):
            pass

    with _listening(Handler) as address:
        yield address


@contextmanager
def _listening(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def proxy(prefix, port):
    """A reverse proxy that shows the server at this port under a path prefix, which it strips. Gives that address."""

    def forward(handler, body):
        if not handler.path.startswith(prefix + "/"):
            return 404, {}, b""
        headers = {name: value for name, value in handler.headers.items() if name != "Host"}
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as behind:
            behind.request(handler.command, handler.path.removeprefix(prefix), body or None, headers)
            reply = behind.getresponse()
            return reply.status, dict(reply.getheaders()), reply.read()

    with mock(forward) as address:
        yield address + prefix


@contextmanager
def static_host(folder, prefix):
    """Python's own file server, which shows the folder under a path prefix. Gives that address."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            inside = path.startswith(prefix + "/")
            return super().translate_path(path.removeprefix(prefix)) if inside else ""

        def log_message(self, *_):
            pass

    with _listening(partial(Handler, directory=folder)) as address:
        yield address + prefix
