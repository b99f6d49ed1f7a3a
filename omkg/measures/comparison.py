"""An alignment set against its task: the cells behind every number."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from omkg.measures.direction import orient
from omkg.measures.questions import as_submitted, asked, has_pools
from omkg.measures.spelling import pick, respell
from omkg.measures.task import MatchingTask, T, is_denial, without_denials
from omkg.model.alignment import DENIED, EQUIVALENT, NO_MATCH, Alignment, Cell, Cells
from omkg.model.ontology import KINDS


@dataclass(frozen=True, eq=False)
class Comparison:
    task: MatchingTask
    # Every submitted cell, in the scored direction and above the profile's threshold.
    alignment: Alignment
    # The cells that count: `found` is the right and the wrong ones, `expected` the right and the missed.
    found: Cells
    expected: Cells
    system: str = ""
    # What measures have to say about this alignment, each remark once.
    notes: dict[str, None] = field(default_factory=dict, repr=False)
    _shared: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def note(self, remark: str) -> None:
        self.notes[remark] = None

    def shared(self, build: Callable[["Comparison"], T]) -> T:
        """What `build` makes of this comparison, worked out once for all its families."""
        if build not in self._shared:
            self._shared[build] = build(self)
        return self._shared[build]

    @cached_property
    def proposed(self) -> Cells:
        """The cells that the profile lets count, whether or not a partial reference can judge them."""
        return self.task.scored(without_denials(self.alignment))

    @cached_property
    def tp(self) -> int:
        return sum(map(self.expected.__contains__, self.found))

    def by_kind(self) -> dict[str, "Comparison"]:
        """The same comparison for classes, properties and instances alone."""
        found, expected = _split(self.task, self.found), self.task.shared(_expected_by_kind)
        return {kind: replace(self, found=found[kind], expected=expected[kind]) for kind in KINDS}

    def verdicts(self) -> dict[str, Cells]:
        """Each submitted cell as right, wrong or ignored, and the reference's cells that were missed."""
        task = self.task
        verdicts: dict[str, dict[Cell, float]] = {"right": {}, "wrong": {}, "ignored": {}}
        seen: set[Cell] = set()
        for cell, confidence in self.alignment.cells.items():
            key = task.key(cell)
            counted = task.reference is not None and key in self.found
            if not task.profile.compare_relations:
                # Several cells may share a key, and the counts know only one of them.
                counted = counted and key not in seen and not is_denial(cell) and not task.drops(cell)
                seen.update([key] if counted else [])
            verdict = "ignored" if not counted else "right" if key in self.expected else "wrong"
            verdicts[verdict][cell] = confidence
        return {**verdicts, "missed": self._missed()}

    def _missed(self) -> Cells:
        missed = {key: confidence for key, confidence in self.expected.items() if key not in self.found}
        if self.task.profile.compare_relations or self.task.reference is None:
            return missed
        written = {self.task.key(cell): cell for cell in self.task.reference.cells}
        return {written[key]: confidence for key, confidence in missed.items()}


def judge(alignment: Alignment, task: MatchingTask, system: str = "") -> Comparison:
    alignment = as_submitted(alignment, task)
    if task.profile.minimum_confidence:
        alignment = _above(alignment, task.profile.minimum_confidence)
    alignment = orient(pick(respell(alignment, task), task), task)
    return Comparison(task, alignment, counted(without_denials(alignment), task), task.expected, system)


def counted(cells: Cells, task: MatchingTask) -> Cells:
    """Those that the profile lets count, and the reference can judge."""
    found = task.scored(cells)
    if task.reference is None or task.profile.completeness == "complete":
        return found
    return {cell: confidence for cell, confidence in found.items() if _is_judged(cell, task)}


def _above(alignment: Alignment, threshold: float) -> Alignment:
    """For a validator, a yes below the threshold is a no: the candidate was still judged."""
    if not alignment.decided:
        return alignment.above(threshold)
    cells = (
        (
            source,
            target,
            symbol if confidence >= threshold else DENIED + symbol.removeprefix(DENIED),
            confidence,
        )
        for source, target, symbol, confidence in alignment
    )
    return replace(alignment, cells=Alignment.of(cells).cells, only_equivalences=False)


def _is_judged(cell: Cell, task: MatchingTask) -> bool:
    """Whether a partial reference confirms or contradicts the cell."""
    source, target, relation = cell
    sources, targets = task.shared(_covered)
    ruled_out = (cell, (source, NO_MATCH, relation), (NO_MATCH, target, relation))
    return (
        cell in task.expected
        or (source, relation) in sources
        or (target, relation) in targets
        or not task.denied.isdisjoint(ruled_out)
    )


def _covered(task: MatchingTask) -> tuple[set[tuple[str, str]], ...]:
    """The entities, on each side declared complete, whose partners are all listed."""
    sources, targets = (
        {(cell[index], cell[2]) for cell in task.expected} if side in task.profile.completeness else set()
        for index, side in enumerate(("source", "target"))
    )
    questions = task.shared(asked) if has_pools(task) else ()
    return sources | {(each.source, EQUIVALENT) for each in questions if each.has_no_match}, targets


def _split(task: MatchingTask, cells: Cells) -> dict[str, dict[Cell, float]]:
    parts: dict[str, dict[Cell, float]] = {kind: {} for kind in KINDS}
    for cell, confidence in cells.items():
        if kind := task.kind(cell):
            parts[kind][cell] = confidence
    return parts


def _expected_by_kind(task: MatchingTask) -> dict[str, dict[Cell, float]]:
    return _split(task, task.expected)
