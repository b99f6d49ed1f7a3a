"""Run a program under limits, and measure its whole process tree."""

import os
import select
import shlex
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

import psutil

from omkg.matchers.scratch import Scratch
from omkg.model.limits import FILE_BYTES
from omkg.model.tool import RunOutcome
from omkg.model.track import OK

WARDEN = Path(__file__).with_name("warden.py")
FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.1
# What runtimes print when they hit a ceiling of their own, such as Java's -Xmx.
EXHAUSTED = ("java.lang.OutOfMemoryError", "\nMemoryError", "std::bad_alloc", "heap out of memory")

# Ctrl-C does not reach a cluster's worker, so it says here when nobody waits for the run any more.
is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


def supervise(command: Sequence[str], scratch: Scratch, environment: Mapping[str, str] = {}) -> RunOutcome:
    """The program's outcome, without an alignment. Its output is left in the scratch folder."""
    began, strangers = time.perf_counter(), set(psutil.pids())
    reading, writing = os.pipe()
    with open(reading, "rb", buffering=0) as report:
        with open(writing), scratch.stdout.open("wb") as stdout, scratch.stderr.open("wb") as stderr:
            warden = subprocess.Popen(
                [sys.executable, "-IS", WARDEN, str(writing), str(scratch.timeout), *command],
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                cwd=scratch.work,
                env={**scratch.environment(), **environment},
                pass_fds=[writing],
                start_new_session=True,
            )
        tree, pause = Tree(warden.pid, strangers), FIRST_PAUSE
        try:
            while not select.select([report], [], [], pause)[0]:
                if tree.sample() > scratch.memory or _printed(scratch) > FILE_BYTES or is_abandoned.get()():
                    break
                pause = min(pause * 1.2, LONGEST_PAUSE)
        finally:
            warden.communicate(b"stop")
            tree.kill()
        figures = report.read().split()
    if figures:
        outcome = _outcome(figures, tree.peak, scratch)
    else:
        outcome = RunOutcome(
            "crashed", time.perf_counter() - began, cause="its supervising process was killed"
        )
    return replace(outcome, command=shlex.join(command))


class Tree:
    """The processes below the warden."""

    def __init__(self, warden: int, strangers: set[int]) -> None:
        self.warden, self.strangers = warden, strangers
        self.members: list[psutil.Process] = []
        self.peak = 0

    def sample(self) -> int:
        self.members = self._descendants() or self.members
        held = sum(map(_resident, self.members))
        if held > self.peak and len(self.members) > 1:
            # Forked processes share pages. Counting each once is slow, so it is done only at a peak.
            held = sum(map(_proportional, self.members))
            # A process that ends during the count leaves its share to others, which would count it again.
            held = min(held, sum(map(_proportional, self.members))) if held > self.peak else held
        self.peak = max(self.peak, held)
        return self.peak

    def _descendants(self) -> list[psutil.Process]:
        """Only processes younger than the run are looked at, since a sample takes time from the matcher."""
        present, children = set(psutil.pids()), defaultdict(list)
        self.strangers &= present
        for pid in present - self.strangers:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                children[process.ppid()].append(process)
        found = children.pop(self.warden, [])
        for process in found:
            found += children.pop(process.pid, [])
        return found

    def kill(self) -> None:
        """Those that the warden could not reach: it was killed, or the system lets it adopt no orphans."""
        for member in self.members:
            with suppress(psutil.Error):
                member.kill()


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def _proportional(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().pss if psutil.LINUX else _resident(process)
    except psutil.Error:
        return _resident(process)


def _printed(scratch: Scratch) -> int:
    return sum(path.stat().st_size for path in (scratch.stdout, scratch.stderr) if path.exists())


def _outcome(figures: list[bytes], sampled: int, scratch: Scratch) -> RunOutcome:
    code, timed_out, runtime, cpu_time, largest = map(float, figures)
    # The kernel knows the exact peak of the largest process; only sampling sees several at once.
    peak, log = max(sampled, int(largest)), scratch.log()
    if peak > scratch.memory:
        status, cause = "out_of_memory", f"it took more than {scratch.memory / 1e6:,.0f} MB"
    elif timed_out:
        status, cause = "timeout", scratch.lateness
    elif _printed(scratch) > FILE_BYTES:
        status, cause = "crashed", f"it printed more than {FILE_BYTES:,} bytes"
    elif code and any(sign in log for sign in EXHAUSTED):
        status, cause = "out_of_memory", "its runtime ran out of memory"
    elif code < 0:
        status, cause = "crashed", f"it was ended by a signal ({signal.strsignal(int(-code))})"
    elif code:
        status, cause = "crashed", f"it exited with code {code:.0f}{scratch.last_words()}"
    else:
        status, cause = OK, ""
    return RunOutcome(status, runtime, cpu_time, peak, cause=cause, log=log)
