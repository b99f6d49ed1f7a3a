"""Matchers in MELT's Docker packaging: an image that serves the web interface on port 8080."""

import re
import shlex
import shutil
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPException
from urllib.parse import SplitResult

from omkg.matchers import web
from omkg.matchers.scratch import Scratch, excerpt
from omkg.model.errors import OmkgError
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK

PREFIX = "docker:"
PORT = 8080
START_SECONDS = 300


def check(matcher: Matcher) -> None:
    if not shutil.which("docker"):
        raise OmkgError("the program docker was not found")
    if matcher.package:
        _docker("version")
    else:
        _docker("image", "inspect", "--", matcher.spec.removeprefix(PREFIX))


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    """Each run has a new container, so that none profits from the one before."""
    name, memory = f"omkg-{uuid.uuid4().hex}", str(scratch.memory)
    options = ["--name", name, "--pull", "never", "--memory", memory, "--memory-swap", memory]
    with _removed_afterwards(name):
        start = ["run", "--detach", *options, "--publish", f"127.0.0.1::{PORT}", "--", _image(matcher)]
        _docker(*start)
        began = time.perf_counter()
        if address := _await_server(name):
            before = _counters(name)
            outcome = web.post(address, scratch)
            if before and (after := _counters(name)):
                outcome = replace(outcome, cpu_time=after[0] - before[0], peak_memory=after[1])
        else:
            cause = f"its container did not answer on port {PORT}"
            outcome = RunOutcome("crashed", time.perf_counter() - began, cause=cause)
        if outcome.status != OK and _state(name, "OOMKilled"):
            outcome = replace(outcome, status="out_of_memory", cause="its container ran out of memory")
        with scratch.stderr.open("wb") as log:
            subprocess.run(["docker", "logs", name], stdout=log, stderr=log)
    return replace(outcome, command=shlex.join(["docker", *start]), log=excerpt(scratch.stderr) + outcome.log)


def _docker(*arguments: str) -> str:
    done = subprocess.run(["docker", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OmkgError(f"docker {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout


def _image(matcher: Matcher) -> str:
    if not matcher.package:
        return matcher.spec.removeprefix(PREFIX)
    loaded = re.search(r"Loaded image(?: ID)?: (\S+)", _docker("load", "--input", str(matcher.package.path)))
    if not loaded:
        raise OmkgError(f"{matcher.package.name} holds no Docker image")
    return loaded[1]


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
    return _docker("inspect", "--format", f"{{{{.State.{flag}}}}}", name).strip() == "true"


def _await_server(name: str) -> SplitResult | None:
    """Docker accepts connections before the matcher listens, so only a reply shows that it is up."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline and _state(name, "Running"):
        try:
            address = web.address_of(f"http://{_docker('port', name, str(PORT)).split()[0]}")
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
        text = _docker("exec", name, "cat", "/sys/fs/cgroup/memory.peak", "/sys/fs/cgroup/cpu.stat")
    except OmkgError:
        return None
    found = re.match(r"(\d+)\s+usage_usec (\d+)", text)
    return (int(found[2]) / 1e6, int(found[1])) if found else None
