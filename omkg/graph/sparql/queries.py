"""Users' own SPARQL queries. Each function here runs in a worker, since one query can crash Oxigraph."""

import io
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, QueryBoolean, QueryResultsFormat, QuerySolutions, RdfFormat

from omkg.graph.sparql.reader import Reader, table_of
from omkg.graph.sparql.syntax import syntax_error
from omkg.graph.sparql.text import names_dataset
from omkg.model.errors import AccessError, LimitError, QueryError
from omkg.model.namespaces import PREFIXES
from omkg.model.table import Table

# No variable can have these names, so they tell triples from solutions.
TRIPLE_COLUMNS = ("rdf:subject", "rdf:predicate", "rdf:object")
_ESCAPED_ASCII = re.compile(r"\\(?:u00|U000000)[0-7][0-9A-Fa-f]")


@dataclass(frozen=True)
class Request:
    """A query as the SPARQL protocol sends it."""

    text: str
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()
    # The addresses that SERVICE may call. None allows any, for a user at their own command line.
    services: Collection[str] | None = None


def tabulate(reader: Reader, request: Request, most: int | None = None) -> Table:
    """SELECT gives its solutions, ASK one row, and CONSTRUCT and DESCRIBE their triples in N-Triples syntax."""
    with _answering(reader, request) as results:
        return table_of_any(results, most)


def table_of_any(results: Any, most: int | None = None) -> Table:
    if isinstance(results, QuerySolutions):
        return table_of(results, most)
    if isinstance(results, QueryBoolean):
        return Table.of([{"answer": bool(results)}])
    return Table.of(
        (dict(zip(TRIPLE_COLUMNS, map(str, triple), strict=True)) for triple in islice(results, most)),
        TRIPLE_COLUMNS,
    )


def serialise(
    reader: Reader, request: Request, media_types: Mapping[str, str | None], limit: int
) -> tuple[bytes, str]:
    """The whole result in the media type for its form ("solutions" or "triples"), and that type."""
    stream = LimitedBuffer(limit)
    with _answering(reader, request) as results:
        tabular = isinstance(results, QuerySolutions | QueryBoolean)
        media_type = media_types["solutions" if tabular else "triples"]
        if media_type:
            results.serialize(
                stream, (QueryResultsFormat if tabular else RdfFormat).from_media_type(media_type)
            )
    return stream.getvalue(), media_type or ""


class LimitedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit = limit

    def write(self, data: Any, /) -> int:
        if self.tell() + len(data) > self.limit:
            raise LimitError(
                f"the result is larger than the limit of {self.limit / 2**20:g} MiB; ask for less"
            )
        return super().write(data)


@contextmanager
def _answering(reader: Reader, request: Request) -> Iterator[Any]:
    if request.services is not None:
        check_services(request.text, request.services)
    try:
        yield reader.database.query(
            request.text, base_iri=reader.base, prefixes=PREFIXES, **_dataset(request)
        )
    except SyntaxError as error:
        raise syntax_error(request.text, error) from None
    except (OSError, RuntimeError) as error:
        # A remote server's error text is for the operator, not for the public.
        cause = f": {error}" if request.services is None else "; a SERVICE may not have answered"
        raise QueryError(f"the query failed{cause}") from None


def _dataset(request: Request) -> dict[str, Any]:
    if not (request.default_graphs or request.named_graphs):
        return {"use_default_graph_as_union": not names_dataset(request.text)}
    try:
        return {
            "default_graph": list(map(NamedNode, request.default_graphs)),
            "named_graphs": list(map(NamedNode, request.named_graphs)),
        }
    except ValueError as error:
        raise QueryError(f"a graph's name is not an IRI: {error}") from None


def check_services(query: str, allowed: Collection[str]) -> None:
    """Refuse any SERVICE but those allowed.

    Only Oxigraph's own parser knows what it takes for the keyword. So allowed clauses become GRAPH, every other
    occurrence of the word is spoilt, and the copy must still parse: a spoilt name or string does, a keyword not.
    """
    if _ESCAPED_ASCII.search(query):
        raise QueryError("write ASCII characters as themselves, not as \\u escapes")
    if "service" not in query.lower():
        return
    copy = query
    for address in allowed:
        copy = re.sub(rf"(?i:SERVICE(\s*)(?:SILENT)?)(\s*<{re.escape(address)}>)", r"GRAPH\1\2", copy)
    infix = os.urandom(8).hex()
    if _parse_error(re.sub(r"(?i)(serv)(ice)", rf"\1x{infix}\2", copy)):
        if error := _parse_error(re.sub(r"(?i)service(\s*)(?:silent)?", r"GRAPH  \1", query)):
            raise syntax_error(query, error)
        raise AccessError(
            f"SERVICE may call only these addresses, written in full: {', '.join(allowed) or 'none'}"
        )


def _parse_error(query: str) -> SyntaxError | None:
    try:
        pyoxigraph.Store().query(query, base_iri="http://omkg.invalid/", prefixes=PREFIXES)
    except SyntaxError as error:
        return error
    return None
