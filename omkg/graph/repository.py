"""What a store says about itself."""

import os
from dataclasses import dataclass, field

from omkg.graph.change import Change
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri, node

_REPOSITORY = """SELECT ?iri ?id ?title ?publisher ?license { GRAPH ?iri {
    ?iri a omkg:Repository ; dcterms:identifier ?id ; dcterms:title ?title .
    OPTIONAL { ?iri dcterms:publisher ?agent . ?agent foaf:name ?publisher }
    OPTIONAL { ?iri dcterms:license ?license }
} }"""


@dataclass(frozen=True)
class Repository:
    iri: Iri
    # Tells this store from others, also when both have the default base IRI or one has moved.
    id: str = field(default_factory=lambda: os.urandom(16).hex())
    title: str = "Ontology matching results"
    publisher: str | None = None
    license: str | None = None


def read_repository(source: Source) -> Repository | None:
    rows = source.select(_REPOSITORY)
    return Repository(**rows[0]) if rows else None


def put_repository(change: Change, repository: Repository) -> None:
    iri = repository.iri
    facts = {
        "dcterms:identifier": repository.id,
        "dcterms:title": repository.title,
        "dcterms:publisher": repository.publisher and iri / "publisher",
        "dcterms:license": repository.license and Iri(repository.license),
    }
    publisher = node(iri / "publisher", "foaf:Agent", {"foaf:name": repository.publisher})
    change.put(iri, [], node(iri, "omkg:Repository", facts) + (publisher if repository.publisher else ""))
