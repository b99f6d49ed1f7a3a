"""A writable copy of a database, less some of its graphs."""

import shutil
from collections.abc import Iterable, Set
from itertools import chain, islice
from pathlib import Path

import pyoxigraph
from pyoxigraph import NamedNode

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri

_COUNT = (
    "SELECT (COUNT(*) AS ?quads) { SELECT * { VALUES ?g { $graphs } GRAPH ?g { ?s ?p ?o } } LIMIT $most }"
)


def clone(source: Reader, folder: Path, destination: Path, without: Set[str]) -> pyoxigraph.Store:
    """Of the source, which lies in `folder`.

    Removing a quad costs about as much as copying one, and frees no disk. So if most go, the rest are copied.
    """
    if without and _most_goes(source, without):
        database = pyoxigraph.Store(destination)
        copy_quads(source, database, _staying(source, without))
        return database
    _link(source, folder, destination)
    database = pyoxigraph.Store(destination)
    for graph in without:
        database.remove_graph(NamedNode(graph))
    return database


def copy_quads(source: Reader, database: pyoxigraph.Store, graphs: Iterable[str]) -> None:
    database.bulk_extend(chain.from_iterable(map(source.quads, graphs)))


def _link(source: Reader, folder: Path, destination: Path) -> None:
    try:
        source.database.backup(destination)
    except OSError:
        # The backup is made of hard links, which not every file system has.
        shutil.rmtree(destination, ignore_errors=True)
        shutil.copytree(folder, destination)
    for log in destination.glob("LOG*"):
        log.unlink()


def _staying(source: Reader, going: Set[str]) -> Iterable[str]:
    return (graph.value for graph in source.database.named_graphs() if graph.value not in going)


def _most_goes(source: Reader, going: Set[str], most: int = 200) -> bool:
    """Counts only until one side ends, so the cost is in step with the smaller side."""
    gone, kept = (_count(source, graphs, most) for graphs in (going, _staying(source, going)))
    return _most_goes(source, going, 8 * most) if gone == kept == most else gone >= kept


def _count(source: Reader, graphs: Iterable[str], most: int) -> int:
    rows = source.select(_COUNT, graphs=list(map(Iri, islice(graphs, most))), most=most)
    # Oxigraph gives no row where it can tell that there is nothing to count.
    return sum(rows["quads"])
