"""What a matcher asked of the simulated user, as the OAEI's interactive track reports it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from omkg.measures.comparison import judge
from omkg.measures.families.shares import classical, confusion, share
from omkg.measures.family import Family
from omkg.measures.spelling import respell
from omkg.measures.task import MatchingTask, without_denials
from omkg.model.alignment import UNKNOWN, Alignment, Cell, turn
from omkg.model.measure import Measure, Scores
from omkg.model.oracle import Dialogue, OracleKnowledge
from omkg.model.run import Observation

_SOURCE = "The SEALS client's oracle"


def _count(measure_id: str, label: str, definition: str) -> Measure:
    return Measure(measure_id, label, "neutral", "sum", definition, _SOURCE, integer=True)


def _answers(word: str, measure_id: str, label: str) -> Family:
    """A family for each answer, since a run may never get it, and its precision is then unknown."""
    true, false = f"oracle_true_{word}", f"oracle_false_{word}"
    definition = f"The share of the oracle's {word} answers that were right. No value if it gave none."
    return Family(
        f"oracle_{word}",
        (
            share(measure_id, label, true, {true: 1, false: 1}, definition, _SOURCE, direction="neutral"),
            _count(true, f"Oracle's right {word}", f"Distinct cells to which it rightly said {word}."),
            _count(false, f"Oracle's wrong {word}", f"Distinct cells to which it wrongly said {word}."),
        ),
    )


REQUESTS = Family(
    "oracle",
    tuple(
        replace(_count(*described), direction="cost")
        for described in (
            ("oracle_requests", "Oracle requests", "Requests to the oracle, repeated ones too."),
            ("oracle_cells", "Cells asked", "Distinct cells that the oracle was asked about."),
        )
    ),
)
YES = _answers("yes", "oracle_precision", "Oracle's precision")
NO = _answers("no", "oracle_negative_precision", "Oracle's negative precision")
_MEANINGS = ("|A ∩ O|, where O is R as the oracle's errors changed it.", "|A ∖ O|", "|O ∖ A|")
CHANGED = Family("oracle_reference", classical("oracle_reference", "Oracle-reference", _MEANINGS, _SOURCE))
INTERACTION = (REQUESTS, YES, NO, CHANGED)
# Those that a campaign's table shows.
HEADLINES = (
    "oracle_requests",
    "oracle_cells",
    "oracle_precision",
    "oracle_negative_precision",
    "oracle_reference_f1",
)


def knowledge_of(task: MatchingTask, error_rate: float) -> OracleKnowledge:
    """The whole reference, whatever part the profile scores, with entities as the ontologies write them."""
    assert task.reference is not None
    cells = without_denials(respell(task.reference, replace(task, reference=None, _shared={})))
    return OracleKnowledge(
        error_rate,
        frozenset(task.key(cell) for cell in cells if cell[2] != UNKNOWN),
        frozenset(cell[:2] for cell in cells if cell[2] == UNKNOWN),
        task.profile.compare_relations,
    )


def observe_dialogue(dialogue: Dialogue) -> Iterator[Observation]:
    yield _observed(REQUESTS, {"oracle_requests": dialogue.requests, "oracle_cells": len(dialogue.answers)})
    counts = Counter((answer.said, answer.truth) for answer in dialogue.answers)
    for family, said in ((YES, True), (NO, False)):
        _, true, false = family.measures
        if counts[said, said] or counts[said, not said]:
            yield _observed(family, {true.id: counts[said, said], false.id: counts[said, not said]})


def observe_changed(dialogue: Dialogue, alignment: Alignment, task: MatchingTask) -> Observation:
    """The scores against the reference with each wrong yes added, and each wrong no taken out."""
    assert task.reference is not None
    oriented = judge(alignment, task).alignment
    found = set(map(task.key, oriented.cells))
    denied = {task.key(way) for cell in _errors(dialogue, False, task) for way in (cell, turn(cell))}
    cells = {cell: value for cell, value in task.reference.cells.items() if task.key(cell) not in denied}
    # A question has no direction.
    cells |= {turn(c) if task.key(turn(c)) in found else c: 1.0 for c in _errors(dialogue, True, task)}
    reference = replace(task.reference, cells=cells, written=None, only_equivalences=False)
    compared = judge(oriented, replace(task, reference=reference, _shared={}))
    return _observed(CHANGED, confusion(CHANGED.id, compared.found.keys(), compared.expected.keys()))


def _errors(dialogue: Dialogue, said: bool, task: MatchingTask) -> list[Cell]:
    wrong = (answer.cell for answer in dialogue.answers if answer.said == said != answer.truth)
    return list(respell(Alignment.of(wrong), task).cells)


def _observed(family: Family, counts: dict[str, float]) -> Observation:
    return Observation(family.id, family.measures, family.completed(Scores(counts)))
