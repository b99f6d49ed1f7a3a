"""The terms of the vocabulary, arranged for reading."""

from typing import Any

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import known, value_of
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.graph.vocabulary.subjects import CELLS, MEASURES, term_subjects
from omkg.model.namespaces import OMKG, compact

# A term's IRI, and its values by the prefixed name of their property.
Description = dict[str, Any]

# What a newcomer's queries need. The other subjects follow by name.
_FIRST = ("Campaigns and runs", "Totals", "Observations", MEASURES, CELLS, "Tools", "Tracks and test cases")


def vocabulary_terms(reader: Reader) -> dict[str, Description]:
    """By IRI."""
    terms: dict[str, Description] = {}
    for subject, predicate, value, _ in reader.quads(VOCABULARY):
        if str(subject).startswith(f"<{OMKG}"):
            described = terms.setdefault(subject.value, {"iri": subject.value})
            described.setdefault(compact(predicate.value), []).append(value_of(value))
    return terms


def terms_by_subject(reader: Reader) -> dict[str, list[Description]]:
    """In each subject, the classes come first."""
    sections: dict[str, list[Description]] = {}
    for term in sorted(vocabulary_terms(reader).values(), key=_place):
        usual = MEASURES if "omkg:direction" in term else "Other terms"
        sections.setdefault(term_subjects().get(term["iri"], usual), []).append(term)
    return {name: sections[name] for name in (*_FIRST, *sorted(sections)) if name in sections}


def _place(term: Description) -> tuple[bool, str]:
    return known("owl:Class") not in term.get("rdf:type", ()), term["iri"].casefold()
