"""The SHACL gate that every write passes."""

import os
from collections.abc import Iterable, Iterator, Set
from functools import cache
from itertools import islice
from typing import Any

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from omkg.formats.files import built_in
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import known
from omkg.graph.validation.engines import Validator, Violation, installed_validator
from omkg.model.errors import ShapeError
from omkg.model.namespaces import PREFIXES, PROLOGUE, compact

_TYPE = NamedNode(known("rdf:type"))
_CHUNK_TRIPLES = 400_000
_FOCUS_NODES = 400
_GRAPHS_AT_ONCE = 50
_SHOWN = 5


def shapes_turtle() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in sorted(built_in("shapes").glob("*.ttl")))


@cache
def _compiled() -> tuple[Validator, list[dict[str, Any]]]:
    """SHACL Core for the fast engine, and the SPARQL rules, which must see the whole store."""
    shapes = pyoxigraph.Store()
    shapes.load(shapes_turtle(), RdfFormat.TURTLE)
    found: Any = shapes.query(
        "SELECT * { ?shape sh:targetClass ?target ; sh:sparql [ sh:select ?query ; sh:message ?message ] }",
        prefixes=PREFIXES,
    )
    rules = [{name: row[name] for name in ("shape", "target", "query", "message")} for row in found]
    shapes.update("DELETE WHERE { ?shape sh:sparql ?rule }", prefixes=PREFIXES)
    core = shapes.dump(format=RdfFormat.N_TRIPLES, from_graph=pyoxigraph.DefaultGraph()) or b""
    return installed_validator(core.decode()), rules


def core_violations(turtle: str) -> list[Violation]:
    return _compiled()[0](PROLOGUE + turtle)


def stored_violations(reader: Reader, graphs: Iterable[str]) -> Iterator[Violation]:
    """Check all that the store says about each subject of these graphs."""
    described: dict[Any, list[Triple]] = {}
    size = 0
    pending = iter(graphs)
    while batch := list(islice(pending, _GRAPHS_AT_ONCE)):
        for subject in (each for each in reader.subjects_in(batch) if each not in described):
            described[subject] = [
                quad.triple for quad in reader.database.quads_for_pattern(subject, None, None)
            ]
            size += len(described[subject])
        if size > _CHUNK_TRIPLES:
            yield from _check(reader, described)
            described, size = {}, 0
    yield from _check(reader, described)


def _check(reader: Reader, described: dict[Any, list[Triple]]) -> Iterator[Violation]:
    """Both engines work outside the interpreter's lock, so the rules run beside the core."""
    from concurrent.futures import ThreadPoolExecutor

    triples = [triple for said in described.values() for triple in said]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = [pool.submit(_rule_violations, reader, *job) for job in _rule_jobs(triples)]
        yield from _core_violations_in_context(reader, triples, described.keys())
        for check in checks:
            yield from check.result()


def _core_violations_in_context(
    reader: Reader, triples: list[Triple], subjects: Set[Any]
) -> Iterator[Violation]:
    referenced = {value for triple in triples if not isinstance(value := triple.object, Literal | Triple)}
    # What is referred to brings only its type, for sh:class; it was checked when it was written.
    types = [
        quad.triple
        for other in referenced
        if other not in subjects
        for quad in reader.database.quads_for_pattern(other, _TYPE, None)
    ]
    context = {str(triple.subject) for triple in types}
    found = core_violations((serialize(triples + types, format=RdfFormat.N_TRIPLES) or b"").decode())
    return (violation for violation in found if violation.node not in context)


def _rule_jobs(triples: Iterable[Triple]) -> Iterator[tuple[dict[str, Any], list[str]]]:
    members: dict[Any, list[str]] = {}
    for triple in triples:
        if triple.predicate == _TYPE and isinstance(triple.subject, NamedNode):
            members.setdefault(triple.object, []).append(str(triple.subject))
    for rule in _compiled()[1]:
        focus = members.get(rule["target"], [])
        for start in range(0, len(focus), _FOCUS_NODES):
            yield rule, focus[start : start + _FOCUS_NODES]


def _rule_violations(reader: Reader, rule: dict[str, Any], focus: list[str]) -> list[Violation]:
    rows = reader.select(rule["query"].value.replace("{", f"{{ VALUES $this {{ {' '.join(focus)} }}", 1))
    details = (f" ({compact(str(row['value']))})" if row.get("value") is not None else "" for row in rows)
    return [
        Violation(f"<{row['this']}>", compact(rule["shape"].value), rule["message"].value + detail)
        for row, detail in zip(rows, details, strict=True)
    ]


def refuse(violations: Iterable[Violation]) -> None:
    if found := list(violations):
        listed = "".join(f"\n  {violation}" for violation in found[:_SHOWN])
        more = f"\n  and {len(found) - _SHOWN:,} more" if len(found) > _SHOWN else ""
        raise ShapeError(f"nothing was stored, because the data breaks the shapes:{listed}{more}")
