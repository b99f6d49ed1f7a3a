"""Copying named graphs from one database into a change, perhaps under other IRIs."""

import re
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

# Properties whose values are other people's IRIs, and not ours to rename even if they start with our base.
FOREIGN = frozenset(
    NamedNode(known(name)) for name in ("align:entity1", "align:entity2", "doap:homepage", "dcterms:license")
)
# The first step of each IRI that a store mints.
_MINTED = re.compile(
    r"$|(access|campaign|harvest|import|measure|publisher|survey|system|tool|track|workflow)(/|$)"
)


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


def moved(source: Reader, old: str, new: str) -> Rename:
    """Moves what the source has minted or describes under its base. Other addresses on that server stay."""

    def rename(iri: str) -> str:
        if iri.startswith(old) and (
            _MINTED.match(iri, len(old)) or source.has(iri) or any(source.facts(iri))
        ):
            return new + iri[len(old) :]
        return iri

    return rename


def copy_graphs(change: Change, source: Reader, graphs: Iterable[str], rename: Rename | None = None) -> None:
    for graph in graphs:
        change.put(Iri(rename(graph) if rename else graph), [], _statements(source, graph, rename))


def _statements(source: Reader, graph: str, rename: Rename | None) -> Iterator[str]:
    yield as_text(triples_of(source, graph, rename))


def restate(change: Change, graph: Iri, owners: Iterable[Iri] = (), more: str = "") -> None:
    """Write a stored graph again, with further owners or statements."""
    change.put(graph, owners, [as_text(triples_of(change.reader, graph)), more])


def triples_of(source: Reader, graph: str, rename: Rename | None = None) -> Iterator[Triple]:
    def renamed(term: Any) -> Any:
        return NamedNode(rename(term.value)) if rename and isinstance(term, NamedNode) else term

    for subject, predicate, value, _ in source.quads(graph):
        yield Triple(renamed(subject), renamed(predicate), value if predicate in FOREIGN else renamed(value))


def as_text(triples: Iterable[Triple]) -> str:
    return (serialize(triples, format=RdfFormat.N_TRIPLES) or b"").decode()
