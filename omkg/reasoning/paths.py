"""Following edges between nodes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import chain

# The ends of the edges that start at each node.
Adjacent = Mapping[str, Sequence[str]]


def adjacent(edges: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = defaultdict(list)
    for start, end in edges:
        lists[start].append(end)
    return dict(lists)


def reach(nodes: Iterable[str], *lists: Adjacent, avoiding: AbstractSet[str] = frozenset()) -> set[str]:
    """The nodes and all that the lists lead to from them. A level at a time leaves the loops to the sets."""
    found: set[str] = set()
    level = set(nodes)
    while level := level - found - avoiding:
        found |= level
        level = set(chain.from_iterable(filter(None, chain(*[map(each.get, level) for each in lists]))))
    return found
