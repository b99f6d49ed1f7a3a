"""Hits@k and mean reciprocal rank: how high the right target stands among the candidates, and rejections."""

import math
import re
from collections import Counter

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import count
from omkg.measures.families.shares import share
from omkg.measures.family import Family
from omkg.measures.questions import asked, has_pools, in_even_blocks
from omkg.model.alignment import NO_MATCH
from omkg.model.candidates import Question, Rankings
from omkg.model.measure import Measure, Scores
from omkg.model.notices import plural

_SOURCE = "OAEI Bio-ML track"
QUESTIONS = count(
    "ranked_questions", "Ranking questions", "neutral", "Pairs of a source and its right target."
)


def _ranks(comparison: Comparison) -> list[float] | None:
    """The rank of each right answer, infinite where it is absent."""
    submitted, task = comparison.alignment, comparison.task
    if not isinstance(submitted, Rankings):
        if not any(question.answer for question in task.shared(asked)) and task.reference is None:
            comparison.note("no ranks, since it has no column TgtCandidates and there is no reference")
            return None
        # A threshold has cut cells, but not the rows that the file had.
        blocks = None if task.profile.minimum_confidence else in_even_blocks(submitted, task)
        if blocks is None:
            return _by_confidence(comparison)
        submitted = blocks
    # The organisers' questions count, so leaving out the hard rows, or repeating one, gains nothing.
    if unanswered := sum(not question.answer for question in submitted.questions):
        comparison.note(f"{plural(unanswered, 'question')} not ranked, since no answer is known")
        if unanswered == len(submitted.questions):
            return None
    ranked = (question for question in submitted.questions if question.answer not in ("", NO_MATCH))
    return [question.rank(task.profile.tie_rule) or math.inf for question in ranked]


def _by_confidence(comparison: Comparison) -> list[float]:
    """In a plain alignment, a right cell competes with the wrong cells of its source."""
    task, cells = comparison.task, list(comparison.found)
    scores = tuple(comparison.found.values()) if comparison.alignment.graded else ()
    questions = task.shared(asked)
    right = {question[:2] for question in questions}
    ranks: dict[tuple[str, str], float] = {}
    wrong_above: Counter[str] = Counter()
    for at in Question("", candidates=tuple(cell[1] for cell in cells), scores=scores).order(
        task.profile.tie_rule
    ):
        pair = cells[at][:2]
        if cells[at] in comparison.expected or (task.pool is not None and pair in right):
            ranks.setdefault(pair, wrong_above[pair[0]] + 1)
        else:
            wrong_above[pair[0]] += 1
    if not has_pools(task):
        return [ranks[cell[:2]] if cell in comparison.found else math.inf for cell in comparison.expected]
    return [ranks.get(each[:2], math.inf) for each in questions if each.answer not in ("", NO_MATCH)]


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
    definition = f"{total.id} / {QUESTIONS.id}."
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


def _rejections(comparison: Comparison) -> Scores | None:
    submitted, task = comparison.alignment, comparison.task
    questions = submitted.questions if isinstance(submitted, Rankings) else task.shared(asked)
    unmatched = [question.source for question in questions if question.has_no_match]
    unmatched += {source for source, target, _ in task.denied if target == NO_MATCH}
    if not unmatched:
        comparison.note("no rejection rate, since no source is known to have no match")
        return None
    matched = {cell[0] for cell in comparison.proposed}
    return Scores(
        {_REJECTED.id: sum(each not in matched for each in unmatched), _UNMATCHED.id: len(unmatched)}
    )


_UNMATCHED = count("unmatched_questions", "Unmatched questions", "neutral", "Sources known to have no match.")
_REJECTED = count("rejections", "Rejections", "benefit", "Those for which no candidate is accepted.")
_REJECTION_RATE = share(
    "rejection_rate",
    "Rejection rate",
    _REJECTED.id,
    _UNMATCHED.id,
    "rejections / unmatched_questions",
    _SOURCE,
)

HITS = (
    Family(QUESTIONS.id, (QUESTIONS,), _questions),
    _family(_MRR, _RECIPROCALS, None),
    *filter(None, (hits_family(f"hits@{k}") for k in (1, 5, 10))),
    # A matcher that crashed has rejected nothing.
    Family(_REJECTION_RATE.id, (_REJECTION_RATE, _REJECTED, _UNMATCHED), _rejections, counts_missing=False),
)
