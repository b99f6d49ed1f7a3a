"""Servers on loopback, for as long as a benchmark needs them."""

import http.client
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def serving(*command: object) -> Iterator[int]:
    """The command is given a free port as its last argument."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [*map(str, command), str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.2)
            yield port
        finally:
            server.kill()


def _answers(port: int) -> bool:
    try:
        return bool(get(http.client.HTTPConnection("127.0.0.1", port), "/health", "*/*"))
    except OSError:
        return False


def get(connection: http.client.HTTPConnection, path: str, accept: str) -> int:
    connection.request("GET", path, headers={"Accept": accept})
    reply = connection.getresponse()
    reply.read()
    return reply.status
