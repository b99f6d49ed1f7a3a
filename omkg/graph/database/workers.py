"""Reading the graph in other processes, which can be killed: Oxigraph has no time-out, and can crash."""

import math
import os
import queue
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, TypeVar

from omkg.model.errors import BusyError, LimitError, OmkgError

T = TypeVar("T")
# How often, in seconds, a call asks whether it is still wanted. A short one ends first, and keeps its warm worker.
_GLANCE = 0.5


class AbandonedError(OmkgError):
    """Work that was stopped because nobody waits for it any more."""


@dataclass(frozen=True)
class WorkerLimits:
    seconds: float | None = None
    memory: int | None = None
    # Above 0, it gives way to other processes.
    niceness: int = 0


class _Worker:
    def __init__(self, limits: WorkerLimits) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "omkg.graph.database.worker",
                    str(theirs.fileno()),
                    str(limits.memory or 0),
                    str(limits.niceness),
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={
                    **os.environ,
                    "OPENBLAS_NUM_THREADS": "1",
                    "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                },
                start_new_session=True,
            )
        self.stop = weakref.finalize(self, _stop, self.process, self.connection)


def _stop(process: "subprocess.Popen[bytes]", connection: Connection) -> None:
    process.kill()
    process.wait()
    connection.close()


class Workers:
    """Each call gets a worker to itself. One that overruns or dies is replaced, and fails only that call."""

    def __init__(self, count: int, limits: WorkerLimits, patience: float | None = None) -> None:
        self.limits, self.patience = limits, patience
        # Last in, first out, so that a light load stays on warm workers. None stands for one not yet started.
        self._idle: queue.LifoQueue[_Worker | None] = queue.LifoQueue()
        for _ in range(count):
            self._idle.put(None)

    def call(
        self, folder: Path, function: Callable[..., T], *arguments: Any, abandoned: Callable[[], bool] = bool
    ) -> T:
        """`function(reader, *arguments)` on the current generation in the folder, until `abandoned` says yes."""
        try:
            worker = self._idle.get(timeout=self.patience)
        except queue.Empty:
            raise BusyError("every worker is busy; try again shortly") from None
        try:
            if worker is None or worker.process.poll() is not None:
                worker = _Worker(self.limits)
            failed, outcome = self._exchange(
                worker, (folder.absolute(), function, arguments, self.limits.seconds), abandoned
            )
        except BaseException:
            if worker:
                worker.stop()
            worker = None
            raise
        finally:
            self._idle.put(worker)
        if failed:
            raise outcome
        return outcome

    def _exchange(self, worker: _Worker, job: object, abandoned: Callable[[], bool]) -> tuple[bool, Any]:
        try:
            worker.connection.send(job)
            # The clock starts once the worker has taken the job, so its own start does not count.
            worker.connection.recv_bytes()
            self._wait(worker, abandoned)
            return worker.connection.recv()
        except (EOFError, ConnectionError):
            raise LimitError("stopped: the input is nested too deeply, or needs too much memory") from None

    def _wait(self, worker: _Worker, abandoned: Callable[[], bool]) -> None:
        deadline = time.monotonic() + (self.limits.seconds or math.inf)
        while not worker.connection.poll(max(0, min(_GLANCE, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise LimitError(f"stopped at the time limit of {self.limits.seconds:g} seconds")
            if abandoned():
                raise AbandonedError("stopped: the client has hung up")
