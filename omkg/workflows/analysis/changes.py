"""What changed between two releases of an alignment. No reference is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from omkg.formats.alignment.memory import AlignmentLike, as_alignment
from omkg.measures.comparison import judge
from omkg.measures.labels import side_labels
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.notices import notify, plural
from omkg.model.table import Table
from omkg.scoring.remarks import notify_briefly

# A pair's relations, each with its confidence.
Relations = dict[str, float]

_CHANGES = ("removed", "added", "relation", "confidence")
_STATES = ("old_relation", "old_confidence", "new_relation", "new_confidence")
_COLUMNS = ("change", "source", "target", *_STATES, "source_label", "target_label")


def changes(old: AlignmentLike, new: AlignmentLike, task: MatchingTask) -> Table:
    """A row for each cell that was removed or added, or whose relation or confidence is another."""
    before = judge(as_alignment(old, "old", task.profile.columns), task).alignment
    # The old release stands in for a reference, to settle the new one's direction and namespaces.
    against_old = MatchingTask(task.profile, before, task.load_source, task.load_target)
    after = judge(as_alignment(new, "new", task.profile.columns), against_old).alignment
    notify_briefly(f"{each.name}: {'; '.join(each.remarks)}" for each in (before, after) if each.remarks)
    was, now, labels = _by_pair(before, task), _by_pair(after, task), side_labels(task, after, before)
    rows = [
        {"source": pair[0], "target": pair[1], **row}
        | {
            "source_label": labels[0].get(pair[0], [None])[0],
            "target_label": labels[1].get(pair[1], [None])[0],
        }
        for pair in sorted(was.keys() | now.keys())
        for row in _differences(was.get(pair, {}), now.get(pair, {}))
    ]
    counts = Counter(row["change"] for row in rows)
    same = sum(map(len, now.values())) - (len(rows) - counts["removed"])
    notify(
        f"{plural(same, 'cell')} unchanged, {counts['removed']:,} removed, {counts['added']:,} added, "
        f"{counts['relation']:,} with another relation and {counts['confidence']:,} with another confidence"
    )
    return Table.of(sorted(rows, key=lambda row: _CHANGES.index(row["change"])), _COLUMNS)


def _by_pair(alignment: Alignment, task: MatchingTask) -> dict[tuple[str, str], Relations]:
    pairs: dict[tuple[str, str], Relations] = defaultdict(dict)
    for cell, confidence in alignment.cells.items():
        if not task.drops(cell):
            pairs[cell[:2]][cell[2]] = confidence
    return pairs


def _differences(old: Relations, new: Relations) -> Iterator[dict[str, Any]]:
    def row(change: str, before: str, after: str) -> dict[str, Any]:
        states = (before or None, old.get(before), after or None, new.get(after))
        return {"change": change, **dict(zip(_STATES, states, strict=True))}

    for symbol in sorted(old.keys() & new.keys()):
        if old[symbol] != new[symbol]:
            yield row("confidence", symbol, symbol)
    for gone, come in zip_longest(
        sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys()), fillvalue=""
    ):
        yield row("relation" if gone and come else "removed" if gone else "added", gone, come)
