"""A remote SPARQL endpoint."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph
from pyoxigraph import QueryResultsFormat, RdfFormat
from SPARQLWrapper import POST, SPARQLWrapper

from omkg.graph.sparql.client import Client, HttpResponse
from omkg.graph.sparql.queries import table_of_any
from omkg.graph.sparql.text import bind, with_prefixes
from omkg.model.errors import RemoteError
from omkg.model.table import Table
from omkg.model.version import VERSION

_PAGE = 20_000
_ACCEPT = "application/sparql-results+json, text/turtle;q=0.9, application/n-triples;q=0.8"

# The terms of one solution, by variable.
Solution = tuple[tuple[str, Any], ...]


class _Wrapper(SPARQLWrapper):  # type: ignore[misc,unused-ignore]
    """Sends through a client that follows no redirect and tries again."""

    def ask_through(self, client: Client, query: str) -> HttpResponse:
        self.setMethod(POST)
        self.setOnlyConneg(True)
        self.addCustomHttpHeader("Accept", _ACCEPT)
        self.setQuery(query)
        # Whatever the text looks like, it is sent as a query and never as an update.
        self.queryType = "SELECT"
        return client.send(self._createRequest())


class Endpoint:
    def __init__(self, url: str, timeout: float = 60, *, credentials: bool = False) -> None:
        self.url, self._client = url, Client(url, timeout, credentials="if-asked" if credentials else "never")

    def select(self, query: str, /, **parameters: object) -> Table:
        answer = self._ask(bind(query, parameters))
        if answer.cut_short:
            raise RemoteError(f"{self.url} cut its answer short; raise its limits, or ask for less")
        try:
            return table_of_any(self._parse(answer))
        except SyntaxError as error:
            raise RemoteError(f"{self.url} sent a damaged answer: {error}") from None

    def all_solutions(self, pattern: str, prologue: str = "") -> set[Solution]:
        """Every distinct solution, however few rows the server gives at a time. Their count proves them complete."""
        distinct = f"SELECT DISTINCT * WHERE {{ {pattern}\n}}"
        counted = self.select(f"{prologue}\nSELECT (COUNT(*) AS ?_all) WHERE {{ {distinct} }}")
        total = counted[0]["_all"] if counted else 0
        found = set(self._pages(f"{prologue}\n{distinct}", total))
        if len(found) != total:
            # Most servers page in a stable order unasked, which is much cheaper. This one did not.
            order = " ".join(sorted({f"?{name}" for solution in found for name, _ in solution}))
            found = set(
                self._pages(f"{prologue}\nSELECT * WHERE {{ {distinct} ORDER BY {order or '?_'} }}", total)
            )
        if len(found) != total:
            raise RemoteError(
                f"{self.url} has {total:,} rows but sent {len(found):,}; it may be changing. Try again"
            )
        return found

    def _pages(self, query: str, total: int) -> Iterator[Solution]:
        offset = 0
        while offset < total:
            try:
                page = self._parse(self._ask(f"{query} LIMIT {_PAGE} OFFSET {offset}"))
                names = [variable.value for variable in page.variables]
                rows = [
                    tuple((n, term) for n, term in zip(names, row, strict=True) if term is not None)
                    for row in page
                ]
            except (SyntaxError, AttributeError) as error:
                raise RemoteError(f"{self.url} sent a damaged answer: {error}") from None
            if not rows:
                return
            yield from rows
            offset += len(rows)

    def _ask(self, query: str) -> HttpResponse:
        return _Wrapper(self.url, agent=f"omkg/{VERSION}").ask_through(self._client, with_prefixes(query))

    def _parse(self, answer: HttpResponse) -> Any:
        if "json" in answer.media_type:
            return pyoxigraph.parse_query_results(answer.body, QueryResultsFormat.JSON)
        if answer.media_type in ("text/turtle", "application/n-triples"):
            return (quad.triple for quad in pyoxigraph.parse(answer.body, RdfFormat.TURTLE))
        raise RemoteError(f"{self.url} is not a SPARQL endpoint: it answered with {answer.media_type}", 200)
