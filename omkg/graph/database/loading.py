"""Named graphs into a database, in batches, with standalone ones validated on the way."""

import io
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import IO, cast

import pyoxigraph
from pyoxigraph import RdfFormat

from omkg.graph.terms import NamedGraph, node, term
from omkg.model.namespaces import PROLOGUE

_BATCH_CHARACTERS = 1_000_000
# A load uses a second core only once it has a million quads. So a second load takes some of the first batches,
# and then leaves the rest to the first: two large ones would need twice the memory.
_SHARED_BATCHES = 12


def turtle_of(graph: NamedGraph) -> Iterator[str]:
    yield node(graph.iri, None, {"omkg:belongsTo": graph.belongs_to})
    yield from graph.statements


def load(database: pyoxigraph.Store, graphs: Iterable[NamedGraph], check: Callable[[str], None]) -> None:
    """Loading and checking both run outside the interpreter's lock, so the loads overlap."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    batches, turn = _batches(graphs), threading.Lock()

    def checked() -> Iterator[bytes]:
        while True:
            with turn:
                trig, standalone = next(batches, (b"", ""))
            if standalone:
                check(standalone)
            yield trig

    streams = cast(list[IO[bytes]], [_Stream(checked()), _Stream(islice(checked(), _SHARED_BATCHES))])
    with ThreadPoolExecutor(len(streams)) as pool:
        try:
            # Each IRI was checked when it became a term, so the parser need not check it again.
            loads = [pool.submit(database.bulk_load, each, RdfFormat.TRIG, lenient=True) for each in streams]
            for finished in as_completed(loads):
                finished.result()
        finally:
            # After a fault or Ctrl-C, the other load finds nothing more to do.
            with turn:
                batches.close()


class _Stream(io.RawIOBase):
    """The batches as one file, which ends at an empty one."""

    def __init__(self, batches: Iterator[bytes]) -> None:
        self._batches, self._batch = batches, io.BytesIO()

    def read(self, size: int = -1, /) -> bytes:
        data = self._batch.read(size)
        if not data:
            self._batch = io.BytesIO(next(self._batches, b""))
        return data or self._batch.read(size)


def _batches(graphs: Iterable[NamedGraph]) -> Generator[tuple[bytes, str], None, None]:
    """TriG to load, and the part of it that is standalone as Turtle."""
    blocks: list[str] = []
    standalone: list[str] = []
    size = 0
    for graph in graphs:
        name = term(graph.iri)
        for turtle in turtle_of(graph) if graph.standalone else ["".join(turtle_of(graph))]:
            blocks += (name, " {\n", turtle, "}\n")
            standalone += [turtle] if graph.standalone else []
            size += len(turtle)
            if size > _BATCH_CHARACTERS:
                yield (PROLOGUE + "".join(blocks)).encode(errors="replace"), "".join(standalone)
                blocks, standalone, size = [], [], 0
    if blocks:
        yield (PROLOGUE + "".join(blocks)).encode(errors="replace"), "".join(standalone)
