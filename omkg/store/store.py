"""The store: a folder that holds the graph and the files that it was computed from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyoxigraph
from pyoxigraph import NamedNode

from omkg.graph.change import DEFAULT_BASE, Change
from omkg.graph.database.generations import Generations, State
from omkg.graph.database.loading import load
from omkg.graph.database.public import refresh_if_served
from omkg.graph.files import FileStore
from omkg.graph.repository import Repository, put_repository
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.shapes import core_violations, refuse, stored_violations
from omkg.graph.vocabulary.ontology import put_vocabulary
from omkg.model.errors import StoreError
from omkg.model.location import StoreLike
from omkg.model.notices import progress

if TYPE_CHECKING:
    import rdflib

_OWN_ENTRIES = frozenset(("lock", "generations", "files", "store.new", "lost+found", ".DS_Store"))


@dataclass(frozen=True)
class Store:
    folder: Path

    @classmethod
    def at(cls, where: StoreLike = None) -> "Store":
        """The given store, or else the one that OMKG_STORE names, or else ./omkg-store."""
        if isinstance(where, Store):
            return where
        return cls(Path(where or os.environ.get("OMKG_STORE") or "omkg-store"))

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def generations(self) -> Generations:
        return Generations(Path(self.folder))

    @property
    def file_store(self) -> FileStore:
        return FileStore(Path(self.folder) / "files")

    def exists(self) -> bool:
        return self.generations.state() is not None

    def read(self, *, or_empty: bool = False) -> Reader:
        """The graph as it is now. Later commits do not change what this reader sees."""
        if opened := self.generations.open():
            return opened[1]
        if or_empty:
            return Change().reader
        raise StoreError(f"there is no store at {self.folder}. `omkg demo` or `omkg evaluate` makes one.")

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
        """Collect a change; when the block ends it is validated and committed whole, or not at all.

        With `rebuild_at`, the change becomes the store's whole content, under that base IRI.
        """
        self._claim_folder()
        with self.generations.locked():
            state, reader = self.generations.open() or (None, Reader(pyoxigraph.Store(), DEFAULT_BASE))
            if rebuild_at:
                state, reader = None, Reader(pyoxigraph.Store(), Iri(rebuild_at))
            change = Change(reader)
            yield change
            if change.written or change.removed or state is None:
                put_vocabulary(change)
                if not change.has(change.base):
                    put_repository(change, Repository(change.base))
                self._commit(change, state)
            # Let go of the old generation, so that it can be swept.
            change.reader = reader = Change().reader
        refresh_if_served(self.generations)

    def _claim_folder(self) -> None:
        folder = Path(self.folder)
        usable = (
            self.exists()
            or not folder.exists()
            or (folder.is_dir() and _OWN_ENTRIES.issuperset(os.listdir(folder)))
        )
        if not usable:
            raise StoreError(f"{folder} is not an omkg store, and not an empty folder")

    def _commit(self, change: Change, state: State | None) -> None:
        commit = os.urandom(8).hex()
        revisions = self.generations.revisions(state)
        outdated = revisions.keys() & (change.removed | change.written.keys())
        try:
            _apply(change, outdated, self.generations.clone(change.reader if state else None))
            kept = {graph: revision for graph, revision in revisions.items() if graph not in outdated}
            self.generations.publish(change.base, commit, kept | dict.fromkeys(change.written, commit))
        except OSError as error:
            raise StoreError(
                f"nothing was stored, because {self.folder} cannot be written: {error}"
            ) from None


def _apply(change: Change, outdated: set[str], draft: pyoxigraph.Store) -> None:
    for graph in outdated:
        draft.remove_graph(NamedNode(graph))
    load(
        draft,
        progress(change.written.values(), "Storing", len(change.written)),
        lambda turtle: refuse(core_violations(turtle)),
    )
    interlinked = [graph.iri for graph in change.written.values() if not graph.standalone]
    refuse(
        stored_violations(Reader(draft, change.base), progress(interlinked, "Validating", len(interlinked)))
    )
    draft.flush()
