"""Why a query does not parse, in words. Oxigraph only lists the rules that it tried, a little past the place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import pyoxigraph

from omkg.graph.sparql.tokens import Token, prefixes_of, tokens_of
from omkg.model.display import printable
from omkg.model.errors import QueryError
from omkg.model.excerpts import excerpt
from omkg.model.namespaces import PREFIXES

_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH")
_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT")
_MODIFIERS = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET")
_OTHER_WORDS = """A AS ASC BASE BIND BY DESC DISTINCT EXISTS FALSE FILTER FROM GRAPH IN LATERAL MINUS NAMED NOT
    OPTIONAL PREFIX REDUCED SEPARATOR SERVICE SILENT TRUE UNDEF UNION VALUES WHERE
    ABS BNODE BOUND CEIL COALESCE CONCAT CONTAINS DATATYPE DAY ENCODE_FOR_URI FLOOR HOURS IF IRI ISBLANK ISIRI
    ISLITERAL ISNUMERIC ISURI LANG LANGMATCHES LCASE MD5 MINUTES MONTH NOW RAND REGEX REPLACE ROUND SAMETERM SECONDS
    SHA1 SHA256 SHA384 SHA512 STR STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLEN STRSTARTS STRUUID SUBSTR TIMEZONE
    TZ UCASE URI UUID YEAR"""
_KEYWORDS = (*_FORMS, *_AGGREGATES, *_MODIFIERS, *_OTHER_WORDS.split())
_LOGICAL = {"AND": "&&", "OR": "||"}
_CLOSERS = {"{": "}", "(": ")", "[": "]"}
# Oxigraph's words for a query that is well formed but breaks a rule, and ours.
_RULES = {
    "variable that is unbound": "beside an aggregate, each variable in SELECT must stand in GROUP BY",
    "SELECT * is not authorized": "SELECT * cannot go with GROUP BY; name the variables",
    "overrides an existing variable": "the variable after AS is already in use; choose a new name",
}
_AROUND = 60


@dataclass(frozen=True)
class _Failure:
    query: str
    tokens: Sequence[Token]
    # Oxigraph's own message.
    said: str

    @cached_property
    def texts(self) -> list[str]:
        return ['""' if token.kind == "string" else token.text for token in self.tokens]

    @cached_property
    def at(self) -> int:
        """The index of the first token that cannot follow those before it, or else their number."""
        return _accepted(self.texts)

    @property
    def token(self) -> Token:
        return self.token_at(self.at)

    def token_at(self, index: int) -> Token:
        if index < len(self.tokens):
            return self.tokens[index]
        return Token("end", "", self.tokens[-1].start + len(self.tokens[-1].text) if self.tokens else 0)

    def gain(self, index: int, removed: int, *inserted: str) -> float:
        """How many tokens further the parser gets with this change; without bound if it gets to the end."""
        changed = [*self.texts[:index], *inserted, *self.texts[index + removed :]]
        reached = _accepted(changed)
        return float("inf") if reached == len(changed) else reached - len(inserted) + removed - self.at


# The token to mark, and what is wrong there.
_Cause = tuple[Token, str]


def syntax_error(query: str, error: SyntaxError) -> QueryError:
    """The error for a query that Oxigraph refused: the cause, and the line with a mark."""
    failure = _Failure(query, tokens_of(query), str(error))
    if not failure.tokens:
        return QueryError("this is not a valid SPARQL query: it is empty")
    checks = (_wrong_token, _broken_rule, _wrong_bracket, _wrong_punctuation, _unexpected)
    token, cause = next(found for check in checks for found in check(failure))
    number = _line_of(query, token)
    return QueryError(f"this is not a valid SPARQL query. Line {number}: {cause}\n{_marked(query, token)}")


def _accepted(texts: Sequence[str]) -> int:
    """How many of the tokens the parser takes.

    Each gets a line, padded for the parser's look-ahead, so the line of the error is the token's number.
    The last line never parses, so nothing is ever run.
    """
    lines = "".join(f"{text}{' ' * 16}\n" for text in [*texts, "§"])
    try:
        pyoxigraph.Store().query(lines, base_iri="http://omkg.invalid/", prefixes=PREFIXES)
    except SyntaxError as error:
        if place := re.match(r"error at (\d+):", str(error)):
            return min(int(place[1]) - 1, len(texts))
    return len(texts)


def _wrong_token(failure: _Failure) -> Iterator[_Cause]:
    token, prefixes = failure.token, prefixes_of(failure.tokens)
    word, prefix = token.text.upper(), token.text.partition(":")[0]
    before = {each.text.upper() for each in failure.tokens[: failure.at]}
    if token.text in ("'", '"'):
        yield token, "this string is never closed"
    if token.text == "==":
        yield token, "equality is written with one ="
    if token.kind == "iri" and "IRI parsing failed" in failure.said:
        yield token, "this is not a valid IRI"
    if token.kind == "name" and prefix not in prefixes:
        hint = _nearest(f"{prefix}:", [f"{name}:" for name in prefixes])
        yield (
            token,
            f"the prefix {excerpt(prefix)}: is not declared by a line PREFIX name: <IRI>. {hint}".strip(),
        )
    if word in _UPDATES and before.isdisjoint(_FORMS):
        yield token, f"{word} begins an update, and updates are not accepted"
    if word in _LOGICAL:
        yield token, f"{word} is written {_LOGICAL[word]}"
    if token.kind == "word" and word not in _KEYWORDS:
        fitting = [keyword for keyword in get_close_matches(word, _KEYWORDS, 5) if keyword != "A"]
        hint = _nearest(word, [keyword for keyword in fitting if failure.gain(failure.at, 1, keyword) > 0])
        usual = "A variable starts with ?, a property has a prefix such as omkg:, and text stands in quotes"
        yield token, f"{excerpt(token.text)} is not a keyword. {hint or usual}"


def _nearest(text: str, known: Sequence[str]) -> str:
    return next((f"Did you mean {close}?" for close in get_close_matches(text, known, 1, 0.7)), "")


def _broken_rule(failure: _Failure) -> Iterator[_Cause]:
    token, words = failure.token, [text.upper() for text in failure.texts[: failure.at]]
    for phrase, cause in _RULES.items():
        if phrase in failure.said and "SELECT" in words:
            yield failure.tokens[words.index("SELECT")], cause
    if token.text.upper() in _AGGREGATES:
        yield token, f"in SELECT, an aggregate needs brackets and a name: ({token.text}(…) AS ?name)"
    if token.text.upper() in _MODIFIERS and not _open_brackets(failure) and "}" in words:
        yield token, "these clauses come once each, in the order GROUP BY, HAVING, ORDER BY, LIMIT"
    if words[-1:] in (["ORDER"], ["GROUP"]):
        yield token, f"BY is missing after {words[-1]}"
    if words[-1:] in (["FILTER"], ["BIND"], ["HAVING"]):
        yield token, f"what follows {words[-1]} needs round brackets"
    if words[-3:-2] == ["AS"] and words[-1] == ")" and failure.gain(failure.at - 2, 1, "?_unused") > 0:
        yield failure.tokens[failure.at - 2], _RULES["overrides an existing variable"]


def _open_brackets(failure: _Failure) -> list[Token]:
    """Those that are open where the parser stopped, the innermost last."""
    opened = []
    for token in failure.tokens[: failure.at]:
        if token.text in _CLOSERS:
            opened.append(token)
        elif token.text in _CLOSERS.values() and opened:
            opened.pop()
    return opened


def _wrong_bracket(failure: _Failure) -> Iterator[_Cause]:
    token, opened = failure.token, _open_brackets(failure)
    if not opened:
        if token.text in _CLOSERS.values():
            yield token, f"this {token.text} closes nothing"
        return
    opener, closer = opened[-1], _CLOSERS[opened[-1].text]
    if token.kind == "end":
        yield opener, f"this {opener.text} is never closed"
    unclosed = failure.texts.count(opener.text) > failure.texts.count(closer)
    if unclosed and failure.gain(failure.at, 0, closer) > 0:
        line = _line_of(failure.query, opener)
        yield token, f"a {closer} is missing before this, to close the {opener.text} on line {line}"


def _wrong_punctuation(failure: _Failure) -> Iterator[_Cause]:
    """The small change near the place that takes the parser furthest."""
    gains = [(failure.gain(*change), cause) for change, cause in _changes(failure)]
    best, cause = max(gains, key=lambda pair: pair[0])
    if best > 1:
        yield cause


def _changes(failure: _Failure) -> Iterator[tuple[tuple[int, int, str], _Cause]]:
    at, token = failure.at, failure.token
    if token.text in (",", ";", "."):
        yield (at, 1, ""), (token, f"this {token.text} does not belong here")
    for index in range(at, max(0, at - 4), -1):
        near = failure.token_at(index)
        if near.text in (";", ","):
            yield (index, 1, "."), (near, f"a new subject follows, so this {near.text} should be a dot")
        if near.text == "." and failure.token_at(index + 1).kind != "variable":
            yield (index, 1, ";"), (near, "the same subject goes on, so this dot should be a semicolon")
    yield (at, 0, "."), (token, "a dot is missing before this, to end the pattern before it")
    yield (at, 0, ";"), (token, "a semicolon is missing before this, to go on with the same subject")
    yield (at, 0, "?_"), (token, "a variable or a value is missing before this")
    yield (at, 0, "{"), (token, "a { is missing before this")


def _unexpected(failure: _Failure) -> Iterator[_Cause]:
    token = failure.token
    if token.kind == "end":
        yield token, "the query ends too early"
    if not any(text.upper() in _FORMS for text in failure.texts[: failure.at + 1]):
        yield (
            token,
            "after any PREFIX name: <IRI> lines, a query begins with SELECT, ASK, CONSTRUCT or DESCRIBE",
        )
    yield token, f"{excerpt(token.text, 40)} cannot stand here"


def _line_of(query: str, token: Token) -> int:
    return query.count("\n", 0, token.start) + 1


def _marked(query: str, token: Token) -> str:
    """The token's line, or the part of a long one around it, with a mark below."""
    before = query[query.rfind("\n", 0, token.start) + 1 : token.start].lstrip()
    before = before if len(before) <= _AROUND else f"…{before[-_AROUND:]}"
    rest = excerpt(query[token.start :].partition("\n")[0].rstrip(), _AROUND)
    return (
        f"  {printable(before + rest)}\n  {' ' * len(before)}{'^' * max(1, min(len(token.text), len(rest)))}"
    )
