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
from typing import IO, Any

from omkg.model.budget import Budget
from omkg.model.errors import OmkgError
from omkg.reasoning.clock import Clock, UndecidedError, out_of_time

IDLE_SECONDS = 30
START_SECONDS = 120
KEPT_ONTOLOGIES = 4
# On small ontologies, Java's optimising compiler takes a core of its own and never earns it back.
LIGHT_TUNING = ("-XX:TieredStopAtLevel=1",)


class RefusedError(UndecidedError):
    """HermiT does not take some of the axioms."""


class _Process:
    def __init__(self, megabytes: int, light: bool) -> None:
        self.megabytes, self.light = megabytes, light
        # The slot of each ontology that the process holds, the last used last.
        self.slots: dict[str, int] = {}
        self.replies: queue.Queue[tuple[str, Any]] = queue.Queue()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "omkg.reasoning.hermit.session",
                str(megabytes),
                *LIGHT_TUNING[:light],
            ],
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
        """A request starts with the text of its ontology."""
        assert self.process.stdin
        text, *question = request
        known = text in self.slots
        if known or len(self.slots) == KEPT_ONTOLOGIES:
            self.slots[text] = self.slots.pop(text if known else next(iter(self.slots)))
        else:
            self.slots[text] = len(self.slots)
        # If the process has ended, the next reply says so.
        with contextlib.suppress(OSError):
            pickle.dump((self.slots[text], "" if known else text, *question), self.process.stdin)
            self.process.stdin.flush()

    def receive(self, deadline: float) -> tuple[str, Any]:
        try:
            return self.replies.get(timeout=max(0, deadline - time.monotonic()))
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

    def ask(self, request: tuple[Any, ...], clock: Clock, light: bool) -> Any:
        """The answer to a request. `light` says that the ontologies are small."""
        with self._lock:
            self._idle.cancel()
            try:
                clock.check()
                with clock.paused():
                    process = self._start(clock.budget, light)
                return self._exchange(process, request, clock)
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

    def _exchange(self, process: _Process, request: tuple[Any, ...], clock: Clock) -> Any:
        process.send(request)
        budget, outcome, answer = clock.budget, "time", ""
        while outcome == "time" and not clock.late:
            outcome, answer = process.receive(min(clock.deadline, time.monotonic() + 1))
        if outcome == "ok":
            return answer
        if outcome == "refused":
            raise RefusedError(f"HermiT cannot reason with these axioms ({' '.join(answer.split())[:300]})")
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
