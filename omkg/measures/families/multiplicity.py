"""How many partners an entity has, and how many entities have one."""

from collections import Counter

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import REPORT, count
from omkg.measures.families.shares import share
from omkg.measures.family import Family
from omkg.model.alignment import INCOMPATIBLE, NO_MATCH
from omkg.model.measure import Measure, Scores
from omkg.model.namespaces import OWL

_SOURCE = f"{REPORT}, 2.1.4"


def _pairs(comparison: Comparison) -> set[tuple[str, str]]:
    return {cell[:2] for cell in comparison.proposed if cell[2] != INCOMPATIBLE and NO_MATCH not in cell[:2]}


def _multiplicity(comparison: Comparison) -> Scores:
    pairs = comparison.shared(_pairs)
    sources, targets = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    return Scores(
        {
            "targets_per_source": max(sources.values(), default=0),
            "sources_per_target": max(targets.values(), default=0),
            "one_to_one_pairs": sum(sources[source] == targets[target] == 1 for source, target in pairs),
            "entity_pairs": len(pairs),
        }
    )


def _coverage(comparison: Comparison) -> Scores:
    pairs, task = comparison.shared(_pairs), comparison.task
    values = {}
    for index, (side, ontology) in enumerate((("source", task.source), ("target", task.target))):
        assert ontology
        entities = ontology.kinds.keys() - {OWL + "Thing", OWL + "Nothing"} - ontology.unaligned
        values[f"{side}_entities"] = len(entities)
        values[f"{side}_matched"] = len(entities & {pair[index] for pair in pairs})
    return Scores(values)


def _most(partners: str, side: str) -> Measure:
    definition = f"The most {partners} that one {side} entity has."
    label = f"Most {partners} per {side}"
    return Measure(f"{partners}_per_{side}", label, "cost", "max", definition, _SOURCE, integer=True)


def _covered(side: str) -> tuple[Measure, ...]:
    matched, entities = f"{side}_matched", f"{side}_entities"
    definition = f"{matched} / {entities}"
    return (
        share(f"{side}_coverage", f"{side.title()} coverage", matched, entities, definition, _SOURCE),
        count(
            matched, f"Matched {side} entities", "neutral", f"Entities of the {side} ontology with a partner."
        ),
        count(entities, f"{side.title()} entities", "neutral", f"Named entities of the {side} ontology."),
    )


MULTIPLICITY = (
    Family(
        "multiplicity",
        (
            _most("targets", "source"),
            _most("sources", "target"),
            share(
                "one_to_one",
                "One-to-one share",
                "one_to_one_pairs",
                "entity_pairs",
                "one_to_one_pairs / entity_pairs",
                _SOURCE,
            ),
            count(
                "one_to_one_pairs",
                "One-to-one pairs",
                "neutral",
                "Pairs whose two entities are in no other pair.",
            ),
            count("entity_pairs", "Entity pairs", "neutral", "Distinct pairs of matched entities."),
        ),
        _multiplicity,
        counts_missing=False,
    ),
    Family("coverage", (*_covered("source"), *_covered("target")), _coverage, needs=("ontologies",)),
)
