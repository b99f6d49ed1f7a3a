"""Precision and recall where a cell counts if the other alignment entails it."""

from dataclasses import replace

from omkg.measures.comparison import Comparison
from omkg.measures.families.coherence import merger_of, note_limit
from omkg.measures.families.compliance import COUNTS, EXPECTED, FOUND, REPORT, count, counts
from omkg.measures.families.shares import classical, share
from omkg.measures.family import Family
from omkg.model.measure import Bound, Scores

# An unsatisfiable class is below everything, so incoherence raises recall.
_CAVEAT = ("unsatisfiable_classes", "inconsistent")


def _semantic(comparison: Comparison) -> Scores | None:
    from omkg.reasoning.entailment import count_entailed

    if not (merger := merger_of(comparison)):
        return None
    found, expected = comparison.found, comparison.expected
    values = counts(comparison)
    bounds: dict[str, Bound] = {}
    for name, ratio, stated, asked in (
        ("entailed_found", "semantic_precision", expected, found),
        ("entailed_expected", "semantic_recall", found, expected),
    ):
        values[name], limit = count_entailed(merger, stated, asked)
        if limit:
            note_limit(comparison, limit)
            bounds |= {name: "lower", ratio: "lower"}
        merge = merger.merge(stated)
        if stated is expected and (merge.status.consistent is False or merger.unsatisfiable(merge)):
            comparison.note("the reference is itself incoherent, which raises semantic precision")
    return Scores(values, bounds)


def _restricted(comparison: Comparison) -> Scores | None:
    from omkg.reasoning.entailment import count_closures

    if not (merger := merger_of(comparison)):
        return None
    hierarchies = []
    for cells in ((), comparison.expected, comparison.found):
        classified = merger.merge(cells).classification(properties=True)
        if classified.limit:
            comparison.note(
                f"restricted semantic measures need whole closures and have no value: {classified.limit}"
            )
            return None
        hierarchies.append(classified.hierarchy)
    both, found, expected = count_closures(merger, *reversed(hierarchies))
    prefix = "restricted_semantic"
    return Scores({f"{prefix}_tp": both, f"{prefix}_fp": found - both, f"{prefix}_fn": expected - both})


_SOURCE = f"{REPORT}, Def. 13"
_ACROSS = "Subsumptions between named entities of the two ontologies that follow from "
SEMANTIC = (
    Family(
        "semantic",
        (
            share(
                "semantic_precision",
                "Semantic precision",
                "entailed_found",
                FOUND,
                "|A ∩ Cn(R)| / |A|",
                _SOURCE,
            ),
            share(
                "semantic_recall",
                "Semantic recall",
                "entailed_expected",
                EXPECTED,
                "|Cn(A) ∩ R| / |R|",
                _SOURCE,
                shown_with=_CAVEAT,
            ),
            count("entailed_found", "Cells that the reference entails", "benefit", "|A ∩ Cn(R)|"),
            count("entailed_expected", "Reference cells entailed", "benefit", "|Cn(A) ∩ R|"),
            *COUNTS,
        ),
        _semantic,
        needs=("reference", "ontologies"),
    ),
    Family(
        "restricted_semantic",
        tuple(
            replace(measure, shown_with=_CAVEAT) if measure.id.endswith("recall") else measure
            for measure in classical(
                "restricted_semantic",
                "Restricted semantic",
                (_ACROSS + "both A and R.", _ACROSS + "A alone.", _ACROSS + "R alone."),
                f"{REPORT}, 3.1.4",
            )
        ),
        _restricted,
        needs=("reference", "ontologies"),
    ),
)
