"""Copying named graphs from one database into a change, perhaps under other IRIs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Store, Triple, serialize

from omkg.formats.files import split_name
from omkg.formats.ontology.rdf import read_quads
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known
from omkg.model.errors import FormatError

Rename = Callable[[str], str]

# An ontology's entities are not ours to rename, even if they start with our base.
ENTITIES = (NamedNode(known("align:entity1")), NamedNode(known("align:entity2")))


def staged(data: bytes, name: str, base: Iri) -> Reader:
    """A file's quads in memory. Triples outside any graph get one named after the file."""
    loose = NamedNode(base / "import" / split_name(name)[0])
    database = Store()
    quads = read_quads(data, name, base)
    database.bulk_extend(
        Quad(quad.subject, quad.predicate, quad.object, loose) if quad.graph_name == DefaultGraph() else quad
        for quad in quads
    )
    if not all(isinstance(graph, NamedNode) for graph in database.named_graphs()):
        raise FormatError(name, "every graph needs an IRI, but one is named by a blank node")
    return Reader(database, base)


def moved(old: str, new: str) -> Rename:
    return lambda iri: new + iri[len(old) :] if iri.startswith(old) else iri


def copy_graphs(change: Change, source: Reader, graphs: Iterable[str], rename: Rename | None = None) -> None:
    for graph in graphs:
        change.put(Iri(rename(graph) if rename else graph), [], _statements(source, graph, rename))


def _statements(source: Reader, graph: str, rename: Rename | None) -> Iterator[str]:
    yield as_text(triples_of(source, graph, rename))


def triples_of(source: Reader, graph: str, rename: Rename | None = None) -> Iterator[Triple]:
    def renamed(term: Any) -> Any:
        return NamedNode(rename(term.value)) if rename and isinstance(term, NamedNode) else term

    for subject, predicate, value, _ in source.quads(graph):
        yield Triple(renamed(subject), renamed(predicate), value if predicate in ENTITIES else renamed(value))


def as_text(triples: Iterable[Triple]) -> str:
    return (serialize(triples, format=RdfFormat.N_TRIPLES) or b"").decode()
