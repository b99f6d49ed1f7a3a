"""SPARQL text: named queries, their parameters, and what any source of answers offers."""

import re
from collections.abc import Mapping
from typing import Protocol

from omkg.graph.sparql.tokens import STRING
from omkg.graph.terms import term
from omkg.model.errors import QueryError
from omkg.model.namespaces import PREFIXES
from omkg.model.table import Table

# Strings, IRIs and comments are matched too, so that what looks like a parameter inside one is left alone.
_TOKEN = re.compile(rf"{STRING}|<[^\s<>]*+>|#[^\n]*+|\$(\w+)", re.DOTALL)


class Source(Protocol):
    """A store's snapshot or a remote endpoint."""

    def select(self, query: str, /, **parameters: object) -> Table: ...


def bind(query: str, values: Mapping[str, object]) -> str:
    """Put each value, as an RDF term, where `$name` stands. A list becomes the terms of a VALUES block."""
    unused = set(values)

    def filled(token: re.Match[str]) -> str:
        if token[1] not in values:
            return token[0]
        unused.discard(token[1])
        value = values[token[1]]
        return " ".join(map(term, value)) if isinstance(value, list | tuple) else term(value)

    text = _TOKEN.sub(filled, query) if values else query
    if unused:
        raise QueryError(f"the query has no parameter ${min(unused)}")
    return text


def with_prefixes(query: str) -> str:
    """The query under declarations of the known prefixes that it uses, so that any server can run it."""
    code = _TOKEN.sub(" ", query)
    used = set(re.findall(r"(?<![\w:])(\w+):", code)) - set(re.findall(r"(?i:PREFIX)\s+(\w+):", code))
    return (
        "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items() if prefix in used) + query
    )


def names_dataset(query: str) -> bool:
    """Whether the query has a FROM clause."""
    return bool(re.search(r"(?i)(?<![\w:?$-])FROM(?![\w:-])", _TOKEN.sub(" ", query)))
