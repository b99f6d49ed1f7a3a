"""Relaxed precision and recall: a near miss earns part of a point."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import COUNTS, EXPECTED, FOUND, REPORT, counts
from omkg.measures.families.shares import share
from omkg.measures.families.weighted import strength
from omkg.measures.family import Family
from omkg.model.alignment import BROADER, EQUIVALENT, NARROWER, Cell, Cells
from omkg.model.measure import Measure, Scores

# Where a found entity stands to the reference's: itself, a direct child, or a direct parent.
SAME, SPECIFIC, GENERAL = range(3)
Parents = Mapping[str, tuple[str, ...]]


class Proximity(NamedTuple):
    """The factors of the Alignment API's ExtPREvaluator."""

    source: tuple[float, float, float]
    target: tuple[float, float, float]
    # For = confused with <, for = confused with >, and for any other two relations.
    relation: tuple[float, float, float]
    graded: bool = True

    def of_relations(self, first: str, second: str) -> float:
        confused = {first, second}
        if len(confused) == 1:
            return 1
        return self.relation[
            0 if confused == {EQUIVALENT, NARROWER} else 1 if confused == {EQUIVALENT, BROADER} else 2
        ]

    def of_confidences(self, first: float, second: float) -> float:
        return 1 - abs(strength(first) - strength(second)) if self.graded else float(first > 0 and second > 0)


PROXIMITIES = {
    "symmetric_overlap": Proximity((1, 0.5, 0.5), (1, 0.5, 0.5), (0.5, 0.5, 0)),
    "effort_overlap": Proximity((1, 0.6, 0.4), (1, 0.6, 0.4), (0.5, 0.5, 0.5), graded=False),
    "precision_overlap": Proximity((1, 0.5, 1), (1, 1, 0.5), (0.5, 1, 0)),
    "recall_overlap": Proximity((1, 1, 0.5), (1, 0.5, 1), (1, 0.5, 0)),
}


def _neighbours(
    found: Cells, expected: Cells, parents: tuple[Parents, ...]
) -> Iterator[tuple[Cell, Cell, int, int]]:
    """Found and reference cells at most a step apart on each side. Joins go up: children can be many."""

    def keys(cell: Cell, steps: tuple[int, int], climbs: int) -> Iterator[tuple[str, ...]]:
        return product(
            *(
                parents[side].get(cell[side], ()) if steps[side] == climbs else cell[side : side + 1]
                for side in (0, 1)
            )
        )

    for source_step, target_step in product((SAME, SPECIFIC, GENERAL), repeat=2):
        steps = source_step, target_step
        index = defaultdict(list)
        for cell in expected:
            for key in keys(cell, steps, GENERAL):
                index[key].append(cell)
        for cell in found:
            for key in keys(cell, steps, SPECIFIC):
                for other in index.get(key, ()):
                    yield cell, other, source_step, target_step


def best_pairing(weights: Mapping[tuple[Cell, Cell], float]) -> float:
    """The greatest total weight of pairs that use no cell twice."""
    left, right = (Counter(pair[side] for pair in weights) for side in (0, 1))
    contested = {pair: weight for pair, weight in weights.items() if left[pair[0]] + right[pair[1]] > 2}
    total = sum(weight for pair, weight in weights.items() if pair not in contested)
    if not contested:
        return total

    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    found, expected = (list(dict.fromkeys(pair[side] for pair in contested)) for side in (0, 1))
    row, column = ({cell: place for place, cell in enumerate(cells)} for cells in (found, expected))
    # Whole-number costs, which the solver needs to be sure to end. Each row has a spare column worth nothing.
    unit = 10**9
    entries = [(2 * unit - round(weight * unit), row[a], column[r]) for (a, r), weight in contested.items()]
    entries += [(2 * unit, place, len(expected) + place) for place in range(len(found))]
    costs, rows, columns = zip(*entries, strict=True)
    pairs = zip(
        *min_weight_full_bipartite_matching(csr_array((costs, (rows, columns)), dtype=float)), strict=True
    )
    return total + sum(contested[found[a], expected[r]] for a, r in pairs if r < len(expected))


def _score(comparison: Comparison) -> Scores:
    found, expected, task = comparison.found, comparison.expected, comparison.task
    near = list(
        _neighbours(found, expected, tuple(side.parents for side in (task.source, task.target) if side))
    )
    values = counts(comparison)
    for name, proximity in PROXIMITIES.items():
        weights: dict[tuple[Cell, Cell], float] = {}
        for cell, other, source_step, target_step in near:
            weight = (
                1.0
                if cell == other
                else proximity.source[source_step]
                * proximity.target[target_step]
                * proximity.of_relations(cell[2], other[2])
                * proximity.of_confidences(found[cell], expected[other])
            )
            if weight > weights.get((cell, other), 0):
                weights[cell, other] = weight
        values[name] = best_pairing(weights)
    return Scores(values)


_SOURCE = f"{REPORT}, Def. 9 to 11; factors from the Alignment API"


def _relaxed(measure_id: str, label: str, overlap: str) -> Measure:
    whole, size = (FOUND, "|A|") if measure_id.endswith("precision") else (EXPECTED, "|R|")
    return share(measure_id, label, overlap, whole, f"{overlap} / {size}", _SOURCE)


def _overlap(measure_id: str, label: str) -> Measure:
    definition = f"The total {label.lower()} proximity of the best one-to-one pairing of A with R."
    return Measure(measure_id, f"{label} overlap", "benefit", "sum", definition, _SOURCE)


RELAXED = Family(
    "relaxed",
    (
        _relaxed("relaxed_precision", "Relaxed precision", "symmetric_overlap"),
        _relaxed("relaxed_recall", "Relaxed recall", "symmetric_overlap"),
        _relaxed("effort_precision", "Correction-effort precision", "effort_overlap"),
        _relaxed("effort_recall", "Correction-effort recall", "effort_overlap"),
        _relaxed("oriented_precision", "Oriented precision", "precision_overlap"),
        _relaxed("oriented_recall", "Oriented recall", "recall_overlap"),
        _overlap("symmetric_overlap", "Symmetric"),
        _overlap("effort_overlap", "Correction-effort"),
        _overlap("precision_overlap", "Precision-oriented"),
        _overlap("recall_overlap", "Recall-oriented"),
        *COUNTS,
    ),
    _score,
    needs=("reference", "ontologies"),
)
