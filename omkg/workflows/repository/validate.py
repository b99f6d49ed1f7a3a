"""Validating a store or a file with pyshacl."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import pyoxigraph
from pyoxigraph import Quad, RdfFormat

from omkg.formats.files import read_bytes
from omkg.formats.ontology.rdf import read_triples
from omkg.graph.change import Change
from omkg.graph.copying import as_text, staged
from omkg.graph.vocabulary.ontology import VOCABULARY, vocabulary_turtle
from omkg.model.location import StoreLike
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.store.store import Store


def validate(
    file: str | Path | None = None, *, shapes: str | Path | None = None, store: StoreLike = None
) -> Table:
    """One row for each violation that pyshacl finds in the store or a file, of omkg's shapes or of others.

    >>> _ = Path("tool.ttl").write_text("<urn:example:t> a <https://w3id.org/omkg/ns#Tool> .")
    >>> omkg.validate("tool.ttl")["rule"]
    ['omkg:ToolShape']
    """
    from omkg.graph.validation.conformance import violations

    if file is None:
        quads = iter(Store.at(store).read().database)
    else:
        given = staged(read_bytes(Document.at(file)), str(file), Change().base)
        vocabulary: Iterable[Quad] = (
            [] if given.has(VOCABULARY) else pyoxigraph.parse(vocabulary_turtle(), RdfFormat.TURTLE)
        )
        quads = chain(given.database, vocabulary)
    own = shapes and as_text(
        quad.triple for quad in read_triples(read_bytes(Document.at(shapes)), str(shapes))
    )
    return Table.of(map(vars, violations(quads, own or None)), ("node", "rule", "message"))
