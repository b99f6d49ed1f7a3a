"""Drafts as the files of a test case, in MELT's layout."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from omkg.formats.alignment import xml as alignment_xml
from omkg.generator.axioms import OWL, OWL_ONTOLOGY, TYPE, Draft, is_blank
from omkg.generator.chance import Chance
from omkg.model import namespaces
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError

# A domain that is reserved for examples, since nothing is served at these IRIs.
BASE = "http://example.org/omkg/"
EXTENSIONS = {
    "rdfxml": "rdf",
    "turtle": "ttl",
    "ntriples": "nt",
    "jsonld": "jsonld",
    "owlxml": "owx",
    "functional": "ofn",
}
PREFIXES = {"rdf": namespaces.RDF, "rdfs": namespaces.RDFS, "owl": namespaces.OWL, "xsd": namespaces.XSD}


def new_terms(draft: Draft, iri: str) -> dict[str, str]:
    """Each entity's term in the new ontology. Names are distinct, and fit to be XML element names."""
    terms, taken = {}, dict[str, int]()
    present = {axiom.subject for axiom in draft.axioms}
    for term in dict.fromkeys([*draft.kinds, *filter(present.__contains__, draft.names)]):
        name = wanted = re.sub(r"^(?![^\W\d])|[^\w.-]|[²³¹¼½¾ªºµ]", "_", draft.name(term))
        while name in taken:
            taken[wanted] += 1
            name = f"{wanted}_{taken[wanted]}"
        taken[name] = 1
        terms[term] = f"<{iri}#{name}>"
    return terms


def ntriples_of(draft: Draft, iri: str, terms: Mapping[str, str], chance: Chance) -> bytes:
    """Sorted by the new names, so that neither order nor node labels give the old ones away."""
    headers = {axiom.subject for axiom in draft.axioms if axiom[1:3] == (TYPE, OWL_ONTOLOGY)}
    spelling = {**terms, **dict.fromkeys(headers, f"<{iri}>")}
    kept = [axiom for axiom in draft.axioms if axiom.predicate != f"{OWL}versionIRI>"]

    def spelt(term: str) -> str:
        if term not in spelling:
            spelling[term] = f"_:{chance.word(iri + term)}" if is_blank(term) else term
        return spelling[term]

    # With its type first, an entity is written as <owl:Class …>, which is what simple matchers look for.
    triples = {(spelt(s), p != TYPE, spelt(p), spelt(o)) for axiom in kept for s, p, o in axiom.triples}
    return "".join(f"{s} {p} {o} .\n" for s, _, p, o in sorted(triples)).encode()


def write_ontology(folder: Path, stem: str, ntriples: bytes, syntax: str = "rdfxml") -> Path:
    from pyoxigraph import RdfFormat, parse, serialize

    formats = {"turtle": RdfFormat.TURTLE, "ntriples": RdfFormat.N_TRIPLES, "jsonld": RdfFormat.JSON_LD}
    triples = parse(ntriples, RdfFormat.N_TRIPLES, lenient=True)
    try:
        data = serialize(triples, format=formats.get(syntax, RdfFormat.RDF_XML), prefixes=PREFIXES) or b""
    except (OSError, ValueError) as error:
        raise OmkgError(f"the ontology cannot be written as {syntax}: {error}") from None
    if syntax in ("owlxml", "functional"):
        import pyhornedowl

        ontology = pyhornedowl.open_ontology_from_string(data.decode(), "rdf")
        data = ontology.save_to_string("owx" if syntax == "owlxml" else "ofn").encode()
    path = folder / f"{stem}.{EXTENSIONS[syntax]}"
    path.write_bytes(data)
    return path


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def write_alignment(path: Path, alignment: Alignment) -> None:
    write_lines(path, alignment_xml.write(alignment))


def equivalences(pairs: Iterable[tuple[str, str]], source_iri: str, target_iri: str) -> Alignment:
    cells = Alignment.of((source[1:-1], target[1:-1]) for source, target in pairs).cells
    return Alignment(cells, source_iri=source_iri, target_iri=target_iri)
