"""Validating a store or a file."""

from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat

from omkg.formats.files import read_bytes
from omkg.formats.ontology.rdf import read_triples
from omkg.graph.change import DEFAULT_BASE
from omkg.graph.copying import as_text, staged
from omkg.graph.sparql.reader import Reader
from omkg.graph.validation.conformance import violations
from omkg.graph.validation.shapes import stored_violations
from omkg.graph.vocabulary.ontology import VOCABULARY, vocabulary_turtle
from omkg.model.location import StoreLike
from omkg.model.notices import progress
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.store.store import Store


def validate(
    file: str | Path | None = None,
    *,
    shapes: str | Path | None = None,
    audit: bool = False,
    store: StoreLike = None,
) -> Table:
    """One row for each violation in the store or a file, as the check on every write finds them.

    `audit` asks pyshacl instead, which is slower and independent. So does `shapes`, with other shapes than omkg's.

    >>> _ = Path("tool.ttl").write_text("<urn:example:t> a <https://w3id.org/omkg/ns#Tool> .")
    >>> omkg.validate("tool.ttl")["rule"]
    ['omkg:ToolShape']
    """
    with Store.at(store).read() if file is None else _with_vocabulary(file) as reader:
        if audit or shapes:
            found = violations(reader.database, _turtle(shapes) if shapes else None)
        else:
            graphs = sorted(reader.graphs())
            # A subject of several graphs may be checked with each.
            found = sorted(
                set(stored_violations(reader, progress(graphs, "Validating", len(graphs)))), key=str
            )
    return Table.of(map(vars, found), ("node", "rule", "message"))


def _with_vocabulary(file: str | Path) -> Reader:
    given = staged(read_bytes(Document.at(file)), str(file), DEFAULT_BASE)
    if not given.has(VOCABULARY):
        given.database.load(vocabulary_turtle(), RdfFormat.TURTLE, to_graph=NamedNode(VOCABULARY))
    return given


def _turtle(file: str | Path) -> str:
    return as_text(quad.triple for quad in read_triples(read_bytes(Document.at(file)), str(file)))
