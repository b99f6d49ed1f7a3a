"""Access rights: what is marked private, and which graphs that hides."""

import hashlib

from omkg.graph.cells import reference_iri
from omkg.graph.change import Change
from omkg.graph.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, known, node


def content(sha256: str) -> Iri:
    """A file by its content. Marking a reference private in this way covers every copy of it."""
    return Iri(f"urn:sha256:{sha256}")


def set_private(change: Change, resource: Iri, private: bool = True) -> None:
    """The mark outlives the resource, so that removing and evaluating again cannot publish by accident."""
    marks = change.reader.select(
        "SELECT ?mark { GRAPH ?mark { $resource dcterms:accessRights omkg:Private } ?mark a omkg:Restriction }",
        resource=resource,
    ).column("mark")
    if private and not marks:
        mark = change.base / "access" / hashlib.sha256(resource.encode()).hexdigest()[:16]
        said = node(mark, "omkg:Restriction") + node(
            resource, None, {"dcterms:accessRights": known("omkg:Private")}
        )
        change.put(mark, [OPERATOR], said)
    for mark in marks if not private else ():
        change.remove(mark)


def set_blind(change: Change, test: Iri, reference_sha256: str | None, blind: bool = True) -> None:
    """Hide or release a case's reference and every run's cells on it."""
    set_private(change, content(reference_sha256) if reference_sha256 else reference_iri(test), blind)


def private_graphs(reader: Reader) -> set[Iri]:
    marked = reader.select("SELECT ?resource { ?resource dcterms:accessRights omkg:Private }")
    return reader.dependents([OPERATOR, *marked.column("resource")])
