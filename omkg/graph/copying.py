"""Copying named graphs from one database into a change, perhaps under other IRIs."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from pyoxigraph import NamedNode, RdfFormat, Store, Triple, serialize

from omkg.formats.files import split_name
from omkg.formats.ontology.rdf import load_quads
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, term
from omkg.model.errors import FormatError

Rename = Callable[[str], str]
# A triple's terms as N-Triples writes them. Copying millions as text is several times faster than as objects.
TripleText = tuple[str, str, str]

# Properties whose values are other people's IRIs, and not ours to rename even if they start with our base.
FOREIGN = frozenset(
    term(known(name)) for name in ("align:entity1", "align:entity2", "doap:homepage", "dcterms:license")
)
# The first step of each IRI that a store mints.
_MINTED = re.compile(
    r"$|(access|campaign|harvest|import|measure|publisher|survey|system|tool|track|workflow)(/|$)"
)


def staged(data: bytes, name: str, base: Iri) -> Reader:
    """A file's quads in memory. Triples outside any graph get one named after the file."""
    database = Store()
    load_quads(database, data, name, base, base / "import" / split_name(name)[0])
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
        change.put(Iri(rename(graph) if rename else graph), [], _when_read(source, graph, rename))


def _when_read(source: Reader, graph: str, rename: Rename | None) -> Iterator[str]:
    yield text_of(source, graph, rename)


def restate(change: Change, graph: Iri, owners: Iterable[Iri] = (), more: str = "") -> None:
    """Write a stored graph again, with further owners or statements."""
    change.put(graph, owners, [change.reader.text(graph), more])


def text_of(source: Reader, graph: str, rename: Rename | None) -> str:
    return joined(statements_of(source, graph, rename)) if rename else source.text(graph)


def statements_of(source: Reader, graph: str, rename: Rename) -> Iterator[TripleText]:
    @cache
    def renamed(text: str) -> str:
        iri = iri_in(text)
        return text if iri is None or (new := rename(iri)) == iri else term(Iri(new))

    # A line break in a literal is escaped, and no subject or predicate has a space.
    for line in source.text(graph).split(" .\n")[:-1]:
        subject, predicate, value = line.split(" ", 2)
        yield renamed(subject), renamed(predicate), value if predicate in FOREIGN else renamed(value)


def iri_in(text: str) -> str | None:
    """The IRI that a statement's term is, if it is one."""
    return text[1:-1] if text[0] == "<" != text[1] else None


def joined(statements: Iterable[TripleText]) -> str:
    return "".join([f"{subject} {predicate} {value} .\n" for subject, predicate, value in statements])


def triples_of(source: Reader, graph: str) -> Iterator[Triple]:
    return (quad.triple for quad in source.quads(graph))


def as_text(triples: Iterable[Triple]) -> str:
    return (serialize(triples, format=RdfFormat.N_TRIPLES) or b"").decode()
