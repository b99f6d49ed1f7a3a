"""One warm HermiT process for this process, killed when a question runs past its limits."""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from typing import IO, Any

from omkg.model.budget import Budget
from omkg.model.errors import LimitError, OmkgError
from omkg.reasoning.theory import Theory

IDLE_SECONDS = 30
START_SECONDS = 120
# On small ontologies, Java's optimising compiler takes a core of its own and never earns it back.
LIGHT_TRIPLES, LIGHT_TUNING = 6000, ("-XX:TieredStopAtLevel=1",)


class UndecidedError(LimitError):
    """The reasoner gave no answer. The message says why."""


def out_of_time(budget: Budget) -> UndecidedError:
    return UndecidedError(f"the reasoner reached its limit of {budget.seconds:g} s (`reasoner_timeout=`)")


class _Process:
    def __init__(self, megabytes: int, light: bool) -> None:
        self.megabytes, self.light = megabytes, light
        self.loaded: object = None
        self.replies: queue.Queue[tuple[str, Any]] = queue.Queue()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "omkg.reasoning.hermit", str(megabytes), *LIGHT_TUNING[:light]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
        )
        threading.Thread(target=self._listen, args=(self.process.stdout,), daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.replies.put(pickle.load(stream))
        self.replies.put(("ended", None))

    def send(self, request: tuple[Any, ...]) -> None:
        assert self.process.stdin
        # If the process has ended, the next reply says so.
        with contextlib.suppress(OSError):
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()

    def receive(self, deadline: float) -> tuple[str, Any]:
        try:
            return self.replies.get(timeout=min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX))
        except queue.Empty:
            return "time", None

    def last_words(self) -> str:
        self.log.seek(0)
        return self.log.read().decode(errors="replace").strip().rpartition("\n")[2]

    def kill(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        self.log.close()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


class Worker:
    """Starts at the first question. Ends when idle, at a limit, or with this process."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """A forked child leaves its parent's process alone."""
        self._lock = threading.RLock()
        self._process: _Process | None = None
        self._idle = threading.Timer(IDLE_SECONDS, self.stop)

    def _start(self, budget: Budget, light: bool) -> _Process:
        with self._lock:
            running = self._process
            suits = running and running.megabytes == budget.megabytes and (light or not running.light)
            if running and suits and running.process.poll() is None:
                return running
            self.stop()
            self._process = started = _Process(budget.megabytes, light)
            if started.receive(time.monotonic() + START_SECONDS)[0] != "ok":
                cause = started.last_words()
                self.stop()
                raise OmkgError(f"the reasoner did not start with {budget.megabytes} MB of memory: {cause}")
            return started

    def ask(
        self,
        owner: object,
        theories: Sequence[Theory],
        request: tuple[Any, ...],
        budget: Budget,
        seconds: float,
    ) -> Any:
        """The answer to a request about the owner's ontologies. Starting Java is not on the clock."""
        with self._lock:
            self._idle.cancel()
            try:
                process = self._start(
                    budget, sum(len(each.triples.stated) for each in theories) < LIGHT_TRIPLES
                )
                deadline = time.monotonic() + seconds
                if process.loaded is not owner:
                    process.loaded = None
                    self._exchange(process, ("load", [each.text for each in theories]), budget, deadline)
                    process.loaded = owner
                return self._exchange(process, request, budget, deadline)
            except UndecidedError:
                raise
            except BaseException:
                # After an interrupt, the next reply would answer this question.
                self._kill()
                raise
            finally:
                self._idle = threading.Timer(IDLE_SECONDS, self.stop)
                self._idle.daemon = True
                self._idle.start()

    def _exchange(self, process: _Process, request: tuple[Any, ...], budget: Budget, deadline: float) -> Any:
        process.send(request)
        outcome, answer = process.receive(deadline)
        if outcome == "ok":
            return answer
        if outcome == "refused":
            raise UndecidedError(f"HermiT cannot reason with these axioms ({' '.join(answer.split())[:300]})")
        cause = process.last_words()
        self._kill()
        if outcome == "time":
            raise out_of_time(budget)
        if outcome == "memory":
            raise UndecidedError(
                f"the reasoner reached its limit of {budget.megabytes} MB (`reasoner_memory=`)"
            )
        raise UndecidedError(f"the reasoner's process ended ({cause or 'it was killed'})")

    def stop(self) -> None:
        with self._lock:
            self._idle.cancel()
            self._kill()

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()


WORKER = Worker()
# Without the lock: a daemon thread may be in the middle of a question.
atexit.register(WORKER._kill)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=WORKER.forget)
