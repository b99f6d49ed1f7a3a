"""How a result is modelled, with a few queries to start from."""

from omkg.graph.sparql.library import NamedQuery, queries_in
from omkg.graph.sparql.reader import Reader
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import page


def first_queries() -> dict[str, NamedQuery]:
    """Each takes no parameter, and needs one idea more than the one before."""
    return queries_in("guide")


def guide(reader: Reader, request: HttpRequest) -> HttpReply:
    return page("guide", reader, request, queries=first_queries().values())
