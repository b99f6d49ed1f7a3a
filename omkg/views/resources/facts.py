"""What the graph says about one resource, arranged for reading."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pyoxigraph import NamedNode

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, value_of
from omkg.model.alignment import local_name
from omkg.model.namespaces import compact

# An alignment may link to a million cells.
_QUADS_READ = 2000
_VALUES_SHOWN = 25
# Other vocabularies' properties, where their own names would not say what omkg uses them for.
_NAMES = {
    "dcterms:title": "long name",
    "dcterms:creator": "developer",
    "dcterms:type": "classification",
    "dcterms:rights": "licence",
    "doap:os": "operating system",
    "skos:altLabel": "also spelt",
}


@dataclass(frozen=True)
class Fact:
    predicate: Iri
    # The property in words.
    name: str
    # Each value with its label, if it has one.
    values: list[tuple[Any, str | None]]
    more: bool


def facts_of(reader: Reader, iri: str, without: tuple[str, ...] = ()) -> list[Fact]:
    """`without` names properties to leave out, by their prefixed names."""
    quads = reader.database.quads_for_pattern(NamedNode(iri), None, None)
    skipped = set(map(known, without))
    pairs = [(quad.predicate, quad.object) for quad in islice(quads, _QUADS_READ)]
    return _grouped(reader, [pair for pair in pairs if pair[0].value not in skipped])


def mentions_of(reader: Reader, iri: str) -> list[Fact]:
    quads = reader.database.quads_for_pattern(None, None, NamedNode(iri))
    return _grouped(reader, [(quad.predicate, quad.subject) for quad in islice(quads, _QUADS_READ)])


def _grouped(reader: Reader, pairs: list[tuple[Any, Any]]) -> list[Fact]:
    groups: dict[str, list[Any]] = {}
    for predicate, value in dict.fromkeys(pairs):
        groups.setdefault(predicate.value, []).append(value_of(value))

    def labelled(value: Any) -> tuple[Any, str | None]:
        return value, _label(reader, value) if isinstance(value, Iri) else None

    return [
        Fact(
            Iri(predicate),
            _name(reader, predicate),
            list(map(labelled, sorted(values, key=str)[:_VALUES_SHOWN])),
            len(values) > _VALUES_SHOWN,
        )
        for predicate, values in sorted(
            groups.items(), key=lambda group: (group[0] != known("rdf:type"), group[0])
        )
    ]


def _label(reader: Reader, iri: Iri) -> str | None:
    """A factor's label is only its name, so its level goes with it."""
    label, level = reader.value(iri, "rdfs:label"), reader.value(iri, "omkg:level")
    return label if level is None else f"{label}: {level}"


def _name(reader: Reader, predicate: str) -> str:
    spelt = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", local_name(predicate)).lower()
    return _NAMES.get(compact(predicate)) or str(reader.value(predicate, "rdfs:label") or spelt)
