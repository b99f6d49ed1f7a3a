"""Each stored system's scores at every confidence threshold, from its cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from statistics import fmean
from weakref import WeakKeyDictionary

from omkg.graph.alignments.cells import LINKS, alignment_iri
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import known
from omkg.measures.families import curves
from omkg.views.results import NoDataError, Participant, Selection

_CONFIDENCES = """SELECT ?confidence (COUNT(*) AS ?cells) {
    GRAPH $alignment { $alignment $link ?cell . ?cell align:measure ?confidence }
} GROUP BY ?confidence"""
_MISSED = "SELECT (COUNT(*) AS ?cells) { GRAPH $alignment { $alignment omkg:falseNegative ?cell } }"


@dataclass(frozen=True)
class Judged:
    """One run's counted cells, each as its confidence and whether it is right."""

    cells: Sequence[tuple[float, bool]]
    expected: int


@dataclass(frozen=True)
class Sweep:
    participant: Participant
    cases: tuple[Judged, ...]

    @cached_property
    def points(self) -> list[curves.ThresholdScores]:
        """Over all the cases together, as in a micro-average."""
        return curves.sweep(chain.from_iterable(case.cells for case in self.cases), self._expected)

    @property
    def graded(self) -> bool:
        return len(self.points) > 1

    def at(self, thresholds: Sequence[float]) -> list[curves.ThresholdScores]:
        return curves.at_thresholds(self.points, thresholds, self._expected)

    @property
    def best(self) -> curves.ThresholdScores:
        return curves.best_threshold(self.points) or self.at([0.0])[0]

    def curve(self, steps: int) -> list[float]:
        """The precision at even steps of recall, averaged over the cases that have anything to find."""
        each = [
            curves.precision_recall_curve(curves.sweep(case.cells, case.expected), steps)
            for case in self.cases
            if case.expected
        ]
        return [fmean(curve[step][1] for curve in each) if each else 0.0 for step in range(steps + 1)]

    @property
    def _expected(self) -> int:
        return sum(case.expected for case in self.cases)


# Cells are costly to read, and a report draws on them several times.
_judged_cases: WeakKeyDictionary[Participant, tuple[Judged, ...]] = WeakKeyDictionary()


def read_sweeps(selection: Selection) -> list[Sweep]:
    """Of each participant's first runs, the best F1 first."""
    if not selection.participants:
        raise NoDataError(f"no such system of {selection.title} has readable results")
    if not selection.has_cells() or not selection.holds("tp"):
        raise NoDataError(
            f"this needs judged cells; those of {selection.title} are blind or were never stored"
        )
    for each in selection.participants:
        if each not in _judged_cases:
            _judged_cases[each] = tuple(_judged(each.reader, run) for run in each.first_runs.values())
    sweeps = [Sweep(each, _judged_cases[each]) for each in selection.participants]
    return sorted(sweeps, key=lambda sweep: -sweep.points[-1].f1 if sweep.points else 0)


def _judged(reader: Reader, run: StoredRun) -> Judged:
    alignment = alignment_iri(run.iri)
    cells = [
        cell
        for verdict in ("right", "wrong")
        for row in reader.select(_CONFIDENCES, alignment=alignment, link=known(LINKS[verdict]))
        for cell in [(row["confidence"], verdict == "right")] * row["cells"]
    ]
    missed = sum(reader.select(_MISSED, alignment=alignment).column("cells"))
    return Judged(cells, missed + sum(right for _, right in cells))
