"""Two string matchers to measure others against. They run as any Python matcher does."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.ontology.ontologies import read_ontology
from omkg.model.alignment import EQUIVALENT, Correspondence, local_name
from omkg.model.namespaces import OWL, RDF, RDFS, XSD
from omkg.model.track import Document

# Entities by kind and by name.
Index = dict[str, dict[str, tuple[str, ...]]]

THRESHOLD = 0.8
SCORES_AT_ONCE = 2**24
IGNORED = re.compile(r"[ _-]")


def equal_names(source: Path, target: Path, input_alignment: Path | None = None) -> Iterator[Correspondence]:
    """Entities of one kind whose labels, or else local names, differ only in case, spaces, `_` and `-`."""
    yield from _given(input_alignment)
    yield from _equal(_index(source), _index(target))


def edit_distance(
    source: Path, target: Path, input_alignment: Path | None = None, parameters: Mapping[str, Any] = {}
) -> Iterator[Correspondence]:
    """Equal names and then, one to one, the most similar of the rest by Levenshtein distance."""
    sources, targets = _index(source), _index(target)
    certain = [*_given(input_alignment), *_equal(sources, targets)]
    yield from certain
    taken_sources, taken_targets = {cell.source for cell in certain}, {cell.target for cell in certain}
    threshold = float(parameters.get("threshold", THRESHOLD))
    for kind in sorted(sources.keys() & targets.keys()):
        left, right = _free(sources[kind], taken_sources), _free(targets[kind], taken_targets)
        for similarity, row, column in sorted(_similar(left, right, threshold), key=lambda found: -found[0]):
            one, other = left[row][1], right[column][1]
            if one not in taken_sources and other not in taken_targets:
                taken_sources.add(one)
                taken_targets.add(other)
                yield Correspondence(one, other, EQUIVALENT, round(similarity, 4))


def _given(path: Path | None) -> list[Correspondence]:
    return list(read_alignment(Document.at(path))) if path else []


def _index(path: Path) -> Index:
    ontology, index = read_ontology(Document.at(path)), Index()
    for entity, kind in ontology.kinds.items():
        if not entity.startswith((OWL, RDF, RDFS, XSD)):
            named = index.setdefault(kind, {})
            for label in ontology.labels.get(entity) or (local_name(entity),):
                if name := IGNORED.sub("", label.lower()):
                    named[name] = (*named.get(name, ()), entity)
    return index


def _equal(sources: Index, targets: Index) -> Iterator[Correspondence]:
    for kind, named in sources.items():
        others = targets.get(kind, {})
        for name, entities in named.items():
            yield from (Correspondence(one, other) for other in others.get(name, ()) for one in entities)


def _free(named: Mapping[str, tuple[str, ...]], taken: set[str]) -> list[tuple[str, str]]:
    return sorted(
        (name, entity) for name, entities in named.items() for entity in entities if entity not in taken
    )


def _similar(
    left: list[tuple[str, str]], right: list[tuple[str, str]], threshold: float
) -> Iterator[tuple[float, int, int]]:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    names, step = [name for name, _ in right], SCORES_AT_ONCE // (len(right) + 1) + 1
    # A similarity of exactly the threshold must not be lost to rounding.
    cutoff = max(threshold - 1e-6, 0)
    for start in range(0, len(left), step):
        block = [name for name, _ in left[start : start + step]]
        scores = cdist(block, names, scorer=Levenshtein.normalized_similarity, score_cutoff=cutoff)
        for row, column in zip(*scores.nonzero(), strict=True):
            yield float(scores[row, column]), start + int(row), int(column)
