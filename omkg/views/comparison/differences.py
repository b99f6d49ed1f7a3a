"""The tables of a comparison: its pairs with their significance, mean ranks, and the cells that differ."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from omkg.measures.results import SystemResults
from omkg.model.alignment import Cell
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.table import Table
from omkg.statistics.bootstrap import interval
from omkg.statistics.significance import CORRECTIONS, Ranks, Significance, friedman, mcnemar, wilcoxon, wins
from omkg.views.comparison.pairs import MCNEMAR, Procedure, SystemPairs
from omkg.views.comparison.resampling import resampled

# The errors that McNemar's test counts, by the counts that a measure is made of.
_COUNTED = {
    ("fn", "fp", "tp"): ("missed", "wrong"),
    ("fn", "tp"): ("missed",),
    ("fn",): ("missed",),
    ("tp",): ("missed",),
    ("fp",): ("wrong",),
}
_PAIR = ("a", "b", "test", "measure", "a_value", "b_value", "change", "low", "high", "gained", "lost")
_TEST = ("method", "a_wins", "b_wins", "p", "p_adjusted", "b_better", "winner", "a_missing", "b_missing")
_ALWAYS = ("p", "winner")
_CELL = ("test", "change", "verdict", "source", "relation", "target", "source_label", "target_label")


def pairs_table(compared: SystemPairs, procedure: Procedure, *, changes: bool = True) -> Table:
    """A row for each pair and measure, over all the cases. `changes` counts the cells gained and lost."""
    rows = [row for m in compared.measures for row in _pair_rows(compared, m, procedure, changes)]
    return _finished(rows, compared, procedure)


def tests_table(compared: SystemPairs, procedure: Procedure) -> Table:
    """A row for each pair, measure and case. The correction is for all of these rows."""
    if procedure.method not in (None, *MCNEMAR):
        raise OmkgError(f"{procedure.method} needs several cases; one case takes {', '.join(MCNEMAR)}")
    rows = [
        row | {"test": test}
        for measure in compared.measures
        for test in compared.tests
        for row in _pair_rows(replace(compared, tests=(test,)), measure, procedure, True)
    ]
    return _finished(rows, compared, procedure)


def _resampled(compared: SystemPairs, measure: Measure) -> Any:
    sides = compared.systems
    return resampled(
        measure, [side.observations(measure, compared.tests) for side in sides], sides[0].headline
    )


def _pair_rows(
    compared: SystemPairs, measure: Measure, procedure: Procedure, changes: bool
) -> Iterator[dict[str, Any]]:
    tests, sides = compared.tests, compared.systems
    method = _method(compared, measure, procedure)
    values = {side: side.score(measure, tests) for side in sides}
    scores = dict(zip(sides, _oriented(compared, measure), strict=True))
    drawn = _resampled(compared, measure) if len(tests) > 1 else None
    ranks = friedman_of(compared, measure) if method == "nemenyi" else None
    for a, b in compared.pairs:
        row: dict[str, Any] = {"a": a.name, "b": b.name, "measure": measure.id}
        row |= {"a_value": values[a], "b_value": values[b], "change": values[b] - values[a]}
        first, second = sides.index(a), sides.index(b)
        if drawn is not None:
            row["low"], row["high"] = interval(drawn[second] - drawn[first], procedure.alpha)
        if changes and compared.has_cells:
            row["lost"], row["gained"] = _cell_wins(a, b, tests, ("missed",))
        if any(side.absent for side in sides):
            row["a_missing"], row["b_missing"] = (
                len(set(side.absent).intersection(tests)) for side in (a, b)
            )
        if ranks:
            # The post-hoc test holds only once Friedman's has found a difference.
            leaning = ranks.means[first] - ranks.means[second] if ranks.p < procedure.alpha else 0
            row["outcome"] = Significance(*wins(scores[a], scores[b]), ranks.nemenyi(first, second), leaning)
        elif method == "wilcoxon":
            row["outcome"] = wilcoxon(scores[a], scores[b])
        elif method:
            row["outcome"] = mcnemar(*_cell_wins(a, b, tests, _counted(measure)), method)
        yield row | {"method": method}


def _counted(measure: Measure) -> tuple[str, ...]:
    """Empty for a measure, such as precision, that is no count of errors on cells that both systems share."""
    parts = measure.parts or (measure.id,)
    return _COUNTED.get(tuple(sorted(parts)), ())


def _method(compared: SystemPairs, measure: Measure, procedure: Procedure) -> str | None:
    """None where one case leaves nothing to test."""
    asked, several = procedure.method, len(compared.tests) > 1
    if asked is None:
        return "wilcoxon" if several else "mid-p" if compared.has_cells and _counted(measure) else None
    if asked not in MCNEMAR and not several:
        raise OmkgError(f"{asked} needs several cases; one case takes {', '.join(MCNEMAR)}")
    if asked in MCNEMAR and not _counted(measure):
        raise OmkgError(f"McNemar's test counts errors, so it suits F-measures and recall, not {measure.id}")
    return asked


def _finished(rows: list[dict[str, Any]], compared: SystemPairs, procedure: Procedure) -> Table:
    """With each measure's p-values corrected as one family."""
    for measure in compared.measures:
        family = [row for row in rows if row["measure"] == measure.id and "outcome" in row]
        correct = CORRECTIONS[correction_of(procedure) if family else "none"]
        for row, adjusted in zip(family, correct([row["outcome"].p for row in family]), strict=True):
            outcome = row.pop("outcome")
            row |= {name: getattr(outcome, name) for name in ("a_wins", "b_wins", "p", "b_better")}
            row["p_adjusted"] = adjusted
            if adjusted < procedure.alpha and outcome.leaning:
                row["winner"] = row["b" if outcome.leaning > 0 else "a"]
    columns = [name for name in _PAIR + _TEST if name in _ALWAYS or any(name in row for row in rows)]
    return Table.of(rows, columns, keys=tuple(name for name in _PAIR[:4] if name in columns))


def correction_of(procedure: Procedure) -> str:
    return "none" if procedure.method == "nemenyi" else procedure.correction


def _oriented(compared: SystemPairs, measure: Measure) -> list[list[float]]:
    return [
        [measure.sign * side.score(measure, [test]) for test in compared.tests] for side in compared.systems
    ]


def friedman_of(compared: SystemPairs, measure: Measure) -> Ranks:
    if len(compared.systems) < 3 or len(compared.tests) < 2:
        raise OmkgError("Friedman's test needs at least three systems and two test cases")
    return friedman(_oriented(compared, measure))


def ranks_table(compared: SystemPairs, procedure: Procedure) -> Table:
    """A row for each system and measure, the best mean rank first."""
    rows = []
    for measure in compared.measures:
        ranks, sides = friedman_of(compared, measure), compared.systems
        shared = {"critical_difference": ranks.critical_difference(procedure.alpha), "friedman_p": ranks.p}
        drawn = _resampled(compared, measure)
        for index in sorted(range(len(sides)), key=ranks.means.__getitem__):
            side, (low, high) = sides[index], interval(drawn[index], procedure.alpha)
            value = side.score(measure, compared.tests)
            row = {"system": side.name, "measure": measure.id, "value": value, "low": low, "high": high}
            missing = {"missing": len(set(side.absent).intersection(compared.tests))}
            rows.append(
                row | {"mean_rank": ranks.means[index]} | shared | (missing if _any_absent(sides) else {})
            )
    return Table.of(rows, keys=("system", "measure"))


def _any_absent(sides: Sequence[SystemResults]) -> bool:
    return any(side.absent for side in sides)


def _errors(side: SystemResults, test: str, kind: str) -> Set[Cell]:
    if not side.has_cells:
        raise OmkgError(f"the cells of {side.name} are not here: its results are published, or blind")
    return getattr(side.errors(test), kind)


def _cell_wins(
    a: SystemResults, b: SystemResults, tests: Sequence[str], kinds: Sequence[str]
) -> tuple[int, int]:
    """How many errors only b made, and how many only a."""
    made = [(_errors(a, test, kind), _errors(b, test, kind)) for test in tests for kind in kinds]
    return sum(len(of_b - of_a) for of_a, of_b in made), sum(len(of_a - of_b) for of_a, of_b in made)


def cells_table(compared: SystemPairs) -> Table:
    """What b gained and lost against a, the changes for the worse first."""
    changes = (
        ("lost", "right", "missed", True),
        ("gained", "wrong", "wrong", True),
        ("gained", "right", "missed", False),
        ("lost", "wrong", "wrong", False),
    )
    rows, named = [], ("a", "b") if len(compared.pairs) > 1 else ()
    for a, b in compared.pairs:
        for change, verdict, kind, worse in changes:
            erring, other = (b, a) if worse else (a, b)
            for test in compared.tests:
                cells = sorted(_errors(erring, test, kind) - _errors(other, test, kind))
                labels = erring.labels(test) if cells else {}
                for source, target, relation in cells:
                    said = (
                        test,
                        change,
                        verdict,
                        source,
                        relation,
                        target,
                        *map(labels.get, (source, target)),
                    )
                    rows.append(
                        dict(
                            zip(named, (a.name, b.name), strict=False), **dict(zip(_CELL, said, strict=True))
                        )
                    )
    return Table.of(rows, (*named, *_CELL))


TABLES: dict[str, Callable[[SystemPairs, Procedure], Table]] = {
    "pairs": pairs_table,
    "tests": tests_table,
    "ranks": ranks_table,
    "cells": lambda compared, _: cells_table(compared),
}
