"""Matchers behind MELT's web interface: a multipart POST to /match, answered by the alignment."""

import socket
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from omkg.matchers import usage
from omkg.matchers.loopback import served
from omkg.matchers.scratch import Scratch, delivered, excerpt
from omkg.model.errors import OmkgError
from omkg.model.limits import FILE_BYTES
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK

CHUNK = 2**20
CONNECT_SECONDS = 10


def address_of(url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        if not address.hostname or address.port == 0:
            raise ValueError("it names no host")
        if address.username:
            raise ValueError("web matchers take no user name or password")
    except ValueError as error:
        raise OmkgError(f"the URL cannot be used: {error}") from None
    return address._replace(path="/match") if address.path in ("", "/") else address


def check(matcher: Matcher) -> None:
    with closing(connection_to(address_of(matcher.spec), CONNECT_SECONDS)) as connection:
        try:
            connection.connect()
        except OSError as error:
            raise OmkgError(f"{matcher.spec} cannot be reached: {error.strerror or error}") from None


def connection_to(address: SplitResult, timeout: float) -> HTTPConnection:
    kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
    return kind(address.netloc, timeout=timeout)


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    """A matcher on this machine can report its usage as it goes, so that a timeout does not lose it."""
    address = address_of(matcher.spec)
    if not is_local(address):
        return post(address, scratch)
    with served(lambda _, report: usage.add_report(scratch.usage, report)) as reports:
        return post(address, scratch, {usage.HEADER: reports})


def is_local(address: SplitResult) -> bool:
    try:
        return ip_address(address.hostname or "").is_loopback
    except ValueError:
        return address.hostname == "localhost"


def post(address: SplitResult, scratch: Scratch, headers: Mapping[str, str] = {}) -> RunOutcome:
    began = time.perf_counter()
    try:
        code, cause = _exchange(address, scratch, headers), ""
    except (OSError, HTTPException) as error:
        code, cause = 0, f"the request failed: {error}"
    outcome = RunOutcome(OK, time.perf_counter() - began, command=f"POST {address.geturl()}")
    if outcome.runtime >= scratch.timeout:
        return replace(outcome, status="timeout", cause=scratch.lateness)
    if 200 <= code < 300:
        return delivered(outcome, scratch.output, "its reply was empty")
    log = excerpt(scratch.output)
    status = "out_of_memory" if "OutOfMemoryError" in log else "crashed"
    cause = cause or f"it answered with HTTP status {code}: {' '.join(log.split())[:200]}"
    return replace(outcome, status=status, cause=cause, log=log)


def _exchange(address: SplitResult, scratch: Scratch, further: Mapping[str, str]) -> int:
    boundary = uuid.uuid4().hex
    parts = _parts(scratch, boundary)
    headers = {
        **further,
        **{f"Matcher-{name.title()}": value for name, value in scratch.told.items()},
        "Content-Type": f"multipart/form-data; boundary={boundary}",
        "Content-Length": str(sum(len(p) if isinstance(p, bytes) else p.stat().st_size for p in parts)),
    }
    with closing(connection_to(address, scratch.timeout)) as connection:
        connection.connect()
        # A socket's own timeout starts anew with each byte, so a trickling server would never meet it.
        deadline = threading.Timer(scratch.timeout, _hang_up, [connection.sock])
        deadline.start()
        try:
            target = address._replace(scheme="", netloc="").geturl()
            connection.request("POST", target, _streamed(parts), headers)
            with connection.getresponse() as reply, scratch.output.open("wb") as output:
                for report in reply.headers.get_all(usage.HEADER, ()):
                    usage.add_report(scratch.usage, report.encode())
                while chunk := reply.read(CHUNK):
                    if output.write(chunk) and output.tell() > FILE_BYTES:
                        raise HTTPException(f"the reply is longer than {FILE_BYTES:,} bytes")
                if reply.length:
                    raise HTTPException("the reply broke off")
                return reply.status
        finally:
            deadline.cancel()


def _hang_up(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)


def _parts(scratch: Scratch, boundary: str) -> list[bytes | Path]:
    parts: list[bytes | Path] = []
    for name, path in scratch.inputs.items():
        disposition = f'Content-Disposition: form-data; name="{name}"; filename="{path.name}"'
        head = f"--{boundary}\r\n{disposition}\r\nContent-Type: application/octet-stream\r\n\r\n"
        parts += [head.encode(), path, b"\r\n"]
    return [*parts, f"--{boundary}--\r\n".encode()]


def _streamed(parts: list[bytes | Path]) -> Iterator[bytes]:
    for part in parts:
        if isinstance(part, bytes):
            yield part
        else:
            with part.open("rb") as file:
                while chunk := file.read(CHUNK):
                    yield chunk
