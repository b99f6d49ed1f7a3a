"""Drawing a sheet of cells for someone to judge."""

import heapq
from collections.abc import Iterator, Mapping
from typing import Any

from omkg.formats.alignment.memory import AlignmentLike, File
from omkg.formats.alignment.samples import COLUMNS, FIND, JUDGE
from omkg.measures.comparison import judge
from omkg.measures.families.sampling import cell_place, draw, place
from omkg.measures.labels import side_labels
from omkg.measures.task import MatchingTask
from omkg.model.alignment import EQUIVALENT, local_name
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.names import Names
from omkg.model.namespaces import OWL
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.scoring.preparing import stated_rules
from omkg.workflows.alignments.subjects import peers_of, tasks_of

# A spreadsheet would round a longer one, or group its digits.
HIGHEST_SEED = 999


def sample(
    *subjects: AlignmentLike,
    size: int = 100,
    entities: int = 0,
    seed: int = 1,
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
    """A sheet with `size` cells of each alignment to judge, and `entities` sources to find targets for.

    It does not say who proposed a cell, and its rows are in random order, so a judge may stop early.

    >>> omkg.sample([("a", "x")], size=1)["task"]
    ['judge']
    """
    scoring = stated_rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    if size < 1 or entities < 0 or not 0 <= seed <= HIGHEST_SEED:
        raise OmkgError(
            f"the size must be 1 or more, the entities 0 or more, and the seed 0 to {HIGHEST_SEED}"
        )
    rows = [
        {"test": task.name or None, "seed": seed} | row
        for task in tasks_of(subjects, store, reference, source, target, scoring)
        for row in (*_to_judge(task, size, seed), *_to_find(task, entities, seed))
    ]
    return Table.of(rows, COLUMNS)


def _to_judge(task: MatchingTask, size: int, seed: int) -> Iterator[dict[str, Any]]:
    drawn = {
        cell
        for alignment in peers_of(task).values()
        for cell in draw(judge(alignment, task).proposed, size, seed)
    }
    sources, targets = side_labels(task, *peers_of(task).values())
    for source, target, relation in sorted(drawn, key=lambda cell: cell_place(seed, cell)):
        labels = {"source_label": _label(sources, source), "target_label": _label(targets, target)}
        yield {"task": JUDGE, "source": source, "relation": relation, "target": target} | labels


def _to_find(task: MatchingTask, number: int, seed: int) -> Iterator[dict[str, Any]]:
    """Recall needs true cells that were found with no regard to any system."""
    if not number:
        return
    if not task.source:
        raise OmkgError("entities are drawn from the source ontology; give it with `source=`")
    names = (
        name for name in task.source.kinds if not name.startswith(OWL) and name not in task.source.unaligned
    )
    labels = side_labels(task)[0]
    for name in heapq.nsmallest(number, names, key=lambda name: place(seed, [name])):
        yield {
            "task": FIND,
            "source": name,
            "source_label": _label(labels, name),
            "relation": EQUIVALENT,
        }


def _label(labels: Mapping[str, tuple[str, ...]], entity: str) -> str:
    return next(iter(labels.get(entity, ())), local_name(entity))
