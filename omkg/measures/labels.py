"""What to call the entities of cells."""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.ontology import Ontology

# The source's, then the target's. An entity's first label is the one to show.
SideLabels = list[Mapping[str, tuple[str, ...]]]

# English is preferred to a language that labels a few more entities.
_ENOUGH = 0.8


def side_labels(task: MatchingTask, *alignments: Alignment) -> SideLabels:
    """The ontologies' labels, in one language where both have it. Then those in the alignments' own files."""
    files = [each for each in (*alignments, task.reference) if each is not None]
    stated: dict[str, tuple[str, ...]] = {
        entity: (label,) for file in reversed(files) for entity, label in file.labels.items()
    }
    sides = [task.source, task.target]
    language = _common_language([side for side in sides if side and side.languages])
    layers: list[list[Any]] = [
        [side.languages.get(language, {}), side.labels] if side else [] for side in sides
    ]
    return [ChainMap(*own, stated) for own in layers]


def _common_language(ontologies: list[Ontology]) -> str:
    """The language in which the ontology that has fewest labels in it has the most."""
    shares = {
        language: min(len(each.languages.get(language, ())) / len(each.labels) for each in ontologies)
        for language in sorted({language for each in ontologies for language in each.languages})
    }
    best = max(shares, key=shares.__getitem__, default="en")
    return "en" if shares.get("en", 0) >= _ENOUGH * shares.get(best, 0) else best
