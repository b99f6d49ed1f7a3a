"""Immutable generations of a database on disk.

A writer clones the current generation by hard links, changes the clone, and swaps one pointer file.
So a commit is whole or absent, and readers never share a folder with a writer, which Oxigraph forbids.
"""

import fcntl
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import pyoxigraph

from omkg.graph.database.cloning import clone
from omkg.graph.database.disk import sync
from omkg.graph.database.opening import read_only
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.errors import StoreError
from omkg.model.notices import notify

FORMAT = 2


@dataclass(frozen=True)
class State:
    """What the pointer file says."""

    generation: int
    base: Iri
    # Tells this commit from any other, also after the store was deleted and made again.
    commit: str
    # The last commit that may have taken something from the public.
    withdrawal: str = ""
    format: int = FORMAT


@dataclass(frozen=True)
class Generations:
    folder: Path

    @property
    def _pointer(self) -> Path:
        return self.folder / "store.json"

    def path(self, generation: int) -> Path:
        return self.folder / "generations" / str(generation)

    def state(self) -> State | None:
        try:
            stated = json.loads(self._pointer.read_bytes())
            if stated["format"] > FORMAT:
                raise StoreError(
                    f"{self.folder} has store format {stated['format']}, and this omkg reads format {FORMAT}. "
                    "Upgrade omkg."
                )
            return State(
                stated["generation"],
                Iri(stated["base"]),
                stated["commit"],
                stated.get("withdrawal", ""),
                stated["format"],
            )
        except (FileNotFoundError, NotADirectoryError):
            self._check_unwritten()
            return None
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise self._damaged("is damaged") from None

    def _check_unwritten(self) -> None:
        """Without a pointer, a finished generation is somebody's data, unless a first commit is about to name it."""
        finished = self._finished()
        first_commit = finished == [1] and (self.folder / "store.new").exists()
        if finished and not first_commit and not self._pointer.exists():
            raise self._damaged("is missing")

    def _finished(self) -> list[int]:
        markers = self.folder.glob("generations/*/readers")
        return sorted(int(marker.parent.name) for marker in markers if marker.parent.name.isdecimal())

    def _damaged(self, fault: str) -> StoreError:
        copy = self.path(max(self._finished(), default=0)) / "store.json"
        remedy = f"Copy {copy} in its place" if copy.is_file() else "Put it back, or restore a backup"
        return StoreError(f"{self._pointer} {fault}; the store was left as it is. {remedy}.")

    def open(self) -> tuple[State, Reader] | None:
        """The current generation, which stays on disk while the reader lives."""
        while state := self.state():
            if hold := self._hold(state.generation):
                try:
                    database = _opened(
                        self.path(state.generation).absolute() / "database", state.commit, os.getpid()
                    )
                except (OSError, RuntimeError) as error:
                    raise StoreError(f"{self.folder} cannot be opened: {error}") from None
                return state, Reader(database, state.base, hold)
            if state == self.state():
                raise StoreError(f"{self.folder} is damaged: generation {state.generation} is missing")
        return None

    def _hold(self, generation: int) -> "_Hold | None":
        marker = self.path(generation) / "readers"
        try:
            hold = _Hold(marker.open("rb"))
        except FileNotFoundError:
            return None
        fcntl.flock(hold.file, fcntl.LOCK_SH)
        return hold if marker.exists() else None

    @contextmanager
    def locked(self, *, quiet: bool = False) -> Iterator[None]:
        """One writer at a time. The lock ends with its process, however that ends."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = (self.folder / "lock").open("ab")
        except OSError as error:
            raise unwritable(self.folder, error) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if not quiet:
                    notify(f"waiting for another writer of {self.folder}")
                fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield
            finally:
                self._sweep()

    def revisions(self, state: State | None) -> dict[str, str]:
        """The commit that last wrote each named graph."""
        if state is None:
            return {}
        path = self.path(state.generation) / "revisions.json"
        with suppress(OSError, ValueError):
            if isinstance(revisions := json.loads(path.read_bytes()), dict) and revisions:
                return revisions
        raise StoreError(
            f"{path} is damaged. Save the store with `omkg export FILE.zip`, and import that into a new one."
        )

    def clone(self, current: Reader | None, without: Set[str] = frozenset()) -> pyoxigraph.Store:
        """A writable copy that nobody sees until `publish`. Call under the lock."""
        draft = self._next()
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        if current is None:
            return pyoxigraph.Store(draft / "database")
        return clone(current, self.path(int(draft.name) - 1) / "database", draft / "database", without)

    @contextmanager
    def aside(self, state: State, current: Reader, without: Set[str]) -> Iterator[Reader]:
        """A writable copy that is never published, and needs no lock. If this process dies, a writer deletes it."""
        made = Path(tempfile.mkdtemp(prefix="aside-", dir=self.folder))
        folder = self.folder / "generations" / made.name
        with (made / "readers").open("wb") as marker:
            # Held before it is where writers sweep.
            fcntl.flock(marker, fcntl.LOCK_SH)
            made.rename(folder)
            try:
                source = self.path(state.generation) / "database"
                with Reader(clone(current, source, folder / "database", without), state.base) as reader:
                    yield reader
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def publish(self, base: str, commit: str, withdrawal: str, revisions: dict[str, str]) -> None:
        """Make the clone, flushed and closed, the current generation."""
        draft = self._next()
        pointer = {
            "format": FORMAT,
            "generation": int(draft.name),
            "base": base,
            "commit": commit,
            "withdrawal": withdrawal,
        }
        _write(draft / "revisions.json", revisions)
        (draft / "store.json").write_text(json.dumps(pointer), encoding="utf-8")
        _write(self.folder / "store.new", pointer)
        (draft / "readers").touch()
        for folder in (draft / "database", draft, draft.parent):
            sync(folder)
        (self.folder / "store.new").replace(self._pointer)
        sync(self.folder)

    def clear(self) -> None:
        """Delete every generation. Call under the lock, and only on a copy that can be made again."""
        self._pointer.unlink(missing_ok=True)
        shutil.rmtree(self.folder / "generations", ignore_errors=True)

    def is_writable(self) -> bool:
        existing = next(
            folder for folder in (self.folder, *self.folder.absolute().parents) if folder.exists()
        )
        return os.access(existing, os.W_OK)

    def _next(self) -> Path:
        state = self.state()
        return self.path(state.generation + 1 if state else 1)

    def _sweep(self) -> None:
        """Delete unfinished generations, and past ones that no reader holds."""
        # An open file would keep its space on the disk.
        _opened.cache_clear()
        state = self.state()
        for path in self.folder.glob("generations/*"):
            if state and path == self.path(state.generation):
                continue
            try:
                with (path / "readers").open("rb") as marker:
                    fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    (path / "readers").unlink()
            except BlockingIOError:
                continue
            except (FileNotFoundError, NotADirectoryError):
                pass
            shutil.rmtree(path, ignore_errors=True)


@dataclass(frozen=True)
class _Hold:
    file: IO[bytes]

    def __del__(self) -> None:
        self.file.close()


@lru_cache(maxsize=2)
def _opened(database: Path, _commit: str, _process: int) -> pyoxigraph.Store:
    """Opening takes longer than most queries, and a generation never changes. The two sides stay open."""
    return read_only(database)


def _write(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")
    sync(path)


def unwritable(folder: Path, error: OSError) -> StoreError:
    return StoreError(f"nothing was stored, because {folder} cannot be written: {error}")
