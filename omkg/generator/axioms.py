"""An ontology as a list of axioms that can be dropped one by one without leaving debris."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from omkg.model.alignment import local_name
from omkg.model.ontology import CLASS, PROPERTY, Ontology

# Terms are kept in their N-Triples spelling.
Statement = tuple[str, str, str]

RDF = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "<http://www.w3.org/2000/01/rdf-schema#"
OWL = "<http://www.w3.org/2002/07/owl#"
OBO = "<http://www.geneontology.org/formats/oboInOwl#"
TYPE, LABEL, COMMENT, SUBCLASS = f"{RDF}type>", f"{RDFS}label>", f"{RDFS}comment>", f"{RDFS}subClassOf>"
SUBPROPERTY, DOMAIN, RANGE = f"{RDFS}subPropertyOf>", f"{RDFS}domain>", f"{RDFS}range>"
OWL_CLASS, OWL_ONTOLOGY = f"{OWL}Class>", f"{OWL}Ontology>"
# Terms of these vocabularies mean something to matchers and parsers, so they are never altered.
STANDARD = (
    RDF,
    RDFS,
    OWL,
    OBO,
    "<http://www.w3.org/2001/XMLSchema#",
    "<http://www.w3.org/2004/02/skos/",
    "<http://purl.org/dc/",
    "<http://www.w3.org/2003/11/swrl",
)


class Axiom(NamedTuple):
    subject: str
    predicate: str
    object: str
    # The triples of the anonymous nodes that hang from it.
    parts: tuple[Statement, ...] = ()

    @property
    def triples(self) -> tuple[Statement, ...]:
        return ((self.subject, self.predicate, self.object), *self.parts)

    def mentions(self, terms: set[str] | frozenset[str]) -> bool:
        return not all(map(terms.isdisjoint, self.triples))

    @property
    def is_logical(self) -> bool:
        return self.predicate.startswith((RDF, OWL)) or self.predicate in (
            SUBCLASS,
            SUBPROPERTY,
            DOMAIN,
            RANGE,
        )


@dataclass(frozen=True)
class Draft:
    """An ontology under alteration. Entities keep their first IRI until it is written."""

    axioms: tuple[Axiom, ...]
    # The original entities that are still there, with their kinds.
    kinds: Mapping[str, str]
    # Local names that differ from the original ones, and those of added entities.
    names: Mapping[str, str] = field(default_factory=dict)

    def of_kind(self, *kinds: str) -> list[str]:
        return [term for term, kind in self.kinds.items() if kind in kinds]

    def name(self, term: str) -> str:
        return self.names.get(term) or local_name(term[1:-1])

    def edit(self, drop: Iterable[Axiom] = (), add: Iterable[Axiom] = ()) -> "Draft":
        dropped = set(drop)
        # A parser would restore an axiom from the annotation that quotes it.
        quoted = {(f"{OWL}annotatedSource>", axiom.subject) for axiom in dropped}
        kept = (
            axiom
            for axiom in self.axioms
            if axiom not in dropped
            and not (is_blank(axiom.subject) and any(triple[1:] in quoted for triple in axiom.triples))
        )
        return replace(self, axioms=tuple(dict.fromkeys([*kept, *add])))

    def without(self, entities: Iterable[str]) -> "Draft":
        gone = set(entities)
        draft = self.edit(axiom for axiom in self.axioms if axiom.mentions(gone))
        return replace(draft, kinds={term: kind for term, kind in self.kinds.items() if term not in gone})


def is_blank(term: str) -> bool:
    return term.startswith("_:")


def draft_of(ontology: Ontology) -> Draft:
    triples = list(dict.fromkeys(_triples(ontology.ntriples)))
    # OBO exports name the node that holds a synonym or a definition; it is no entity.
    labelled = {
        s for s, p, _ in triples if p == LABEL and ontology.kinds.get(s[1:-1]) not in (CLASS, PROPERTY)
    }
    holders = {o for _, p, o in triples if p.startswith(OBO) and o in labelled}
    annotations = {s for s, p, o in triples if p == TYPE and o == f"{OWL}AnnotationProperty>"}
    kinds = {
        term: kind
        for iri, kind in sorted(ontology.kinds.items())
        if not (term := f"<{iri}>").startswith(STANDARD) and term not in holders and term not in annotations
    }
    return Draft(tuple(_axioms(_relabelled(triples, holders))), kinds)


def _triples(ntriples: bytes) -> Iterator[Statement]:
    for line in ntriples.decode().split("\n"):
        if line:
            subject, predicate, value = line.removesuffix(" .").split(" ", 2)
            yield subject, predicate, value


def _relabelled(triples: list[Statement], holders: set[str]) -> list[Statement]:
    """Parsers label blank nodes at random, which would defeat the seed."""
    labels: dict[str, str] = {}

    def label(term: str) -> str:
        return labels.setdefault(term, f"_:b{len(labels)}") if is_blank(term) or term in holders else term

    return [(label(subject), predicate, label(value)) for subject, predicate, value in triples]


def _axioms(triples: list[Statement]) -> Iterator[Axiom]:
    below: dict[str, list[Statement]] = defaultdict(list)
    for triple in triples:
        if is_blank(triple[0]):
            below[triple[0]].append(triple)
    reached: set[str] = set()

    def closure(node: str) -> tuple[Statement, ...]:
        found, seen = list(below[node]), {node}
        for _, _, value in found:
            if value in below and value not in seen:
                seen.add(value)
                found += below[value]
        reached.update(seen)
        return tuple(found)

    for subject, predicate, value in triples:
        if not is_blank(subject):
            yield Axiom(subject, predicate, value, closure(value) if value in below else ())
    used = {value for _, _, value in triples}
    # Nodes that nothing points to come first; what is left after them lies on a cycle.
    for node in sorted(below, key=used.__contains__):
        if node not in reached:
            first, *rest = closure(node)
            yield Axiom(*first, tuple(rest))
