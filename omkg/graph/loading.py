"""Named graphs into a database, in batches, with standalone ones validated on the way."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyoxigraph
from pyoxigraph import RdfFormat

from omkg.graph.terms import NamedGraph, node, term
from omkg.model.namespaces import PROLOGUE

# Characters in a batch. The first are small, so that a usual campaign keeps two cores busy. They then grow,
# since each load leaves files of its own, up to a size that bounds the memory.
_FIRST_BATCH, _LARGEST_BATCH = 1_500_000, 24_000_000
_THREADS = min(4, os.cpu_count() or 1)


def turtle_of(graph: NamedGraph) -> Iterator[str]:
    yield node(graph.iri, None, {"omkg:belongsTo": graph.belongs_to})
    yield from graph.statements


def load(database: pyoxigraph.Store, graphs: Iterable[NamedGraph], check: Callable[[str], None]) -> None:
    """Loading and checking both run outside the interpreter's lock, so they overlap."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as pool:
        running: list[Any] = []
        for trig, standalone in _batches(graphs):
            running += [pool.submit(database.bulk_load, trig, RdfFormat.TRIG), pool.submit(check, standalone)]
            while len(running) > 2 * _THREADS:
                running.pop(0).result()
        for job in running:
            job.result()


def _batches(graphs: Iterable[NamedGraph]) -> Iterator[tuple[bytes, str]]:
    """TriG to load, and the part of it that is standalone as Turtle."""
    blocks: list[str] = []
    standalone: list[str] = []
    size, limit = 0, _FIRST_BATCH
    for graph in graphs:
        name = term(graph.iri)
        for turtle in turtle_of(graph) if graph.standalone else ["".join(turtle_of(graph))]:
            blocks += (name, " {\n", turtle, "}\n")
            standalone += [turtle] if graph.standalone else []
            size += len(turtle)
            if size > limit:
                yield (PROLOGUE + "".join(blocks)).encode(errors="replace"), "".join(standalone)
                blocks, standalone, size = [], [], 0
                limit = min(_LARGEST_BATCH, limit + limit // 5)
    if blocks:
        yield (PROLOGUE + "".join(blocks)).encode(errors="replace"), "".join(standalone)
