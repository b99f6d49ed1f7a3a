"""The store: a folder that holds the graph and the files that it was computed from."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyoxigraph

from omkg.graph.access import extend_blindness, may_withdraw
from omkg.graph.change import DEFAULT_BASE, Change
from omkg.graph.database.disk import stand_in
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.database.generations import FORMAT, Generations, State, unwritable
from omkg.graph.files import FileStore
from omkg.graph.repository import Repository, put_repository
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.vocabulary.ontology import put_vocabulary
from omkg.model.errors import StoreError
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.store import public
from omkg.store.inbox import Inbox
from omkg.store.ledgers import Ledgers

if TYPE_CHECKING:
    import rdflib

_OWN_ENTRIES = frozenset(
    ("lock", "generations", "files", "published", "store.new", "lost+found", ".DS_Store")
)


@dataclass(frozen=True)
class Store:
    """A graph of results on disk, with its source files."""

    folder: Path

    @classmethod
    def at(cls, where: StoreLike = None) -> "Store":
        """The given store, or else the one that OMKG_STORE names, or else ./omkg-store."""
        return cls(Path(where or os.environ.get("OMKG_STORE") or "omkg-store"))

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def generations(self) -> Generations:
        """The whole graph on disk, brought to the present format. A read-only store is upgraded in a copy."""
        own = Generations(Path(self.folder))
        state = own.state()
        if state is None or state.format == FORMAT:
            return own
        upgraded = own if own.is_writable() else Generations(stand_in(own.folder.absolute(), state.commit))
        from omkg.store.migration import migrate

        migrate(own, upgraded, self.file_store)
        return upgraded

    @property
    def public_side(self) -> Generations:
        """Where the public graphs are copied: inside the store, unless that is read-only and behind."""
        inside = Generations(Path(self.folder) / "public")
        if inside.is_writable() or public.is_current(self.generations, inside):
            return inside
        return Generations(stand_in(inside.folder.absolute(), "public"))

    @property
    def file_store(self) -> FileStore:
        return FileStore(Path(self.folder) / "files")

    @property
    def ledgers(self) -> Ledgers:
        return Ledgers(Path(self.folder) / "published")

    @property
    def inbox(self) -> Inbox:
        return Inbox(Path(self.folder) / "inbox")

    def exists(self) -> bool:
        return Generations(Path(self.folder)).state() is not None

    def is_writable(self) -> bool:
        return Generations(Path(self.folder)).is_writable()

    def can_keep(self, what: str) -> bool:
        """Whether a result that is kept by default can be. If not, a notice says so."""
        if not self.is_writable():
            notify(f"{self.folder} is read-only, so {what} is not stored")
        return self.is_writable()

    def read(self, *, or_empty: bool = False) -> Reader:
        """The graph as it is now. Later commits do not change what this reader sees."""
        return Change().reader if or_empty and not self.exists() else self._open(self.generations)[1]

    def read_public(self) -> Reader:
        """The graph as the public sees it now."""
        return self.open_public()[0]

    def open_public(self) -> tuple[Reader, dict[str, str]]:
        """The public graphs as they are now, and the commit that last wrote each."""
        self.refresh_public()
        side = self.public_side
        state, reader = self._open(side)
        return reader, side.revisions(state)

    def read_public_once(self) -> AbstractContextManager[Reader]:
        """As `read_public`, but a store that has no public side is not given one."""
        if self.exists() and self.is_writable() and not self._has_public_side():
            return public.passing(self.generations, self.file_store)
        return self.read_public()

    def _has_public_side(self) -> bool:
        return (Path(self.folder) / "public" / "store.json").exists()

    def refresh_public(self) -> None:
        whole, side = self.generations, self.public_side
        if whole.state() and not public.is_current(whole, side):
            public.refresh(whole, side, self.file_store)

    def dataset(self) -> "rdflib.Dataset":
        """The graph as it is now, read-only, for rdflib."""
        import rdflib
        from oxrdflib import OxigraphStore

        from omkg.model.namespaces import PREFIXES

        reader = self.read()
        backend: Any = OxigraphStore(store=reader.database)
        # Its generation must stay on disk while the dataset lives.
        backend.reader = reader
        dataset = rdflib.Dataset(backend, default_union=True)
        for prefix, iri in PREFIXES.items():
            dataset.bind(prefix, iri)
        return dataset

    @contextmanager
    def write(self, *, rebuild_at: str | None = None) -> Iterator[Change]:
        """Collect a change. When the block ends it is validated and committed whole, or not at all.

        The same commit works out again every result that rests on what changed.
        With `rebuild_at`, the change becomes the store's whole content, under that base IRI.
        """
        self._claim_folder()
        generations = self.generations if self.is_writable() else Generations(Path(self.folder))
        with generations.locked():
            opened = None if rebuild_at else generations.open()
            state, reader = opened or (None, Reader(pyoxigraph.Store(), Iri(rebuild_at or DEFAULT_BASE)))
            with reader:
                change = Change(reader)
                yield change
                if change.written or change.removed or state is None:
                    self._commit(generations, change, state)
        if self._has_public_side():
            try:
                self.refresh_public()
            except StoreError as error:
                raise StoreError(f"the change is stored, but {error}") from None

    def _is_public(self) -> Callable[[str], bool]:
        """Whether a graph may be on the public side. Unless that is up to date, any may."""
        side = Generations(Path(self.folder) / "public")
        graphs = cache(
            lambda: side.revisions(side.state()) if public.is_current(self.generations, side) else None
        )
        return lambda graph: (listed := graphs()) is None or graph in listed

    def _open(self, generations: Generations) -> tuple[State, Reader]:
        if opened := generations.open():
            return opened
        raise StoreError(f"there is no store at {self.folder}. `omkg demo` or `omkg evaluate` makes one.")

    def _claim_folder(self) -> None:
        folder = Path(self.folder)
        usable = (
            self.exists()
            or not folder.exists()
            or (folder.is_dir() and _OWN_ENTRIES.issuperset(os.listdir(folder)))
        )
        if not usable:
            raise StoreError(f"{folder} is not an omkg store, and not an empty folder")

    def _commit(self, generations: Generations, change: Change, state: State | None) -> None:
        from omkg.store.derived import follow

        put_vocabulary(change)
        if not change.has(change.base):
            put_repository(change, Repository(change.base))
        commit, revisions = os.urandom(8).hex(), generations.revisions(state)
        try:
            going = revisions.keys() & {*change.removed, *change.written}
            draft = DraftGeneration(
                generations.clone(change.reader if state else None, going), change.base, revisions, commit
            )
            with draft.reader:
                draft.apply(change)
                draft.apply(extend_blindness(draft.change(), change.written.keys() - revisions.keys()))
                follow(draft, self.file_store)
                draft.flush()
            withdrawal = (
                commit
                if state is None or may_withdraw(draft.base, revisions, draft.revisions, self._is_public())
                else state.withdrawal
            )
            generations.publish(draft.base, commit, withdrawal, draft.revisions)
        except OSError as error:
            raise unwritable(self.folder, error) from None
