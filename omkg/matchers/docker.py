"""Matchers in MELT's Docker packaging: an image that serves the web interface."""

import errno
import os
import re
import shlex
import shutil
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPException
from urllib.parse import SplitResult

from omkg.matchers import usage, web
from omkg.matchers.images import docker, image_in, loaded, port_of, volumes_in
from omkg.matchers.loopback import HOST
from omkg.matchers.scratch import Scratch, excerpt
from omkg.model.errors import OmkgError
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK

PREFIX = "docker:"
START_SECONDS = 300


def check(matcher: Matcher) -> None:
    if not shutil.which("docker"):
        raise OmkgError("the program docker was not found")
    volumes_in(matcher.spec, matcher.folder)
    if matcher.package:
        docker("version")
    else:
        docker("image", "inspect", "--", _image(matcher))


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    """Each run has a new container, so that none profits from the one before."""
    name, memory = f"omkg-{uuid.uuid4().hex}", str(scratch.memory)
    options = ["--name", name, "--pull", "never", "--memory", memory, "--memory-swap", memory]
    options += _given(matcher, scratch)
    image = _image(matcher)
    port = port_of(image)
    with _removed_afterwards(name):
        start = ["run", "--detach", *options, *_network(port, scratch), "--", image]
        docker(*start)
        began = time.perf_counter()
        if address := _await_server(name, port, is_published=not scratch.oracle):
            before = _counters(name)
            outcome = web.post(address, scratch)
            if before and (after := _counters(name)):
                outcome = replace(outcome, cpu_time=after[0] - before[0], peak_memory=after[1])
        else:
            cause = f"its container did not answer on port {port}"
            outcome = RunOutcome("crashed", time.perf_counter() - began, cause=cause)
        if outcome.status != OK and _state(name, "OOMKilled"):
            outcome = replace(outcome, status="out_of_memory", cause="its container ran out of memory")
        with scratch.stderr.open("wb") as log:
            subprocess.run(["docker", "logs", name], stdout=log, stderr=log)
    usage.add_logged_reports(scratch.usage, scratch.stderr)
    return replace(outcome, command=shlex.join(["docker", *start]), log=excerpt(scratch.stderr) + outcome.log)


def _image(matcher: Matcher) -> str:
    return loaded(matcher.package) if matcher.package else image_in(matcher.spec.removeprefix(PREFIX))


def _network(port: int, scratch: Scratch) -> list[str]:
    """Only on the machine's own network can a container reach the oracle's loopback address."""
    if not scratch.oracle:
        return ["--publish", f"{HOST}::{port}"]
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OmkgError(f"with an oracle its container needs port {port} here, which is in use") from None
    return ["--network", "host"]


def _given(matcher: Matcher, scratch: Scratch) -> Iterator[str]:
    """The options for its volumes and for the variables that the user named."""
    for volume in volumes_in(matcher.spec, matcher.folder):
        yield from ("--mount", volume.mount)
    if named := scratch.passed.named:
        if broken := [name for name, value in named.items() if re.search(r"[\r\n]", name + value)]:
            raise OmkgError(f"the variable {broken[0]} has several lines, and cannot go into a container")
        # In a file, since the command line is stored and other users of the machine can see it.
        file = scratch.folder / "environment"
        file.write_bytes(os.fsencode("".join(f"{name}={value}\n" for name, value in named.items())))
        yield from ("--env-file", str(file))


@contextmanager
def _removed_afterwards(name: str) -> Iterator[None]:
    """A separate process removes the container once its input closes, so also if omkg is killed."""
    with subprocess.Popen(
        ["sh", "-c", 'read -r _; exec docker rm --force --volumes "$0"', name],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ):
        yield


def _state(name: str, flag: str) -> bool:
    return docker("inspect", "--format", f"{{{{.State.{flag}}}}}", name).strip() == "true"


def _await_server(name: str, port: int, is_published: bool) -> SplitResult | None:
    """Docker accepts connections before the matcher listens, so only a reply shows that it is up."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline and _state(name, "Running"):
        try:
            place = docker("port", name, str(port)).split()[0] if is_published else f"{HOST}:{port}"
            address = web.address_of(f"http://{place}")
            with closing(web.connection_to(address, web.CONNECT_SECONDS)) as connection:
                connection.request("GET", "/")
                connection.getresponse()
            return address
        except (OSError, HTTPException, OmkgError):
            time.sleep(0.1)
    return None


def _counters(name: str) -> tuple[float, int] | None:
    """CPU seconds and peak bytes from the container's control group, where it can be read."""
    try:
        text = docker("exec", name, "cat", "/sys/fs/cgroup/memory.peak", "/sys/fs/cgroup/cpu.stat")
    except OmkgError:
        return None
    found = re.match(r"(\d+)\s+usage_usec (\d+)", text)
    return (int(found[2]) / 1e6, int(found[1])) if found else None
