"""Precision, recall and F1 at each confidence threshold."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from omkg.formats.alignment.memory import AlignmentLike
from omkg.measures.comparison import judge
from omkg.measures.families import curves
from omkg.model.errors import OmkgError
from omkg.model.table import Table
from omkg.workflows.alignments.subjects import peers_of, tasks_of

if TYPE_CHECKING:
    from omkg.store.store import StoreLike


def sweep(
    *subjects: AlignmentLike,
    at: Iterable[float] = (),
    best: bool = False,
    store: "StoreLike" = None,
    **files: Any,
) -> Table:
    """A row for each system and each of its confidences, or each threshold `at`.

    A campaign's cases are pooled. `best` keeps each system's row with the highest F1.
    """
    thresholds = list(at)
    if not all(map(math.isfinite, thresholds)):
        raise OmkgError("a threshold must be a finite number")
    judged: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    sizes = []
    for task in tasks_of(subjects, store, **files):
        if task.reference is not None:
            sizes.append(len(task.expected))
            for system, alignment in peers_of(task).items():
                judged[system] += curves.judged(judge(alignment, task))
    if not sizes:
        raise OmkgError("a threshold sweep needs a reference")
    rows = []
    for system, cells in judged.items():
        points = curves.sweep(cells, sum(sizes))
        points = curves.at_thresholds(points, thresholds, sum(sizes)) if thresholds else points
        chosen = filter(None, [curves.best_threshold(points)]) if best else points
        rows += [{"system": system, **point._asdict()} for point in chosen]
    return Table.of(rows, ("system", *curves.ThresholdScores._fields), keys=("system", "threshold"))
