"""Access rights: what is marked private, and which graphs that hides."""

import hashlib

from pyoxigraph import NamedNode

from omkg.graph.alignments.cells import reference_iri
from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, known, node

# Each kind of supporting resource, with the properties by which others rest on it. Systems go before their tools.
_SUPPORTING = {
    "omkg:System": ("omkg:belongsTo",),
    "omkg:Tool": ("omkg:belongsTo",),
    "omkg:TestCase": ("omkg:testCase", "omkg:test"),
    "omkg:Track": ("omkg:track",),
    "omkg:Workflow": ("omkg:workflow", "omkg:subworkflow", "dcat:previousVersion"),
}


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
    """What is marked private, all that belongs to it, and what is there only to support such things."""
    marked = reader.select("SELECT ?resource { ?resource dcterms:accessRights omkg:Private }")
    hidden = reader.dependents([OPERATOR, *marked.column("resource")])
    # Otherwise a private campaign would publish its test data and say who took part, also once it is removed.
    for supporting in _SUPPORTING:
        members = reader.select("SELECT ?iri { GRAPH ?iri { ?iri a $kind } }", kind=known(supporting)).column(
            "iri"
        )
        hidden |= reader.dependents(
            iri for iri in members if iri not in hidden and not _is_needed(reader, iri, supporting, hidden)
        )
    return hidden


def _is_needed(reader: Reader, iri: Iri, kind: str, hidden: set[Iri]) -> bool:
    """Whether a public graph rests on it. A tool's registration counts, and a mere alias does not."""
    links = (NamedNode(known(name)) for name in _SUPPORTING[kind])
    users = (
        quad.graph_name
        for link in links
        for quad in reader.database.quads_for_pattern(None, link, NamedNode(iri))
    )
    return any(
        isinstance(user, NamedNode) and user.value not in hidden and user.value != iri / "aliases"
        for user in users
    )
