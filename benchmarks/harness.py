"""What the benchmarks share: timing whole processes, the peers' environment, and a result's row."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
OAEI = ROOT.parent / "shared" / "oaei"
OMKG = [sys.executable, "-m", "omkg"]
_PEERS = (
    ["--no-deps", "deeponto==0.9.3"],
    ["pandas", "dill", "pyyaml", "oaei-bioml-eval[rdf]==0.2.1", "rdflib-endpoint[web]", "rustdl==0.4.42"],
)


class Unavailable(Exception):
    """The benchmark needs something that this machine lacks."""


@dataclass(frozen=True)
class Result:
    work: str
    # Each as text with its unit, such as "0.41 s".
    omkg: str
    target: str = ""
    met: bool | None = None
    peer: str = ""
    # How many times faster omkg is than the peer.
    ratio: float | None = None


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int
    output: str
    # Its own, and that of the children that it waited for.
    cpu_seconds: float


def process(*command: object, cwd: Path | None = None) -> Usage:
    """The wall time and peak memory of a whole process, which must succeed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, cwd=cwd)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, status
        output.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(f"{command} failed:\n{errors.read()[-2000:]}")
        return Usage(seconds, usage.ru_maxrss * 1024, output.read(), usage.ru_utime + usage.ru_stime)


def timed(work: Callable[[], object], repeats: int = 5) -> float:
    """The median wall time of a call, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def in_turn(*works: Callable[[], object], repeats: int) -> list[float]:
    """The median time of each. They take turns, so that a drift in the machine's speed falls on all alike."""
    rounds = [[timed(work, 1) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def corpus() -> Path:
    if not OAEI.is_dir():
        raise Unavailable("the OAEI corpus is not at ../shared/oaei")
    return OAEI


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="omkg-benchmark-") as folder:
        yield Path(folder)


@cache
def peers() -> Path:
    """The `bin` folder of an environment with the peers, made on first use."""
    folder = Path(os.environ.get("OMKG_PEERS") or ROOT / ".peers")
    if not (folder / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for packages in _PEERS:
            subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
        (folder / "complete").touch()
    return folder / "bin"
