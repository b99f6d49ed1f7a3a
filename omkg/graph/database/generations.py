"""Immutable generations of a database on disk.

A writer clones the current generation by hard links, changes the clone, and swaps one pointer file.
So a commit is whole or absent, and readers never share a folder with a writer, which Oxigraph forbids.
"""

import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyoxigraph

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.errors import StoreError
from omkg.model.notices import notify

FORMAT = 1


@dataclass(frozen=True)
class State:
    """What the pointer file says."""

    generation: int
    base: Iri
    # Tells this commit from any other, also after the store was deleted and made again.
    commit: str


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
            return State(stated["generation"], Iri(stated["base"]), stated["commit"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise StoreError(f"{self._pointer} is damaged") from None

    def open(self) -> tuple[State, Reader] | None:
        """The current generation, which stays on disk while the reader lives."""
        while state := self.state():
            if hold := self._hold(state.generation):
                try:
                    database = pyoxigraph.Store.read_only(str(self.path(state.generation) / "database"))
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
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("ab") as lock:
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
        return json.loads((self.path(state.generation) / "revisions.json").read_bytes()) if state else {}

    def clone(self, current: Reader | None) -> pyoxigraph.Store:
        """A writable copy that nobody sees until `publish`. Call under the lock."""
        draft = self._next()
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        if current:
            current.database.backup(draft / "database")
            for log in (draft / "database").glob("LOG*"):
                log.unlink()
        return pyoxigraph.Store(draft / "database")

    def publish(self, base: str, commit: str, revisions: dict[str, str]) -> None:
        """Make the clone, flushed and closed, the current generation."""
        draft = self._next()
        _write(draft / "revisions.json", revisions)
        (draft / "readers").touch()
        for folder in (draft / "database", draft, draft.parent):
            sync(folder)
        pointer = {"format": FORMAT, "generation": int(draft.name), "base": base, "commit": commit}
        _write(self.folder / "store.new", pointer)
        (self.folder / "store.new").replace(self._pointer)
        sync(self.folder)

    def _next(self) -> Path:
        state = self.state()
        return self.path(state.generation + 1 if state else 1)

    def _sweep(self) -> None:
        """Delete unfinished generations, and past ones that no reader holds."""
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


def _write(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")
    sync(path)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
