"""Recall+: recall on the reference cells that a string matcher does not find."""

import re

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import count
from omkg.measures.family import Family
from omkg.measures.task import MatchingTask
from omkg.model.alignment import EQUIVALENT, Cell, local_name
from omkg.model.measure import Measure, Ratio, Scores
from omkg.model.ontology import Ontology


def _names(ontology: Ontology, entity: str) -> set[object]:
    """OAEI anatomy's rule: case, spaces, `_` and `-` do not matter. The local name stands in for a label."""
    names = ontology.labels.get(entity) or (local_name(entity),)
    return {re.sub(r"[ _-]", "", name.lower()) for name in names}


def _words(ontology: Ontology, entity: str) -> set[object]:
    """MELT's rule: a label is a bag of words."""
    spaced = (re.sub(r"(?=[A-Z][a-z])|_", " ", label) for label in ontology.labels.get(entity, ()))
    return {frozenset(re.sub(r"[^\w\s]", "", label).lower().split()) for label in spaced}


def _trivial(task: MatchingTask) -> set[Cell]:
    source, target = task.source, task.target
    keys = _names if task.profile.baseline == "names" else _words
    return {
        cell
        for cell in task.expected
        if source and target and cell[2] == EQUIVALENT and keys(source, cell[0]) & keys(target, cell[1])
    }


def _score(comparison: Comparison) -> Scores | None:
    residual = comparison.expected.keys() - comparison.task.shared(_trivial)
    found = len(residual & comparison.found.keys())
    return Scores({"residual_tp": found, "residual_size": len(residual)}) if residual else None


RESIDUAL = Family(
    "residual",
    (
        Measure(
            "recall_plus",
            "Recall+",
            "benefit",
            Ratio({"residual_tp": 1}, {"residual_size": 1}),
            "Recall on the reference cells whose two entities have different names. No value without any.",
            "OAEI anatomy track",
            maximum=1,
        ),
        count(
            "residual_tp", "Non-trivial true positives", "benefit", "Right cells that the baseline misses."
        ),
        count(
            "residual_size",
            "Non-trivial reference cells",
            "neutral",
            "Reference cells that the baseline misses.",
        ),
    ),
    _score,
    needs=("reference", "ontologies"),
    by_kind=True,
)
