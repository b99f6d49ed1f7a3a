"""Hits@k and mean reciprocal rank: how high the right target stands among the candidates."""

import math
import re
from collections import defaultdict

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import count
from omkg.measures.families.shares import share
from omkg.measures.family import Family
from omkg.model.candidates import Candidates
from omkg.model.measure import Measure, Scores

_SOURCE = "OAEI Bio-ML track"
QUESTIONS = count(
    "ranked_questions", "Ranking questions", "neutral", "Pairs of a source and its right target."
)


def _ranks(comparison: Comparison) -> list[float] | None:
    """The rank of each right answer, infinite where it is absent."""
    submitted, reference = comparison.alignment, comparison.task.reference
    if not isinstance(submitted, Candidates):
        if reference is not None:
            return _by_confidence(comparison)
        comparison.note("no ranks, since it has no column TgtCandidates and there is no reference")
        return None
    ranks = [
        ((source, answer), ranked.index(answer) + 1 if answer in ranked else math.inf)
        for source, answer, ranked in submitted.questions
    ]
    if not isinstance(reference, Candidates):
        return [rank for _, rank in ranks]
    # The organisers' questions count, so leaving out the hard rows, or repeating one, gains nothing.
    answered = dict(reversed(ranks))
    return [answered.get(question[:2], math.inf) for question in reference.questions]


def _by_confidence(comparison: Comparison) -> list[float]:
    """In a plain alignment, a right cell competes with the wrong cells of its source."""
    ranks: list[float] = [math.inf] * (len(comparison.expected) - comparison.tp)
    wrong_above: dict[str, int] = defaultdict(int)
    for cell in sorted(comparison.found, key=comparison.found.__getitem__, reverse=True):
        if cell in comparison.expected:
            ranks.append(wrong_above[cell[0]] + 1)
        else:
            wrong_above[cell[0]] += 1
    return ranks


def _family(measure: Measure, total: Measure, k: int | None) -> Family:
    def compute(comparison: Comparison) -> Scores | None:
        ranks = comparison.shared(_ranks)
        if ranks is None:
            return None
        points = sum(1 / rank if k is None else rank <= k for rank in ranks)
        return Scores({total.id: points, QUESTIONS.id: len(ranks)})

    return Family(measure.id, (measure, total, QUESTIONS), compute)


def hits_family(name: str) -> Family | None:
    """Hits@k for any k, spelt `hits_at_3` or `hits@3`."""
    found = re.fullmatch(r"hits(?:_at_|@|_?)([1-9]\d{0,5})", name)
    if not found:
        return None
    k = int(found[1])
    total = count(
        f"within_{k}",
        f"Answers within rank {k}",
        "benefit",
        f"Questions whose answer has rank {k} or better.",
    )
    definition = f"{total.id} / {QUESTIONS.id}. Ties rank in the file's order."
    return _family(share(f"hits_at_{k}", f"Hits@{k}", total.id, QUESTIONS.id, definition, _SOURCE), total, k)


_RECIPROCALS = Measure(
    "reciprocal_ranks", "Reciprocal ranks", "benefit", "sum", "Σ 1 / rank; 0 for an absent answer."
)
_MRR = share(
    "mrr",
    "Mean reciprocal rank",
    _RECIPROCALS.id,
    QUESTIONS.id,
    "reciprocal_ranks / ranked_questions",
    _SOURCE,
)


def _questions(comparison: Comparison) -> Scores | None:
    ranks = comparison.shared(_ranks)
    return None if ranks is None else Scores({QUESTIONS.id: len(ranks)})


HITS = (
    Family(QUESTIONS.id, (QUESTIONS,), _questions),
    _family(_MRR, _RECIPROCALS, None),
    *filter(None, (hits_family(f"hits@{k}") for k in (1, 5, 10))),
)
