"""Places for the nodes and edges of a directed graph without cycles, in layers from the top down."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

from omkg.ranking.precedence import Edge

Point = tuple[float, float]

HEIGHT, PITCH, GAP, MARGIN, LANE = 36.0, 72.0, 28.0, 12.0, 16.0


@dataclass(frozen=True)
class Layout:
    """In points, with y running downwards."""

    width: float
    height: float
    centres: tuple[Point, ...]
    # For each edge, a line from the foot of one node to the head of the other.
    routes: tuple[tuple[Point, ...], ...]


def lay_out(widths: Sequence[float], edges: Sequence[Edge]) -> Layout:
    depth, size = _depths(len(widths), edges), list(widths)
    # An edge gets a narrow node of its own in each layer that it passes, so that it crosses no box.
    paths = []
    for edge in edges:
        passed = range(depth[edge.above] + 1, depth[edge.below])
        paths.append([edge.above, *range(len(depth), len(depth) + len(passed)), edge.below])
        depth += passed
        size += [LANE] * len(passed)
    layers: list[list[int]] = [[] for _ in range(max(depth) + 1)]
    for node, layer in enumerate(depth):
        layers[layer].append(node)
    x = _untangle(layers, [link for path in paths for link in pairwise(path)], size)
    shift = MARGIN - min(x[node] - size[node] / 2 for node in x)
    # Where edges fan out, their labels need more room.
    pitch = PITCH if len(layers) == len(depth) else PITCH * 1.4
    centres = [(x[node] + shift, MARGIN + HEIGHT / 2 + pitch * layer) for node, layer in enumerate(depth)]
    return Layout(
        max(x[node] + size[node] / 2 for node in x) + shift + MARGIN,
        2 * MARGIN + HEIGHT + pitch * (len(layers) - 1),
        tuple(centres[: len(widths)]),
        tuple(_route(path, centres, size) for path in paths),
    )


def _depths(nodes: int, edges: Sequence[Edge]) -> list[int]:
    parents: dict[int, list[int]] = {node: [] for node in range(nodes)}
    for edge in edges:
        parents[edge.below].append(edge.above)
    depth = [0] * nodes
    for node in TopologicalSorter(parents).static_order():
        depth[node] = max((depth[parent] + 1 for parent in parents[node]), default=0)
    return depth


def _untangle(layers: list[list[int]], links: list[tuple[int, int]], size: list[float]) -> dict[int, float]:
    """Sweep down and up, ordering each layer by where its nodes' neighbours stand."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    x = {node: 0.0 for layer in layers for node in layer}
    for sweep, neighbours in [(layers, above), (layers[::-1], below), (layers, above)]:
        for layer in sweep:
            layer.sort(key=lambda node: fmean(x[other] for other in neighbours[node] or [node]))
            left = -sum(size[node] + GAP for node in layer) / 2
            for node in layer:
                x[node] = left + (size[node] + GAP) / 2
                left += size[node] + GAP
    return x


def _route(path: list[int], centres: list[Point], size: list[float]) -> tuple[Point, ...]:
    def port(node: int, other: int, side: int) -> Point:
        # Leaning towards the other end keeps the edges of one node apart.
        (x, y), reach = centres[node], size[node] / 2 - LANE / 2
        return x + max(-reach, min(reach, (centres[other][0] - x) / 5)), y + side * HEIGHT / 2

    return tuple(
        point for upper, lower in pairwise(path) for point in (port(upper, lower, 1), port(lower, upper, -1))
    )
