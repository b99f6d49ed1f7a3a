"""Ontologies, with the imports that can be found in files beside them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from omkg.formats import markup
from omkg.formats.collection import uncollected
from omkg.formats.files import read_bytes, split_name
from omkg.formats.ontology.rdf import read_triples
from omkg.model.alignment import local_name
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDF, RDFS, SKOS, XSD
from omkg.model.ontology import CLASS, INSTANCE, PROPERTY, Ontology
from omkg.model.track import Document

if TYPE_CHECKING:
    from pyoxigraph import Literal, Quad, Triple

EXTENSIONS = (
    *("owl", "rdf", "xml", "ttl", "nt", "n3", "jsonld", "ofn", "owx", "rdfs"),
    *("omn", "obo", "trig", "nq", "json"),
)
_TYPE, _IMPORTS = RDF + "type", OWL + "imports"
_PROPERTY_TYPES = "Object Datatype Annotation Functional InverseFunctional Transitive Symmetric"
_DECLARED = {OWL + "Class": CLASS, RDFS + "Class": CLASS, RDF + "Property": PROPERTY}
_DECLARED |= {f"{OWL}{name}Property": PROPERTY for name in _PROPERTY_TYPES.split()}
_PARENTS = {RDFS + "subClassOf": CLASS, RDFS + "subPropertyOf": PROPERTY, SKOS + "broader": INSTANCE}
_XL = "http://www.w3.org/2008/05/skos-xl#"
_NARROWER, _XL_LABEL, _XL_TEXT = SKOS + "narrower", _XL + "prefLabel", _XL + "literalForm"
_LINKS = frozenset((_TYPE, _NARROWER, *_PARENTS))
_TEXTS = frozenset((RDFS + "label", SKOS + "prefLabel", _XL_TEXT))
_USE_IN_ALIGNMENT = "http://oaei.ontologymatching.org/bio-ml/ann/use_in_alignment"
_RESERVED = (OWL, RDF, RDFS, XSD)


@dataclass
class _Survey:
    """What one pass over the triples collects."""

    iris: list[str] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)
    declared: dict[str, str] = field(default_factory=dict)
    implied: dict[str, str] = field(default_factory=dict)
    labels: dict[str, tuple[str, ...]] = field(default_factory=lambda: defaultdict(tuple))
    parents: dict[str, tuple[str, ...]] = field(default_factory=lambda: defaultdict(tuple))
    languages: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=lambda: defaultdict(dict))
    unaligned: set[str] = field(default_factory=set)
    # SKOS-XL gives a label a node of its own: each concept with such a node, and each node's text.
    label_links: list[tuple[str, object]] = field(default_factory=list)
    label_texts: dict[object, "Literal"] = field(default_factory=dict)
    label_nodes: set[str] = field(default_factory=set)
    has_concepts: bool = False

    def noting(self, quads: Iterable["Quad"]) -> Iterator["Triple"]:
        from pyoxigraph import Literal, NamedNode

        for triple in map(attrgetter("triple"), quads):
            predicate = triple.predicate.value
            if predicate == _IMPORTS:
                self.imports.append(getattr(triple.object, "value", ""))
                continue
            yield triple
            if predicate in _LINKS:
                subject, value = triple.subject, triple.object
                if type(subject) is NamedNode and type(value) is NamedNode:
                    self._link(subject.value, predicate, value.value)
            elif predicate in _TEXTS or predicate == _USE_IN_ALIGNMENT:
                subject, value = triple.subject, triple.object
                if type(value) is Literal and predicate == _XL_TEXT:
                    self.label_texts[subject] = value
                elif type(subject) is NamedNode and type(value) is Literal:
                    self._annotate(subject.value, predicate, value)
            elif predicate == _XL_LABEL and type(triple.subject) is NamedNode:
                self.label_links.append((triple.subject.value, triple.object))

    def _link(self, entity: str, predicate: str, other: str) -> None:
        if predicate == _NARROWER:
            self._link(other, SKOS + "broader", entity)
        elif predicate != _TYPE:
            self.implied[entity] = self.implied[other] = _PARENTS[predicate]
            if other not in self.parents[entity]:
                self.parents[entity] += (other,)
        elif other in _DECLARED:
            self.declared.setdefault(entity, _DECLARED[other])
        elif other == OWL + "Ontology":
            self.iris.append(entity)
        elif other in (OWL + "NamedIndividual", OWL + "Thing"):
            self.implied.setdefault(entity, INSTANCE)
        elif other == _XL + "Label":
            self.label_nodes.add(entity)
        elif other.startswith(SKOS):
            self.implied.setdefault(entity, INSTANCE)
            self.has_concepts = True
        elif not other.startswith(_RESERVED):
            self.implied.setdefault(entity, INSTANCE)
            self.implied[other] = CLASS
            self.parents[entity] += (other,)

    def _annotate(self, entity: str, predicate: str, text: "Literal") -> None:
        if predicate != _USE_IN_ALIGNMENT:
            self._label(entity, text)
        elif text.value.lower() in ("false", "0"):
            self.unaligned.add(entity)

    def _label(self, entity: str, text: "Literal") -> None:
        label = (text.value,)
        self.labels[entity] += label
        if language := text.language:
            self.languages[_primary(language)].setdefault(entity, label)

    def follow_label_links(self) -> None:
        for entity, node in self.label_links:
            if node in self.label_texts and self.label_texts[node].value not in self.labels[entity]:
                self._label(entity, self.label_texts[node])

    def kinds(self) -> dict[str, str]:
        """Neither a label nor, in a thesaurus, a term of SKOS itself is something to be matched."""
        kinds = self.implied | self.declared
        if not self.has_concepts and not self.label_nodes:
            return kinds
        own = (iri for iri in kinds if iri not in self.label_nodes and not iri.startswith((SKOS, _XL)))
        return {iri: kinds[iri] for iri in own}


@cache
def _primary(language: str) -> str:
    return language.replace("_", "-").partition("-")[0].lower()


@uncollected()
def read_ontology(document: Document) -> Ontology:
    from pyoxigraph import RdfFormat, serialize

    survey, parts, unresolved = _Survey(), [], []
    pending, imported = [document], {document.path.resolve(): ""}
    while pending:
        current, known = pending.pop(), len(survey.imports)
        triples = survey.noting(read_triples(read_bytes(current), current.name))
        parts.append(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")
        for iri in survey.imports[known:]:
            found = find_import(iri, document.path.parent)
            if found is None:
                unresolved.append(iri)
            elif found not in imported:
                imported[found] = iri
                pending.append(Document(found, str(Path(document.name).with_name(found.name))))
    if not any(parts):
        raise FormatError(document.name, "the ontology has no statements")
    survey.follow_label_links()
    present = {iri.rstrip("#/") for iri in survey.iris}
    return Ontology(
        name=document.name,
        iri=next(iter(survey.iris), ""),
        ntriples=b"".join(parts),
        kinds=survey.kinds(),
        labels=dict(survey.labels),
        languages=dict(survey.languages),
        parents=dict(survey.parents),
        unaligned=frozenset(survey.unaligned),
        unresolved_imports=tuple(iri for iri in dict.fromkeys(unresolved) if iri.rstrip("#/") not in present),
        imports={iri: path for path, iri in imported.items() if iri},
    )


def find_import(iri: str, folder: Path) -> Path | None:
    """A file within the folder: the one that Protégé's catalogue names, or one named like the IRI's end."""
    root = folder.resolve()
    stem = split_name(unquote(local_name(iri.rstrip("#/"))))[0].casefold()
    listed = [root / name for name in _catalogue(root).get(iri, ())]
    alike = [
        path
        for place in (root, root / "imports")
        if place.is_dir()
        for path in sorted(place.iterdir())
        if split_name(path.name)[0].casefold() == stem and split_name(path.name)[1] in EXTENSIONS
    ]
    candidates = (path.resolve() for path in listed + alike)
    return next((path for path in candidates if path.is_relative_to(root) and path.is_file()), None)


def _catalogue(folder: Path) -> dict[str, list[str]]:
    path = folder / "catalog-v001.xml"
    if not path.is_file():
        return {}
    root = markup.parse(read_bytes(Document.at(path)), str(path))
    return {entry.get("name"): [unquote(entry.get("uri", ""))] for entry in root.iter("{*}uri")}
