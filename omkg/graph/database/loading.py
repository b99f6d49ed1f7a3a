"""Named graphs into a database, in batches, with standalone ones validated on the way."""

import io
import threading
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, cast

import pyoxigraph
from pyoxigraph import RdfFormat

from omkg.graph.terms import NamedGraph, node, term
from omkg.model.namespaces import PROLOGUE

_BATCH_CHARACTERS = 1_000_000
# A load uses a second core only once it has a million quads. So a second load takes some of the first batches,
# and then leaves the rest to the first: two large ones would need twice the memory. Many small ones would set off
# a compaction, which takes more disk.
_SHARED_BATCHES = 12


@dataclass(frozen=True)
class Texts:
    """The Turtle of the graphs that can be validated only once all are loaded. It is packed, since it may be much."""

    _packed: dict[str, bytes] = field(default_factory=dict)

    def keep(self, graph: str, turtle: str) -> str:
        self._packed[graph] = zlib.compress(turtle.encode(errors="replace"), 1)
        return turtle

    def get(self, graph: str) -> str:
        return zlib.decompress(self._packed[graph]).decode()

    def graphs(self) -> list[str]:
        """Sorted, which brings together those that speak of the same things."""
        return sorted(self._packed)


def turtle_of(graph: NamedGraph) -> Iterator[str]:
    yield node(graph.iri, None, {"omkg:belongsTo": graph.belongs_to})
    yield from graph.statements


def load(database: pyoxigraph.Store, graphs: Iterable[NamedGraph], check: Callable[[str], None]) -> Texts:
    """Loading and checking both run outside the interpreter's lock, so the loads overlap."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    texts, turn = Texts(), threading.Lock()
    batches = _batches(graphs, texts)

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
            # A failed load's traceback and this frame form a cycle, which would keep the database open and locked.
            del database
    return texts


class _Stream(io.RawIOBase):
    """The batches as one file, which ends at an empty one."""

    def __init__(self, batches: Iterator[bytes]) -> None:
        self._batches, self._batch = batches, io.BytesIO()

    def read(self, size: int = -1, /) -> bytes:
        data = self._batch.read(size)
        if not data:
            self._batch = io.BytesIO(next(self._batches, b""))
        return data or self._batch.read(size)


def _batches(graphs: Iterable[NamedGraph], texts: Texts) -> Generator[tuple[bytes, str], None, None]:
    """TriG to load, and the part of it that is standalone as Turtle."""
    blocks: list[str] = []
    standalone: list[str] = []
    size = 0
    for graph in graphs:
        name = term(graph.iri)
        pieces = turtle_of(graph)
        for turtle in pieces if graph.standalone else [texts.keep(graph.iri, "".join(pieces))]:
            blocks += (name, " {\n", turtle, "}\n")
            standalone += [turtle] if graph.standalone else []
            size += len(turtle)
            if size > _BATCH_CHARACTERS:
                yield (PROLOGUE + "".join(blocks)).encode(errors="replace"), "".join(standalone)
                blocks, standalone, size = [], [], 0
    if blocks:
        yield (PROLOGUE + "".join(blocks)).encode(errors="replace"), "".join(standalone)
