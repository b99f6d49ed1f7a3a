"""Asking the graph in SPARQL."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from omkg.formats.files import read_text
from omkg.graph.database.workers import WorkerLimits, Workers
from omkg.graph.sparql.library import named_queries, named_query
from omkg.graph.sparql.queries import Request, tabulate
from omkg.graph.sparql.text import Source, bind, with_prefixes
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.store.store import Store
from omkg.views.queries import bound_query
from omkg.views.remarks import unknown_terms
from omkg.workflows.analysis.sources import source_of


def query(
    text: str | Path,
    parameters: Mapping[str, object] | None = None,
    *,
    store: StoreLike = None,
    endpoint: str | None = None,
) -> Table:
    """Run a query given as text, as a file, or by its name in the library.

    Each parameter takes the place of `$name` as an RDF term. omkg's prefixes need no declaration.

    >>> omkg.query("leaderboard", {"campaign": "demo"})["system"]
    ['Eager', 'Careful', 'Structural', 'Literal']
    """
    source = source_of(store, endpoint)
    sparql = query_text(text, parameters or {}, source)
    if endpoint:
        return replace(source.select(sparql), query=sparql)
    table = _workers(os.getpid()).call(Store.at(store).generations.folder, tabulate, Request(sparql))
    with Store.at(store).read() as reader:
        for remark in unknown_terms(reader, sparql):
            notify(remark)
    return replace(table, query=sparql)


def query_text(text: str | Path, parameters: Mapping[str, object], source: Source | None = None) -> str:
    if isinstance(text, str) and text in named_queries():
        return bound_query(named_query(text), parameters, source, notify)
    if isinstance(text, Path) or os.path.isfile(text) or re.fullmatch(r"\S+\.(rq|sparql)", text):
        return bind(read_text(Document.at(text)), parameters)
    if re.fullmatch(r"[\w-]*", text):
        return named_query(text).bound(parameters)
    return bind(text, parameters)


def portable_text(text: str | Path, parameters: Mapping[str, object]) -> str:
    return with_prefixes(query_text(text, parameters))


@cache
def _workers(_process: int) -> Workers:
    """In a worker, Ctrl-C can stop a query and a crash spares the caller. It stays warm for the next call."""
    return Workers(os.cpu_count() or 1, WorkerLimits())
