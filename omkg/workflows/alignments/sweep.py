"""Precision, recall and F1 at each confidence threshold."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from omkg.formats.alignment.memory import AlignmentLike, File
from omkg.measures.comparison import judge
from omkg.measures.families import curves
from omkg.model.errors import OmkgError
from omkg.model.excerpts import excerpt
from omkg.model.location import StoreLike
from omkg.model.names import Names
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.scoring.preparing import stated_rules
from omkg.workflows.alignments.subjects import campaign_in, peers_of, tasks_of
from omkg.workflows.campaigns.stored_files import unreadable_cases


def sweep(
    *subjects: AlignmentLike,
    at: Iterable[float] = (),
    best: bool = False,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    store: StoreLike = None,
) -> Table:
    """A row for each system and each of its confidences, or each threshold `at`.

    A campaign's cases are pooled. `best` keeps each system's row with the highest F1.

    >>> omkg.sweep([("a", "x", 0.9), ("b", "z", 0.4)], reference=[("a", "x")], best=True)["threshold"]
    [0.9]
    """
    scoring = stated_rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    thresholds = list(at)
    if not all(map(math.isfinite, thresholds)):
        raise OmkgError("a threshold must be a finite number")
    judged: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    sizes = {}
    for task in tasks_of(subjects, store, reference, source, target, scoring):
        if task.reference is not None:
            sizes[task.name] = len(task.expected)
            for system, alignment in peers_of(task).items():
                judged[system] += curves.judged(judge(alignment, task))
    if not sizes:
        raise OmkgError("a threshold sweep needs a reference")
    campaign, rows = campaign_in(subjects), []
    unreadable = unreadable_cases(store, campaign) if campaign else set()
    for system, cells in judged.items():
        if unscored := [case for case in sizes if (system, case) in unreadable]:
            notify(f"{system} is swept without {excerpt(', '.join(unscored))}, where its file is unreadable")
        expected = sum(size for case, size in sizes.items() if case not in unscored)
        points = curves.sweep(cells, expected)
        points = curves.at_thresholds(points, thresholds, expected) if thresholds else points
        chosen = filter(None, [curves.best_threshold(points)]) if best else points
        rows += [{"system": system, **point._asdict()} for point in chosen]
    return Table.of(rows, ("system", *curves.ThresholdScores._fields), keys=("system", "threshold"))
