"""SPARQL text: named queries, their parameters, and what any source of answers offers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from omkg.formats.files import built_in
from omkg.graph.terms import term
from omkg.model.errors import QueryError, unknown
from omkg.model.namespaces import PREFIXES
from omkg.model.table import Table

# Strings, IRIs and comments are matched too, so that what looks like a parameter inside one is left alone.
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|'''
    r"<[^\s<>]*+>|#[^\n]*+|\$(\w+)",
    re.DOTALL,
)


class Source(Protocol):
    """A store's snapshot or a remote endpoint."""

    def select(self, query: str, /, **parameters: object) -> Table: ...


@dataclass(frozen=True)
class NamedQuery:
    name: str
    question: str
    # What each parameter means, from comments of the form `# $name: meaning`.
    parameters: Mapping[str, str]
    text: str

    def bound(self, values: Mapping[str, object]) -> str:
        """A parameter that is not given stays a variable, and so matches everything."""
        for name in values:
            if name not in self.parameters:
                raise unknown(f"parameter of {self.name}", name, self.parameters)
        return bind(self.text, values)


@cache
def named_queries() -> dict[str, NamedQuery]:
    queries = {}
    for path in sorted(built_in("queries").glob("*.rq")):
        text = path.read_text(encoding="utf-8")
        parameters = dict(re.findall(r"^# \$(\w+): *(.*)", text, re.MULTILINE))
        queries[path.stem] = NamedQuery(path.stem, text.partition("\n")[0].lstrip("# "), parameters, text)
    return queries


def named_query(name: str) -> NamedQuery:
    if name not in named_queries():
        raise unknown("query", name, named_queries())
    return named_queries()[name]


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
