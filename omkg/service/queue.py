"""The threads that have a challenge's uploads scored, in processes apart from those that serve pages."""

import logging
import threading
import time
from collections.abc import Callable

from omkg.graph.campaigns.challenges import challenges_in
from omkg.graph.database.workers import WorkerLimits, Workers
from omkg.graph.sparql.reader import Reader
from omkg.store.store import Store
from omkg.workflows.challenges.later import add_later_measures
from omkg.workflows.challenges.queue import score_waiting

_RETRY_SECONDS = 15


class _Lane:
    """Does one task whenever it is woken, and again after a failure. Its thread ends when there is nothing to do."""

    def __init__(
        self, store: Store, task: Callable[[Store], None], then: Callable[[], None] | None = None
    ) -> None:
        self._store, self._task, self._then = store, task, then
        self._worker = Workers(1, WorkerLimits(niceness=12))
        self._lock, self._wanted, self._running = threading.Lock(), False, False

    def wake(self) -> None:
        with self._lock:
            self._wanted, is_running, self._running = True, self._running, True
        if not is_running:
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while self._take():
            try:
                self._worker.call(self._store.generations.folder, _do, self._task, self._store)
            except Exception as error:
                logging.getLogger("omkg").error(
                    "submissions could not be scored, and will be tried again: %s", error
                )
                time.sleep(_RETRY_SECONDS)
                self._wanted = self._wanted or self._store.exists()
            else:
                if self._then:
                    self._then()

    def _take(self) -> bool:
        with self._lock:
            self._running, self._wanted = self._wanted, False
            return self._running


class ScoringQueue:
    """Slow measures have a lane of their own, so that they never hold up another team's first scores."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._later = _Lane(store, add_later_measures)
        self._first = _Lane(store, score_waiting, self._wake_later)

    def wake(self) -> None:
        self._first.wake()

    def resume(self) -> None:
        """Take up what an earlier server left."""
        if self._store.inbox.folder.exists() and self._store.is_writable():
            self.wake()

    def _wake_later(self) -> None:
        with self._store.read() as reader:
            if any(each.later and not each.closed for each in challenges_in(reader)):
                self._later.wake()


def _do(_: Reader, task: Callable[[Store], None], store: Store) -> None:
    task(store)
