"""Jobs on a Dask cluster. Their files go with them, so workers need no shared file system."""

import fcntl
import io
import os
import pickle
import tempfile
import threading
import warnings
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

import cloudpickle

from omkg.execution.jobs import Job, Result, Results, noting, retold
from omkg.formats.ontology.companions import companions
from omkg.matchers.process import is_abandoned
from omkg.model.errors import FormatError, OmkgError
from omkg.model.track import Document
from omkg.model.version import VERSION

CONNECT_SECONDS, WORKER_SECONDS, POLL_SECONDS = 10, 60, 5
# A document's name in messages, and the paths of its file and then its companions from their folder.
Label = tuple[str, list[str]]

# Scoring holds the interpreter's lock and records warnings, so a worker's threads take turns at it.
_one_thread = threading.Lock()
_documents: ContextVar[list[Document]] = ContextVar("documents")


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    try:
        from distributed import Client
    except ImportError:
        raise OmkgError("`scheduler=` needs Dask: install omkg with the extra `cluster`") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OmkgError(f"the Dask scheduler at {address} cannot be reached ({error})") from None
    with client:
        cluster = Cluster(client)
        cluster.hosts()
        # Sent as code, because a worker without omkg could not load a function of it.
        probe = "__import__('omkg.model.version').model.version.VERSION"
        for worker, version in client.run(eval, probe, on_error="return").items():
            if version != VERSION and not isinstance(version, OSError):
                raise OmkgError(f"the worker at {worker} needs omkg {VERSION}, but answered: {version}")
        yield cluster


@dataclass(frozen=True)
class Underway:
    index: int
    host: str
    documents: list[Document]
    files: list[Any]


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.companions = cache(companions)
        # A file stays on the cluster while a job that needs it is under way.
        self.sent: WeakValueDictionary[Path, Any] = WeakValueDictionary()

    @property
    def width(self) -> int:
        return self.hosts().total()

    def map(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> Results[Result]:
        return self._spread(function, jobs, None)

    def timed(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], parallel: int = 1
    ) -> Results[Result]:
        return self._spread(function, jobs, parallel)

    def hosts(self) -> Counter[str]:
        """The number of workers on each machine."""
        try:
            self.client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError:
            raise OmkgError(f"the Dask scheduler has had no worker for {WORKER_SECONDS} s") from None
        return Counter(str(urlsplit(address).hostname) for address in self.client.nthreads())

    def _spread(
        self, function: Callable[[Any], Any], jobs: Sequence[Any], parallel: int | None
    ) -> Results[Any]:
        """Jobs are handed out as machines have room. Dask starts again those of a worker that dies."""
        from distributed import CancelledError, KilledWorker

        waiting, busy, done = deque(enumerate(jobs)), dict[Any, Underway](), SimpleQueue[Any]()
        try:
            while waiting or busy:
                for host in self._room(busy.values(), parallel)[: len(waiting)]:
                    future, underway = self._submit(function, *waiting.popleft(), host, parallel)
                    busy[future] = underway
                    future.add_done_callback(done.put)
                try:
                    future = done.get(timeout=POLL_SECONDS)
                except Empty:
                    continue
                finished = busy.pop(future)
                result = _loads(future.result(), finished.documents)
                if isinstance(result, OmkgError):
                    raise result
                yield finished.index, retold(*result)
        except KilledWorker:
            raise OmkgError("a job ended one Dask worker after another, perhaps for lack of memory") from None
        except (CancelledError, ConnectionError) as error:
            raise OmkgError(f"the connection to the Dask scheduler was lost ({error})") from None
        finally:
            for future in busy:
                future.release()

    def _room(self, busy: Iterable[Underway], parallel: int | None) -> list[str]:
        """A machine's name for each further job that it can take, the machines in turn."""
        room = Counter({host: parallel or 2 * workers for host, workers in self.hosts().items()})
        room -= Counter(underway.host for underway in busy)
        return [host for turn in range(max(room.values(), default=0)) for host in room if room[host] > turn]

    def _submit(
        self, function: Any, index: int, job: Any, host: str, parallel: int | None
    ) -> tuple[Any, Underway]:
        documents: list[Document] = []
        pickled = _dumps((function, job), documents, collect=True)
        bundles = [{document.path.name: document.path, **self.companions(document)} for document in documents]
        labels = [(document.name, list(bundle)) for document, bundle in zip(documents, bundles, strict=True)]
        files = [self._send(path) for bundle in bundles for path in bundle.values()]
        placed = {"workers": [host], "allow_other_workers": True, "pure": False}
        future = self.client.submit(_work, pickled, labels, parallel, *files, **placed)
        return future, Underway(index, host, documents, files)

    def _send(self, path: Path) -> Any:
        """As a task's argument, which the scheduler keeps. Scattered data would die with its worker."""
        if (future := self.sent.get(path)) is None:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                future = self.sent[path] = self.client.submit(
                    bytes, zlib.compress(_contents(path), 1), pure=False
                )
        return future


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FormatError(str(path), error.strerror or str(error)) from None


def _work(pickled: bytes, labels: list[Label], parallel: int | None, *files: bytes) -> bytes:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    is_abandoned.set(lambda: task.state == "cancelled")
    with ExitStack() as stack:
        stack.enter_context(_cores(worker.scheduler.address, alone=parallel == 1))
        if task.state == "cancelled":
            return b""
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="omkg-job-")))
        documents = list(_unpacked(labels, iter(files), folder))
        function, job = _loads(pickled, documents)
        try:
            with nullcontext() if parallel else _one_thread:
                result = (function(job), []) if parallel else noting(function, job)
        except OmkgError as error:
            # Dask would turn it into a bare Exception if its cause cannot be pickled.
            return _dumps(type(error)(*error.args), documents)
        return _dumps(result, documents)


@contextmanager
def _cores(scheduler: str, alone: bool) -> Iterator[None]:
    """A lock among this machine's workers, whoever sent their jobs. It dies with its holder."""
    name = f"omkg-cores-{os.getuid()}-{zlib.crc32(scheduler.rpartition(':')[2].encode()):x}.lock"
    with open(os.open(Path(tempfile.gettempdir(), name), os.O_CREAT | os.O_NOFOLLOW, 0o600)) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield


def _unpacked(labels: list[Label], files: Iterator[bytes], folder: Path) -> Iterator[Document]:
    for number, (name, bundle) in enumerate(labels):
        paths = [folder / str(number) / relative for relative in bundle]
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.decompress(next(files)))
        yield Document(paths[0], name)


def _dumps(value: object, documents: list[Document], collect: bool = False) -> bytes:
    """A pickle in which a listed document is its index. With `collect`, others join the list."""

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> Any:
            if isinstance(part, Document) and collect and part not in documents:
                documents.append(part)
            if isinstance(part, Document) and part in documents:
                return _document, (documents.index(part),)
            return super().reducer_override(part)

    stream = io.BytesIO()
    Pickler(stream).dump(value)
    return stream.getvalue()


def _loads(pickled: bytes, documents: list[Document]) -> Any:
    _documents.set(documents)
    return pickle.loads(pickled)


def _document(index: int) -> Document:
    return _documents.get()[index]
