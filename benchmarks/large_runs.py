"""Reading stored cells: comparing a campaign's systems, and explaining, browsing and downloading one large run."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import omkg
from benchmarks.harness import OMKG, Result, process, scratch
from benchmarks.inputs import write_campaign
from omkg.graph.sparql.reader import Reader
from omkg.service.messages import HttpRequest
from omkg.service.protocol.linked import resource
from omkg.service.settings import Settings

_RUN = "/campaign/c/run/S0/t0/1"
_PAGES = {
    "The run's page, with its wrong cells": {},
    "Its missed cells": {"verdict": "missed"},
    "Page 1,500 of its right cells": {"verdict": "right", "page": "1500"},
    "Its right cells, under a filter that none meets": {"verdict": "right", "q": "absent"},
}


def run() -> Iterator[Result]:
    with scratch() as folder:
        yield from comparing(folder / "store", _store(folder, systems=10, cases=3, cells=10_000))
    with scratch() as folder:
        _store(folder, systems=1, cases=1, cells=100_000)
        yield from explaining(folder / "store")
        yield from browsing(folder / "store")


def _store(folder: Path, systems: int, cases: int, cells: int) -> float:
    """The CPU time that it takes to store a made-up campaign."""
    inputs = write_campaign(folder, systems, cases, cells)
    return process(*OMKG, "--store", folder / "store", "evaluate", *inputs, "--campaign", "c").cpu_seconds


def comparing(store: Path, storing: float) -> Iterator[Result]:
    for options in ((), ("--method", "mid-p")):
        seconds = process(*OMKG, "--store", store, "compare", "c", *options).cpu_seconds
        yield Result(
            f"`{' '.join(['compare', *options])}` of all 45 pairs",
            f"{seconds:.1f} s CPU, {seconds / storing:.2f} of the {storing:.0f} s to store them",
            "0.15",
            seconds <= 0.15 * storing,
        )


def explaining(store: Path) -> Iterator[Result]:
    for options in ((), ("--show", "errors"), ("--show", "kinds")):
        seconds = process(*OMKG, "--store", store, "explain", "c", *options).cpu_seconds
        yield Result(f"`{' '.join(['explain', *options])}`", f"{seconds:.1f} s CPU", "2 s", seconds <= 2)


def browsing(store: Path) -> Iterator[Result]:
    reader = omkg.Store.at(store).read()
    for work, arguments in _PAGES.items():
        seconds = statistics.median(_reply(reader, _RUN, arguments) for _ in range(3))
        yield Result(work, f"{1000 * seconds:.0f} ms CPU", "200 ms", seconds <= 0.2)
    for name in ("tsv", "alignment", "sssom", "ttl"):
        seconds = _reply(reader, f"{_RUN}/alignment", {"format": name})
        yield Result(f"Download it as `{name}`", f"{seconds:.1f} s CPU", "2 s", seconds <= 2)


def _reply(reader: Reader, path: str, arguments: dict[str, str]) -> float:
    """The CPU time of what a worker does for one request."""
    request = HttpRequest(
        Settings(), "", "", path, {key: [each] for key, each in arguments.items()}, "text/html"
    )
    started = time.process_time()
    assert resource(reader, request).status == 200
    return time.process_time() - started
