"""The SHACL gate that every write passes."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, RdfFormat, serialize

from omkg.formats.files import built_in
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.context import Context, Irrelevant, context_of, irrelevant_to
from omkg.graph.validation.engines import Validator, Violation, installed_validator
from omkg.model.errors import ShapeError
from omkg.model.namespaces import PREFIXES, PROLOGUE, compact

_CHUNK_CHARACTERS = 30_000_000
_CHUNKS_AT_ONCE = 2
_FOCUS_NODES = 400
_SHOWN = 5
_RULES = "SELECT * { ?shape sh:targetClass ?target ; sh:sparql [ sh:select ?query ; sh:message ?message ] }"


@dataclass(frozen=True)
class _Gate:
    core: Validator
    # The SPARQL rules, which must see the whole store.
    rules: list[dict[str, Any]]
    irrelevant: Irrelevant


def shapes_turtle() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in sorted(built_in("shapes").glob("*.ttl")))


@cache
def _compiled() -> _Gate:
    shapes: Any = pyoxigraph.Store()
    shapes.load(shapes_turtle(), RdfFormat.TURTLE)
    found = shapes.query(_RULES, prefixes=PREFIXES)
    rules = [{name: row[name] for name in ("shape", "target", "query", "message")} for row in found]
    irrelevant = irrelevant_to(shapes)
    shapes.update("DELETE WHERE { ?shape sh:sparql ?rule }", prefixes=PREFIXES)
    core = shapes.dump(format=RdfFormat.N_TRIPLES, from_graph=pyoxigraph.DefaultGraph())
    return _Gate(installed_validator(core.decode()), rules, irrelevant)


def core_violations(turtle: str) -> list[Violation]:
    return _compiled().core(PROLOGUE + turtle)


def stored_violations(
    reader: Reader, graphs: Iterable[str], text_of: Callable[[str], str] | None = None
) -> Iterator[Violation]:
    """Check all that the store says about each subject of these graphs.

    `text_of` gives a graph's Turtle, where that is at hand, so that it need not be read from the disk.
    """
    from concurrent.futures import ThreadPoolExecutor

    def check(chunk: Mapping[Iri, str]) -> list[Violation]:
        context = context_of(reader, list(chunk), _compiled().irrelevant)
        rules = [helpers.submit(_rule_violations, reader, *job) for job in _rule_jobs(context)]
        return _core_violations_in(chunk, context) + [found for rule in rules for found in rule.result()]

    # All of it works outside the interpreter's lock, so two chunks are checked while the next is read.
    with ThreadPoolExecutor(os.cpu_count()) as helpers, ThreadPoolExecutor(_CHUNKS_AT_ONCE) as pool:
        checks = []
        for chunk in _chunks(graphs, text_of or reader.text):
            checks.append(pool.submit(check, chunk))
            if len(checks) > _CHUNKS_AT_ONCE:
                yield from checks.pop(0).result()
        yield from (found for each in checks for found in each.result())


def _chunks(graphs: Iterable[str], text_of: Callable[[str], str]) -> Iterator[dict[Iri, str]]:
    chunk, size = {}, 0
    for graph in map(Iri, graphs):
        chunk[graph] = text_of(graph)
        size += len(chunk[graph])
        if size > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = {}, 0
    if chunk:
        yield chunk


def _core_violations_in(chunk: Mapping[Iri, str], context: Context) -> list[Violation]:
    around = serialize([*context.elsewhere, *context.referred], format=RdfFormat.N_TRIPLES) or b""
    referred = {str(triple.subject) for triple in context.referred}
    found = core_violations("".join([*chunk.values(), around.decode()]))
    return [violation for violation in found if violation.node not in referred]


def _rule_jobs(context: Context) -> Iterator[tuple[dict[str, Any], str]]:
    """Each rule, with a pattern that gives it some of its focus nodes."""
    for rule in _compiled().rules:
        members = context.members.get(rule["target"], set())
        named = sorted(str(each) for each in members if isinstance(each, NamedNode))
        for start in range(0, len(named), _FOCUS_NODES):
            yield rule, f"VALUES $this {{ {' '.join(named[start : start + _FOCUS_NODES])} }}"
        if len(named) < len(members):
            yield rule, f"$this a {rule['target']} FILTER isBlank($this)"


def _rule_violations(reader: Reader, rule: dict[str, Any], focus: str) -> list[Violation]:
    def violation(this: str, value: object) -> Violation:
        detail = "" if value is None else f" ({compact(str(value))})"
        node = f"<{this}>" if isinstance(this, Iri) else this
        return Violation(node, compact(rule["shape"].value), rule["message"].value + detail)

    rows = reader.select(rule["query"].value.replace("{", f"{{ {focus}", 1))
    return [violation(row["this"], row.get("value")) for row in rows]


def refuse(violations: Iterable[Violation]) -> None:
    if found := list(violations):
        listed = "".join(f"\n  {violation}" for violation in found[:_SHOWN])
        more = f"\n  and {len(found) - _SHOWN:,} more" if len(found) > _SHOWN else ""
        raise ShapeError(f"nothing was stored, because the data breaks the shapes:{listed}{more}")
