"""One task, offered as RDFS and as OWL in several syntaxes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from omkg.generator import naming
from omkg.generator.axioms import (
    COMMENT,
    DOMAIN,
    LABEL,
    OWL,
    OWL_CLASS,
    OWL_ONTOLOGY,
    RANGE,
    RDF,
    RDFS,
    SUBCLASS,
    SUBPROPERTY,
    TYPE,
    Axiom,
    Draft,
)
from omkg.generator.chance import Chance
from omkg.generator.writing import (
    BASE,
    EXTENSIONS,
    equivalences,
    new_terms,
    ntriples_of,
    write_alignment,
    write_ontology,
)
from omkg.model.generation import GeneratedCase
from omkg.model.ontology import CLASS, PROPERTY

SYNTAXES = {"owl": tuple(EXTENSIONS), "rdfs": ("rdfxml", "turtle", "ntriples", "jsonld")}
# Enough to keep the task from being trivial, and little enough for any matcher to find something.
RENAMED = 0.2
DATA_PROPERTY = f"{OWL}DatatypeProperty>"


def write_cases(track: Path, original: Draft, chance: Chance) -> Iterator[GeneratedCase]:
    for language, syntaxes in SYNTAXES.items():
        source = _expressed(original, language)
        sides = {"source": source, "target": naming.scramble(source, RENAMED, chance)}
        iris = {side: f"{BASE}interoperability/{side}" for side in sides}
        terms = {side: new_terms(draft, iris[side]) for side, draft in sides.items()}
        pairs = ((terms["source"][term], terms["target"][term]) for term in source.kinds)
        reference = equivalences(pairs, *iris.values())
        ntriples = {
            side: ntriples_of(draft, iris[side], terms[side], chance) for side, draft in sides.items()
        }
        for syntax in syntaxes:
            folder = track / f"{language}-{syntax}"
            folder.mkdir()
            for side in sides:
                write_ontology(folder, side, ntriples[side], syntax)
            write_alignment(folder / "reference.rdf", reference)
            yield GeneratedCase(folder.name, language, len(source.kinds), f"{language.upper()} as {syntax}")


def _expressed(draft: Draft, language: str) -> Draft:
    """Only what both languages can say, so that the two tasks are equally hard."""
    classes, properties = set(draft.of_kind(CLASS)), set(draft.of_kind(PROPERTY))
    valued = {axiom.subject for axiom in draft.axioms if axiom[1:3] == (TYPE, DATA_PROPERTY)}
    valued |= {
        axiom.subject for axiom in draft.axioms if axiom.predicate == RANGE and _is_datatype(axiom.object)
    }

    def shared(axiom: Axiom) -> bool:
        subject, predicate, value, _ = axiom
        if predicate in (LABEL, COMMENT):
            return (subject in classes or subject in properties) and value.startswith('"')
        if predicate == SUBCLASS:
            return subject in classes and value in classes
        if predicate == SUBPROPERTY:
            return subject in properties and value in properties and (subject in valued) == (value in valued)
        if predicate == RANGE and subject in valued:
            return subject in properties and _is_datatype(value)
        return predicate in (DOMAIN, RANGE) and subject in properties and value in classes

    def declared(term: str) -> str:
        if language == "rdfs":
            return f"{RDFS}Class>" if term in classes else f"{RDF}Property>"
        return OWL_CLASS if term in classes else DATA_PROPERTY if term in valued else f"{OWL}ObjectProperty>"

    kinds = {term: draft.kinds[term] for term in draft.of_kind(CLASS, PROPERTY)}
    header = [Axiom("_:ontology", TYPE, OWL_ONTOLOGY)] if language == "owl" else []
    axioms = [*header, *(Axiom(term, TYPE, declared(term)) for term in kinds), *filter(shared, draft.axioms)]
    return replace(draft, axioms=tuple(axioms), kinds=kinds)


def _is_datatype(term: str) -> bool:
    return term.startswith(("<http://www.w3.org/2001/XMLSchema#", f"{RDFS}Literal>"))
