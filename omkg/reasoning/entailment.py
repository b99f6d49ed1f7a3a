"""Counting what alignments entail: within each ontology, and between the two."""

from collections.abc import Collection
from itertools import chain

from omkg.model.alignment import Cell
from omkg.reasoning.clock import UndecidedError
from omkg.reasoning.hierarchy import Hierarchy
from omkg.reasoning.merger import Merger
from omkg.reasoning.nodes import DATA, FORTH


def count_violations(merger: Merger, merged: Hierarchy) -> int:
    """New subsumptions between satisfiable classes of one ontology.

    The merge keeps every old subsumption, and all that is above a satisfiable class is
    satisfiable, so two counts for each class are enough.
    """
    if isinstance(merger.own_counts, str):
        raise UndecidedError(merger.own_counts)
    return sum(
        after - before
        for logic, own in zip(merger.knowledge.logics, merger.own_counts, strict=True)
        for name, before, after in zip(logic.classes, own, merged.count_above(logic.classes), strict=True)
        if not merged.is_empty(name)
    )


def count_entailed(merger: Merger, stated: Collection[Cell], asked: Collection[Cell]) -> tuple[int, str]:
    """How many asked cells are known to follow from the stated ones, and why more may.

    One that gives no axiom must itself be stated.
    """
    merge = merger.merge(stated)
    if merge.status.consistent is False:
        return len(asked), ""
    questions = [merger.inclusions(cell) for cell in asked if cell not in stated]
    proved, limit = merge.entailed(dict.fromkeys(chain.from_iterable(questions)))
    missing = sum(not axioms or not proved.issuperset(axioms) for axioms in questions)
    return len(asked) - missing, limit if missing else ""


def count_closures(
    merger: Merger, found: Hierarchy, expected: Hierarchy, given: Hierarchy
) -> tuple[int, int, int]:
    """New subsumptions across the ontologies: in both closures, in the first, and in the second."""
    both = first = second = 0
    for sign in ("", FORTH, DATA):
        source, target = (
            [role for role in logic.roles if role[0] == sign] if sign else logic.classes
            for logic in merger.knowledge.logics
        )
        for rows, columns in ((source, target), (target, source)):
            for blocks in zip(*(each.above(rows, columns) for each in (found, expected, given)), strict=True):
                # Both closures hold all that is given.
                old = sum(map(int.bit_count, blocks[2]))
                both += sum(map(int.bit_count, map(int.__and__, blocks[0], blocks[1]))) - old
                first += sum(map(int.bit_count, blocks[0])) - old
                second += sum(map(int.bit_count, blocks[1])) - old
    return both, first, second
