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
    from omkg.reasoning.entailment import Conservativity
    from omkg.reasoning.merger import Merge, Merger


def merger_of(task: MatchingTask) -> "Merger | None":
    """None if the ontologies contradict themselves, since no alignment is then to blame."""
    from omkg.reasoning.merger import Merger

    assert task.source and task.target
    merger, names = (
        Merger(task.source, task.target, task.budget),
        f"{task.source.name} and {task.target.name}",
    )
    if not merger.baseline.hierarchy.consistent:
        notify(f"{names} are inconsistent before any cell is added, so logical measures have no value")
        return None
    if before := len(merger.classes) - len(merger.satisfiable):
        notify(f"{names} have unsatisfiable classes of their own ({before:,}), which do not count")
    return merger


def merge_of(
    comparison: Comparison, merger: "Merger", cells: Iterable[Cell], properties: bool = False
) -> "Merge":
    merge = merger.merge(cells, properties)
    if merge.limit:
        _warn(comparison, merge.limit)
    return merge


def _warn(comparison: Comparison, limit: object) -> None:
    comparison.note(f"some logical measures are only bounds: {limit}")


def _merged(comparison: Comparison) -> "tuple[Merger, Merge] | None":
    merger = comparison.task.shared(merger_of)
    return (merger, merge_of(comparison, merger, comparison.alignment.cells)) if merger else None


def _count_unsatisfiable(merger: "Merger", merge: "Merge") -> int:
    # Until the ontologies are classified, any class that the graph finds may have been unsatisfiable before.
    return 0 if merger.baseline.limit else len(merger.unsatisfiable(merge))


def _coherence(comparison: Comparison) -> Scores | None:
    if not (merged := _merged(comparison)):
        return None
    merger, merge = merged
    inconsistent = not merge.hierarchy.consistent
    coherent = not inconsistent and not _count_unsatisfiable(merger, merge)
    bounds: dict[str, Bound] = {}
    if merge.limit and not inconsistent:
        bounds = {"inconsistent": "lower", "coherent": "upper"} if coherent else {"inconsistent": "lower"}
    return Scores({"coherent": int(coherent), "inconsistent": int(inconsistent)}, bounds)


def _unsatisfiability(comparison: Comparison) -> Scores | None:
    if not (merged := _merged(comparison)) or not merged[1].hierarchy.consistent:
        return None
    merger, merge = merged
    bounds: dict[str, Bound] = (
        {"unsatisfiable_classes": "lower", "unsatisfiability": "lower"} if merge.limit else {}
    )
    if merger.baseline.limit:
        bounds["satisfiable_before"] = "upper"
    values = {
        "unsatisfiable_classes": _count_unsatisfiable(merger, merge),
        "satisfiable_before": len(merger.satisfiable),
    }
    return Scores(values, bounds)


def repair_of(comparison: Comparison) -> Repair | None:
    return comparison.shared(_find_repair)


def _find_repair(comparison: Comparison) -> Repair | None:
    from omkg.reasoning.repair import repair

    merger = comparison.task.shared(merger_of)
    found = repair(merger, comparison.alignment.cells) if merger else None
    if found and found.limit:
        _warn(comparison, found.limit)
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


def _own_subsumptions(task: MatchingTask) -> "Conservativity":
    from omkg.reasoning.entailment import Conservativity

    merger = task.shared(merger_of)
    assert merger
    return Conservativity(merger)


def _conservativity(comparison: Comparison) -> Scores | None:
    if not (merged := _merged(comparison)) or not merged[1].hierarchy.consistent:
        return None
    if not merged[1].limit:
        try:
            violations = comparison.task.shared(_own_subsumptions).violations(merged[1].hierarchy)
            return Scores({"conservativity_violations": violations})
        except LimitError as error:
            _warn(comparison, error)
    # The graph's new subsumptions prove nothing here: HermiT might find their classes unsatisfiable.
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
        "1 if the merge is consistent and makes no named class unsatisfiable, else 0.",
        f"{REPORT}, Def. 14",
        maximum=1,
    ),
    Measure(
        "inconsistent",
        "Inconsistent merges",
        "cost",
        "sum",
        "1 if the merge has no model at all, else 0. Classes and violations are then not counted.",
        f"{REPORT}, 3.1.5",
        integer=True,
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
LOGICAL = (COHERENCE, UNSATISFIABILITY, REPAIR, CONSERVATIVITY)


def repair_to_store(comparison: Comparison, families: Iterable[Family]) -> Repair | None:
    """Wherever coherence is stored, so are the conflicts that explain it."""
    asked = {COHERENCE.id, UNSATISFIABILITY.id, REPAIR.id} & {family.id for family in families}
    return repair_of(comparison) if asked and comparison.task.has("ontologies") else None
