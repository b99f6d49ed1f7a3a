"""What explained cells add up to: errors by kind, scores by relation, and which relations are confused."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from omkg.measures.families.compliance import COUNTS, F1, PRECISION, RECALL, SIZE
from omkg.model.alignment import BROADER, EQUIVALENT, NARROWER
from omkg.model.measure import Ratio
from omkg.model.rows import BOUND_SUFFIX, Row
from omkg.model.run import (
    ERROR_KINDS,
    ERROR_VERDICTS,
    OTHER_PARTNER,
    SIBLING,
    TOO_GENERAL,
    TOO_SPECIFIC,
    UNDETERMINED,
)

# The number of cells by verdict and kind, or by the expected and the found relation. It adds up over runs.
Tally = Counter[tuple[str, str]]

RELATION_MEASURES = {measure.id: measure for measure in (SIZE, *COUNTS, PRECISION, RECALL, F1)}
# Stands for the cell that one side lacks. No relation is blank.
_NONE = ""
_NEED_HIERARCHY = (TOO_GENERAL, TOO_SPECIFIC, SIBLING, OTHER_PARTNER)
_USUAL = (EQUIVALENT, NARROWER, BROADER)


def tally_errors(cells: Iterable[Row]) -> Tally:
    return Counter((cell["verdict"], cell["error"]) for cell in cells if cell["verdict"] in ERROR_VERDICTS)


def error_rows(tally: Tally) -> Iterator[Row]:
    """A row for the wrong cells and one for the missed. An undetermined error may be of any of four kinds."""
    for verdict in ERROR_VERDICTS:
        row: dict[str, Any] = {
            "verdict": verdict,
            "cells": sum(n for key, n in tally.items() if key[0] == verdict),
        }
        row |= {kind: tally[verdict, kind] for kind in ERROR_KINDS}
        if sum(row[kind] for kind in ERROR_KINDS) < row["cells"]:
            # Some run's errors are not sorted.
            row |= dict.fromkeys(ERROR_KINDS)
        elif row[UNDETERMINED]:
            row |= {kind + BOUND_SUFFIX: "lower" for kind in _NEED_HIERARCHY if row[kind]}
            row |= {kind: None for kind in _NEED_HIERARCHY if not row[kind]}
        yield row


def tally_relations(cells: Iterable[Row]) -> Tally:
    """Each cell of one run counts once: a pair's missed and wrong relations are coupled one to one."""
    tally: Tally = Counter()
    errors: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for cell in cells:
        if cell["verdict"] == "right":
            tally[cell["relation"], cell["relation"]] += 1
        elif cell["verdict"] in ERROR_VERDICTS:
            errors[cell["source"], cell["target"]][cell["verdict"] == "wrong"].append(cell["relation"])
    for sides in errors.values():
        missed, wrong = (sorted(relations, key=_order) for relations in sides)
        tally.update(zip_longest(missed, wrong, fillvalue=_NONE))
    return tally


def relations_in(tally: Tally) -> list[str]:
    return sorted({relation for key in tally for relation in key} - {_NONE}, key=_order)


def relation_rows(tally: Tally) -> Iterator[Row]:
    """A quotient with nothing to divide by has no value."""
    expected, found = _margins(tally)
    for relation in relations_in(tally):
        tp, size = tally[relation, relation], found[relation]
        counts = {"size": size, "tp": tp, "fp": size - tp, "fn": expected[relation] - tp}
        quotients = {
            name: ratio.of(counts) if ratio.terms(counts)[1] else None
            for name, measure in RELATION_MEASURES.items()
            if isinstance(ratio := measure.aggregate, Ratio)
        }
        yield {"relation": relation, **counts, **quotients}


def confusion_rows(tally: Tally, relations: list[str]) -> Iterator[Row]:
    """A row for each expected relation and a column for each found one, and one more of each for no cell."""
    for expected in (*relations, _NONE):
        row = {"expected": expected or "none"} | {
            f"found {each}": tally[expected, each] for each in relations
        }
        yield row | {"not found": tally[expected, _NONE] if expected else None}


def _margins(tally: Tally) -> tuple[Counter[str], Counter[str]]:
    margins: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for key, cells in tally.items():
        for margin, relation in zip(margins, key, strict=True):
            margin[relation] += cells
    return margins


def _order(relation: str) -> tuple[int, str]:
    return _USUAL.index(relation) if relation in _USUAL else len(_USUAL), relation
