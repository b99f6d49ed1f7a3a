"""What the graph says about one resource, and the terms of the vocabulary, arranged for reading."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from pyoxigraph import NamedNode

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, value_of
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.namespaces import OMKG, compact

# An alignment may link to a million cells.
_QUADS_READ = 2000
_VALUES_SHOWN = 25
_SECTIONS = {
    "qb:MeasureProperty": "Measures",
    "owl:Class": "Classes",
    "owl:ObjectProperty": "Properties",
    "owl:DatatypeProperty": "Properties",
}


@dataclass(frozen=True)
class Fact:
    predicate: Iri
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
        return value, reader.value(value, "rdfs:label") if isinstance(value, Iri) else None

    return [
        Fact(
            Iri(predicate),
            list(map(labelled, sorted(values, key=str)[:_VALUES_SHOWN])),
            len(values) > _VALUES_SHOWN,
        )
        for predicate, values in sorted(
            groups.items(), key=lambda group: (group[0] != known("rdf:type"), group[0])
        )
    ]


def vocabulary_terms(reader: Reader) -> dict[str, list[dict[str, Any]]]:
    """By section, each term's IRI and its values by the prefixed name of their property."""
    terms: dict[str, dict[str, Any]] = {}
    for subject, predicate, value, _ in reader.quads(VOCABULARY):
        if str(subject).startswith(f"<{OMKG}"):
            described = terms.setdefault(subject.value, {"iri": subject.value})
            described.setdefault(compact(predicate.value), []).append(value_of(value))
    sections: dict[str, list[dict[str, Any]]] = {
        name: [] for name in ("Classes", "Properties", "Measures", "Values")
    }
    for _, described in sorted(terms.items(), key=lambda item: item[0].casefold()):
        found = (
            section for name, section in _SECTIONS.items() if known(name) in described.get("rdf:type", ())
        )
        sections[next(found, "Values")].append(described)
    return sections
