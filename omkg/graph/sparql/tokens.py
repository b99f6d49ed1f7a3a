"""A query's text as its tokens, and the IRIs that they stand for. The text need not be valid."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from omkg.model.namespaces import PREFIXES

STRING = "|".join(
    (r'"""(?:[^\\]|\\.)*?"""', r"'''(?:[^\\]|\\.)*?'''", r'"(?:[^"\\\n]|\\.)*+"', r"'(?:[^'\\\n]|\\.)*+'")
)
_KINDS = {
    "comment": r"#[^\n]*+",
    "string": rf"(?:{STRING})(?:@[\w-]++)?",
    "iri": r"<[^\s<>\"{}|^`]*+>",
    "variable": r"[?$]\w++",
    "number": r"[+-]?(?:\d*+\.\d++|\d++)(?:[eE][+-]?\d++)?",
    "name": r"(?:\w[\w-]*+)?:(?:[\w:%-]|\\.|\.++(?=[\w:%-]))*+",
    "word": r"\w++",
    "sign": r"<<\(|\)>>|<<|>>|\{\||\|\}|[<>!=]=|&&|\|\||\^\^|\S",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.DOTALL)


class Token(NamedTuple):
    # A key of `_KINDS`. A "name" is a prefixed one, and a "word" should be a keyword.
    kind: str
    text: str
    start: int


def tokens_of(query: str) -> list[Token]:
    """Without the comments."""
    found = (Token(match.lastgroup or "", match[0], match.start()) for match in _TOKEN.finditer(query))
    return [token for token in found if token.kind != "comment"]


def prefixes_of(tokens: Sequence[Token]) -> dict[str, str]:
    """omkg's own, and those that the query declares."""
    return PREFIXES | {
        name.text.removesuffix(":"): iri.text[1:-1]
        for keyword, name, iri in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if keyword.text.upper() == "PREFIX"
    }


def gives_triples(query: str) -> bool:
    """Whether it is a CONSTRUCT or a DESCRIBE."""
    return any(token.text.upper() in ("CONSTRUCT", "DESCRIBE") for token in tokens_of(query))


def iris_in(query: str) -> list[str]:
    """Each IRI that the query names, in full or with a prefix, once."""
    tokens = tokens_of(query)
    prefixes, iris = prefixes_of(tokens), []
    for token in tokens:
        prefix, _, local = token.text.partition(":")
        if token.kind == "iri":
            iris.append(token.text[1:-1])
        elif token.kind == "name" and prefix in prefixes:
            iris.append(prefixes[prefix] + local)
    return [iri for iri in dict.fromkeys(iris) if iri not in prefixes.values()]
