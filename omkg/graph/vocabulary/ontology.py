"""The vocabulary as a graph of the store: ontology/*.ttl, and a description of each built-in measure."""

from collections.abc import Iterator
from functools import cache

from pyoxigraph import RdfFormat, parse, serialize

from omkg.formats.files import built_in
from omkg.graph.change import Change
from omkg.graph.terms import Iri, node
from omkg.graph.vocabulary.measures import describe_measure
from omkg.measures.catalogue import MEASURES
from omkg.model.digests import text_digest
from omkg.model.namespaces import OMKG, PROLOGUE

VOCABULARY = Iri(OMKG.removesuffix("#"))


@cache
def vocabulary_turtle() -> str:
    files = (path.read_text(encoding="utf-8") for path in sorted(built_in("ontology").glob("*.ttl")))
    described = (
        describe_measure(VOCABULARY, Iri(OMKG + measure.property_name), measure)
        for measure in MEASURES.values()
    )
    return "\n".join((PROLOGUE, *files, *described))


def put_vocabulary(change: Change) -> None:
    """Each commit leaves the store with the vocabulary of the omkg that wrote it."""
    digest = text_digest(vocabulary_turtle())
    if VOCABULARY in change.written or change.reader.value(VOCABULARY, "dcterms:identifier") != digest:
        change.put(VOCABULARY, [], _statements(digest), standalone=True)


def _statements(digest: str) -> Iterator[str]:
    triples = (quad.triple for quad in parse(vocabulary_turtle(), RdfFormat.TURTLE))
    yield (serialize(triples, format=RdfFormat.N_TRIPLES) or b"").decode()
    yield node(VOCABULARY, None, {"dcterms:identifier": digest})
