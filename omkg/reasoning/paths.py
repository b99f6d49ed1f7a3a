"""Following edges between nodes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet

# The ends of the edges that start at each node.
Adjacent = Mapping[str, Sequence[str]]


def adjacent(edges: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = defaultdict(list)
    for start, end in edges:
        lists[start].append(end)
    return dict(lists)


def joined(many: Adjacent, few: Adjacent) -> dict[str, Sequence[str]]:
    return {**many, **{node: [*many.get(node, ()), *ends] for node, ends in few.items()}}


def reach(nodes: Iterable[str], *lists: Adjacent, avoiding: AbstractSet[str] = frozenset()) -> set[str]:
    """The nodes and all that the lists lead to from them. A level at a time leaves the loops to the sets."""
    found: set[str] = set()
    level = set(nodes)
    while level := level - found - avoiding:
        found |= level
        last, level = level, set()
        for each in lists:
            level.update(*filter(None, map(each.get, last)))
    return found
