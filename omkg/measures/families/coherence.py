"""What an alignment does to the logic of its two ontologies. None of it needs a reference."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import REPORT, count
from omkg.measures.families.shares import share
from omkg.measures.family import Family
from omkg.measures.task import MatchingTask, without_denials
from omkg.model.alignment import Cell
from omkg.model.errors import LimitError
from omkg.model.measure import Bound, Measure, Ratio, Scores
from omkg.model.notices import notify
from omkg.model.repair import Repair

if TYPE_CHECKING:
    from omkg.reasoning.merge import Merge
    from omkg.reasoning.merger import Merger


def merger_of(comparison: Comparison) -> "Merger | None":
    """None if the ontologies contradict themselves, since no alignment is then to blame."""
    prepared = comparison.task.shared(_prepared)
    if not prepared:
        prepared.append(_prepare(comparison.task, comparison.alignment.cells))
    return prepared[0]


def _prepared(_: MatchingTask) -> "list[Merger | None]":
    """A place for the task's merger, which its first alignment helps to prepare."""
    return []


def _prepare(task: MatchingTask, first: Iterable[Cell]) -> "Merger | None":
    from omkg.reasoning.merger import Merger

    assert task.source and task.target
    merger = Merger(task.source, task.target, task.budget, not task.profile.drop_assertions, first)
    names = f"{task.source.name} and {task.target.name}"
    if merger.baseline.consistent is False:
        notify(f"{names} are inconsistent before any cell is added, so logical measures have no value")
        return None
    if before := len(merger.classes) - len(merger.possible):
        notify(f"{names} have unsatisfiable classes of their own ({before:,}), which do not count")
    return merger


def note_limit(comparison: Comparison, limit: object) -> None:
    comparison.note(f"some logical measures are only bounds, or have no value: {limit}")


def _merged(comparison: Comparison) -> "tuple[Merger, Merge] | None":
    if not (merger := merger_of(comparison)):
        return None
    merge = merger.merge(comparison.alignment.cells)
    if limit := merger.limit(merge):
        note_limit(comparison, limit)
    return merger, merge


def _is_coherent(merger: "Merger", merge: "Merge") -> bool | None:
    if merge.status.consistent is False or merger.unsatisfiable(merge):
        return False
    return None if merger.limit(merge) else True


def _coherence(comparison: Comparison) -> Scores | None:
    coherent = _is_coherent(*merged) if (merged := comparison.shared(_merged)) else None
    return None if coherent is None else Scores({"coherent": int(coherent)})


def _consistency(comparison: Comparison) -> Scores | None:
    if not (merged := comparison.shared(_merged)):
        return None
    consistent = merged[1].status.consistent
    values = {"inconsistent": int(consistent is False), "undecided": int(_is_coherent(*merged) is None)}
    return Scores(values, {"inconsistent": "lower"} if consistent is None else {})


def _unsatisfiability(comparison: Comparison) -> Scores | None:
    if not (merged := comparison.shared(_merged)) or merged[1].status.consistent is False:
        return None
    merger, merge = merged
    bounds: dict[str, Bound] = (
        {"unsatisfiable_classes": "lower", "unsatisfiability": "lower"} if merger.limit(merge) else {}
    )
    if merger.baseline.undecided:
        bounds["satisfiable_before"] = "upper"
    values = {
        "unsatisfiable_classes": len(merger.unsatisfiable(merge)),
        "satisfiable_before": len(merger.possible),
    }
    return Scores(values, bounds)


def repair_of(comparison: Comparison) -> Repair | None:
    return comparison.shared(_find_repair)


def _find_repair(comparison: Comparison) -> Repair | None:
    from omkg.reasoning.repair.search import repair

    merger = merger_of(comparison)
    found = repair(merger, comparison.alignment.cells) if merger else None
    if found and found.limit:
        note_limit(comparison, found.limit)
    return found


def _repair(comparison: Comparison) -> Scores | None:
    if not (found := repair_of(comparison)):
        return None
    bounds: dict[str, Bound] = {
        "min_removals": "lower",
        "max_cardinality": "lower",
        "precision_ceiling": "upper",
    }
    values = {
        "min_removals": found.at_least,
        "merged_cells": len(without_denials(comparison.alignment)),
    }
    return Scores(values, {} if found.minimum else bounds)


def _conservativity(comparison: Comparison) -> Scores | None:
    from omkg.reasoning.entailment import count_violations

    if not (merged := comparison.shared(_merged)) or merged[1].status.consistent is False:
        return None
    classified = merged[1].classification()
    try:
        if not classified.limit:
            return Scores({"conservativity_violations": count_violations(merged[0], classified.hierarchy)})
        note_limit(comparison, classified.limit)
    except LimitError as error:
        note_limit(comparison, error)
    # New subsumptions prove nothing here: their classes might be unsatisfiable.
    return Scores({"conservativity_violations": 0}, {"conservativity_violations": "lower"})


def _family(family_id: str, compute: Callable[[Comparison], Scores | None], *measures: Measure) -> Family:
    return Family(family_id, measures, compute, needs=("ontologies",), counts_missing=False)


_STATUS = ("inconsistent",)
_KEPT = Ratio({"merged_cells": 1, "min_removals": -1}, {"merged_cells": 1}, empty=1)
COHERENCE = _family(
    "coherence",
    _coherence,
    Measure(
        "coherent",
        "Coherent",
        "benefit",
        "mean",
        "1 if the merge is consistent and makes no named class unsatisfiable, else 0. No value if undecided.",
        f"{REPORT}, Def. 14",
        maximum=1,
        shown_with=("undecided",),
        unknown_if="undecided",
    ),
)
CONSISTENCY = _family(
    "consistency",
    _consistency,
    Measure(
        "inconsistent",
        "Inconsistent merges",
        "cost",
        "sum",
        "1 if the merge has no model at all, else 0. Classes and violations are then not counted.",
        f"{REPORT}, 3.1.5",
        integer=True,
    ),
    count(
        "undecided",
        "Undecided merges",
        "neutral",
        "1 if the reasoner could not tell whether the merge is coherent, else 0.",
    ),
)
UNSATISFIABILITY = _family(
    "unsatisfiability",
    _unsatisfiability,
    Measure(
        "unsatisfiable_classes",
        "Unsatisfiable classes",
        "cost",
        "mean",
        "Named classes that are unsatisfiable in the merge and were not before.",
        f"{REPORT}, Def. 15",
        integer=True,
        shown_with=_STATUS,
    ),
    share(
        "unsatisfiability",
        "Unsatisfiability",
        "unsatisfiable_classes",
        "satisfiable_before",
        "unsatisfiable_classes / satisfiable_before",
        f"{REPORT}, Def. 15",
        direction="cost",
        shown_with=_STATUS,
    ),
    count(
        "satisfiable_before",
        "Classes satisfiable before",
        "neutral",
        "Named classes satisfiable with no cell.",
    ),
)
REPAIR = _family(
    "repair",
    _repair,
    Measure(
        "min_removals",
        "Minimum removals",
        "cost",
        "sum",
        "The fewest cells whose removal leaves a coherent alignment.",
        f"{REPORT}, Def. 16",
        integer=True,
    ),
    share(
        "max_cardinality",
        "Maximum-cardinality measure",
        "min_removals",
        "merged_cells",
        "min_removals / merged_cells",
        f"{REPORT}, Def. 16",
        direction="cost",
    ),
    Measure(
        "precision_ceiling",
        "Highest possible precision",
        "benefit",
        _KEPT,
        "1 − max_cardinality. No coherent reference holds a greater share of the cells.",
        f"{REPORT}, 3.1.5",
        maximum=1,
    ),
    count("merged_cells", "Cells merged", "neutral", "All cells that the system proposes, scored or not."),
)
CONSERVATIVITY = _family(
    "conservativity",
    _conservativity,
    Measure(
        "conservativity_violations",
        "Conservativity violations",
        "cost",
        "mean",
        "Ordered pairs of satisfiable classes of one ontology where the merge entails a subsumption, "
        "direct or not, that the ontology alone does not.",
        "OAEI conference track",
        integer=True,
        shown_with=_STATUS,
    ),
)
LOGICAL = (COHERENCE, CONSISTENCY, UNSATISFIABILITY, REPAIR, CONSERVATIVITY)


def repair_to_store(comparison: Comparison, families: Iterable[Family]) -> Repair | None:
    """Wherever coherence is stored, so are the conflicts that explain it."""
    asked = {COHERENCE.id, CONSISTENCY.id, UNSATISFIABILITY.id, REPAIR.id} & {
        family.id for family in families
    }
    return repair_of(comparison) if asked and comparison.task.has("ontologies") else None
