"""Precision, recall and F1 at each confidence threshold."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from omkg.measures import curves
from omkg.measures.comparison import compare
from omkg.model.errors import OmkgError
from omkg.model.table import Table
from omkg.workflows.entrants import peers_of, tasks_of
from omkg.workflows.score import Cells

if TYPE_CHECKING:
    from omkg.graph.store import Where


def sweep(
    *subjects: Cells, at: Iterable[float] = (), best: bool = False, store: "Where" = None, **files: Any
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
                judged[system] += curves.judged(compare(alignment, task))
    if not sizes:
        raise OmkgError("a threshold sweep needs a reference")
    rows = []
    for system, cells in judged.items():
        points = curves.sweep(cells, sum(sizes))
        points = curves.at_thresholds(points, thresholds, sum(sizes)) if thresholds else points
        chosen = filter(None, [curves.best_threshold(points)]) if best else points
        rows += [{"system": system, **point._asdict()} for point in chosen]
    return Table.of(rows, ("system", *curves.Point._fields), keys=("system", "threshold"))
