"""Where a question is asked: the store, or an endpoint."""

from omkg.graph.sparql.text import Source
from omkg.model.location import StoreLike
from omkg.store.store import Store


def source_of(store: StoreLike, endpoint: str | None) -> Source:
    if endpoint is None:
        return Store.at(store).read()
    from omkg.graph.sparql.endpoint import Endpoint

    return Endpoint(endpoint, credentials=True)
