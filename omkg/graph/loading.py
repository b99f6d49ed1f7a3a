"""Named graphs into a database, in batches, with standalone ones validated on the way."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyoxigraph
from pyoxigraph import RdfFormat

from omkg.graph.terms import NamedGraph, node, term
from omkg.model.namespaces import PROLOGUE

# One bulk load of many graphs is several times faster than one load each; the size bounds the memory.
_BATCH_CHARACTERS = 24_000_000


def turtle_of(graph: NamedGraph) -> Iterator[str]:
    yield node(graph.iri, None, {"omkg:belongsTo": graph.belongs_to})
    yield from graph.statements


def load(database: pyoxigraph.Store, graphs: Iterable[NamedGraph], check: Callable[[str], None]) -> None:
    """Loading and checking both run outside the interpreter's lock, so they overlap."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(2) as pool:
        running: list[Any] = []
        for trig, standalone in _batches(graphs):
            running += [pool.submit(database.bulk_load, trig, RdfFormat.TRIG), pool.submit(check, standalone)]
            while len(running) > 4:
                running.pop(0).result()
        for job in running:
            job.result()


def load_unchecked(database: pyoxigraph.Store, graphs: Iterable[NamedGraph]) -> None:
    for trig, _ in _batches(graphs):
        database.load(trig, RdfFormat.TRIG)


def _batches(graphs: Iterable[NamedGraph]) -> Iterator[tuple[bytes, str]]:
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
