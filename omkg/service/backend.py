"""What the application keeps between requests: its workers, its cache, and a public side that is up to date."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from importlib import import_module

from omkg.graph.database.generations import Generations
from omkg.graph.database.workers import WorkerLimits, Workers
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import BusyError, OmkgError
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.settings import Settings
from omkg.store.public import is_current, is_safe
from omkg.store.store import Store

Handler = Callable[[Reader, HttpRequest], HttpReply]

# Beside those that queries may take.
_PAGE_WORKERS = 2
_CACHE_ENTRIES = 200
_CACHED_BYTES = 2**20
_HEAVY_MODULES = ("omkg.service.app", "omkg.views.ranking.systems", "omkg.views.plots.canvas", "scipy.stats")


class Backend:
    def __init__(self, store: Store, settings: Settings) -> None:
        store.read_public().close()
        self.store, self.settings = Store(store.folder.absolute()), settings
        limits = WorkerLimits(settings.query_timeout, settings.worker_memory)
        self._workers = Workers(settings.workers + _PAGE_WORKERS, limits, settings.patience)
        self._query_places = threading.BoundedSemaphore(settings.workers)
        self._cache: OrderedDict[str, HttpReply] = OrderedDict()
        self._cache_lock, self._catching_up = threading.Lock(), threading.Lock()

    @property
    def public(self) -> Generations:
        return self.store.public_side

    def commit(self) -> str:
        """Names the state that is being served. One that holds something since withdrawn is not."""
        whole, public = self.store.generations, self.public
        if not is_current(whole, public):
            self._catch_up()
        if not is_safe(whole, public) or (state := public.state()) is None:
            raise BusyError("the public data is being brought up to date; try again shortly")
        return state.commit

    def _catch_up(self) -> None:
        """A writer updates the public side itself. This is for one that died before it could."""

        def work() -> None:
            try:
                self.store.refresh_public()
            except (OmkgError, OSError) as error:
                logging.getLogger("omkg").error("the public side is out of date: %s", error)
            finally:
                self._catching_up.release()

        if self._catching_up.acquire(blocking=False):
            threading.Thread(target=work, daemon=True).start()

    def answer(
        self, handler: Handler, request: HttpRequest, key: str | None, abandoned: Callable[[], bool]
    ) -> HttpReply:
        """Workers are given the public side's folder, and no other. A reply with a key is remembered."""
        with self._cache_lock:
            if key and key in self._cache:
                self._cache.move_to_end(key)
                return self._cache[key]
        with self._query_place() if request.is_query else nullcontext():
            reply = self._workers.call(self.public.folder, handler, request, abandoned=abandoned)
        if key and len(reply.body) <= _CACHED_BYTES:
            with self._cache_lock:
                self._cache[key] = reply
                if len(self._cache) > _CACHE_ENTRIES:
                    self._cache.popitem(last=False)
        return reply

    @contextmanager
    def _query_place(self) -> Iterator[None]:
        if not self._query_places.acquire(timeout=self.settings.patience):
            raise BusyError("too many queries are running; try again shortly")
        try:
            yield
        finally:
            self._query_places.release()

    def warm(self) -> None:
        """Start the usual number of workers and load their libraries, so that no first visitor waits for that."""
        with ThreadPoolExecutor(self.settings.workers) as pool:
            for _ in range(self.settings.workers):
                pool.submit(self._workers.call, self.public.folder, _load_libraries)


def _load_libraries(_: Reader) -> None:
    for name in _HEAVY_MODULES:
        import_module(name)
