"""Write a generated track."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from omkg.formats.files import checksum
from omkg.formats.ontology.ontologies import read_ontology
from omkg.formats.track.generated import read_lexicon
from omkg.generator import benchmark, interoperability, scalability
from omkg.generator.axioms import Draft, draft_of
from omkg.generator.chance import Chance
from omkg.generator.naming import phrase_of
from omkg.generator.writing import (
    BASE,
    equivalences,
    new_terms,
    ntriples_of,
    write_alignment,
    write_lines,
    write_ontology,
)
from omkg.model.errors import FormatError, OmkgError, unknown
from omkg.model.generation import (
    BENCHMARK,
    INTEROPERABILITY,
    SCALABILITY,
    SERIES,
    SIZES,
    GeneratedCase,
    Generation,
    Manifest,
)
from omkg.model.limits import GENERATED_ENTITIES
from omkg.model.notices import notify, progress
from omkg.model.ontology import CLASS, INSTANCE, PROPERTY, Ontology
from omkg.model.track import Document
from omkg.model.version import VERSION

SETTINGS = {
    BENCHMARK: ("ontology", "tests", "alter", "synonyms", "translations"),
    SCALABILITY: ("sizes",),
    INTEROPERABILITY: ("ontology",),
}


def check(generation: Generation) -> None:
    if generation.series not in SERIES:
        raise unknown("series", generation.series, SERIES)
    settings = SETTINGS[generation.series]
    for name in {name for names in SETTINGS.values() for name in names}:
        if getattr(generation, name) and name not in settings:
            raise OmkgError(f"the {generation.series} series takes no {name}")
    if "ontology" in settings and not generation.ontology:
        raise OmkgError(f"the {generation.series} series needs an ontology to start from")
    if not all(10 <= size <= GENERATED_ENTITIES for size in generation.sizes):
        raise OmkgError(f"sizes must lie between 10 and {GENERATED_ENTITIES:,} entities")
    if generation.series == BENCHMARK:
        benchmark.recipes(generation)


def write_track(generation: Generation, track: Path) -> Manifest:
    """Fill an empty folder."""
    check(generation)
    if generation.ontology:
        ontology = read_ontology(generation.ontology)
        draft = draft_of(ontology)
        if not draft.of_kind(CLASS, PROPERTY):
            raise FormatError(
                ontology.name, "it declares no class and no property, so there is nothing to match"
            )
        if ontology.unresolved_imports:
            notify(
                f"{ontology.name}: imports not found and left out: {', '.join(ontology.unresolved_imports)}"
            )
        if generation.series == BENCHMARK:
            cases = tuple(_benchmark(generation, ontology, draft, track))
        else:
            cases = tuple(interoperability.write_cases(track, draft, Chance(generation.seed)))
        origin = generation.ontology.path.name
    else:
        sizes = sorted(set(generation.sizes or SIZES))
        written = (scalability.write_case(track, size, generation.seed) for size in sizes)
        cases, origin = tuple(progress(written, "Generating", len(sizes))), "made-up ontologies"
    description = f"The {generation.series} series of omkg {VERSION}, from {origin}."
    return Manifest(generation.series, description, configuration(generation), cases)


def configuration(generation: Generation) -> str:
    settings = {field.name: getattr(generation, field.name) for field in fields(generation)}
    given = {name: value for name, value in settings.items() if value or name == "seed"}
    return json.dumps(given, sort_keys=True, default=lambda file: {"sha256": checksum(file.path)})


def _benchmark(
    generation: Generation, ontology: Ontology, original: Draft, track: Path
) -> Iterator[GeneratedCase]:
    chance, recipes = Chance(generation.seed), benchmark.recipes(generation)
    alterations = benchmark.alterations(_lexicon(generation.synonyms), _lexicon(generation.translations))
    source_iri = ontology.iri or f"{BASE}source"
    source = write_ontology(track, "source", ntriples_of(original, source_iri, {}, chance))
    vocabulary = [term for iri in sorted(ontology.kinds) if (term := f"<{iri}>") not in original.kinds]
    for number, recipe in progress(recipes.items(), "Generating", len(recipes)):
        folder, iri = track / number, f"{BASE}benchmark/{number}"
        folder.mkdir()
        shutil.copy(source, folder)
        if number == benchmark.IRRELEVANT:
            twins = scalability.Twins(100, generation.seed)
            write_lines(folder / "target.rdf", twins.target())
            write_alignment(folder / "reference.rdf", equivalences([], source_iri, twins.target_iri))
        else:
            draft = original
            for name in filter(recipe.__contains__, alterations):
                draft = alterations[name](draft, recipe[name], chance)
            _write_target(folder, draft, source_iri, iri, vocabulary, chance)
        description = (
            "an unrelated ontology" if number == benchmark.IRRELEVANT else benchmark.describe(recipe)
        )
        yield GeneratedCase(number, benchmark.group_of(number), len(original.kinds), description)
    source.unlink()


def _write_target(
    folder: Path, draft: Draft, source_iri: str, iri: str, vocabulary: list[str], chance: Chance
) -> None:
    """As in the benchmark, only classes and properties are asked for. Other true cells are excluded."""
    terms = new_terms(draft, iri)
    write_ontology(folder, "target", ntriples_of(draft, iri, terms, chance))
    asked = [(term, terms[term]) for term in draft.of_kind(CLASS, PROPERTY)]
    write_alignment(folder / "reference.rdf", equivalences(asked, source_iri, iri))
    unasked = [(term, terms.get(term, term)) for term in [*draft.of_kind(INSTANCE), *vocabulary]]
    if unasked:
        write_alignment(folder / "evaluationexclusion.rdf", equivalences(unasked, source_iri, iri))


def _lexicon(document: Document | None) -> dict[str, str]:
    return {phrase_of(old): new for old, new in read_lexicon(document).items()} if document else {}
