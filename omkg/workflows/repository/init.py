"""Making a store, describing it, and moving it to another base IRI."""

import re
from dataclasses import replace

from omkg.graph.copying import copy_graphs, moved
from omkg.graph.repository import Repository, put_repository, read_repository
from omkg.graph.terms import Iri, term
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.store.store import Store


def init(
    *,
    base_iri: str | None = None,
    title: str | None = None,
    publisher: str | None = None,
    license: str | None = None,
    store: StoreLike = None,
) -> Store:
    """Make a store or describe it. A new base IRI moves everything that the store has minted.

    >>> omkg.init(base_iri="https://example.org/results", store="new").read().base
    'https://example.org/results/'
    """
    home = Store.at(store)
    stated = {
        key: value
        for key, value in (("title", title), ("publisher", publisher), ("license", license))
        if value
    }
    with home.write(rebuild_at=base_iri and _base(base_iri)) as change:
        old = home.read(or_empty=True)
        if base_iri:
            copy_graphs(change, old, set(old.graphs()) - {VOCABULARY}, moved(old, old.base, change.base))
        if base_iri or stated:
            described = read_repository(old) or Repository(change.base)
            put_repository(change, replace(described, iri=change.base, **stated))
    old.close()
    # Now that nothing reads it, taking the lock deletes the generation that was copied.
    with home.generations.locked():
        return home


def _base(iri: str) -> str:
    if not re.fullmatch(r"https?://[^/#?]+[^#?]*", iri):
        raise OmkgError(f"a base IRI is an http or https address with no ? or #, not {iri!r}")
    term(Iri(iri))
    return iri.removesuffix("/") + "/"
