"""Pairwise probabilities as a directed graph without the edges that others imply."""

from collections.abc import Sequence
from typing import NamedTuple

from omkg.model.errors import OmkgError


class Edge(NamedTuple):
    above: int
    below: int
    probability: float


def reduced(probabilities: Sequence[Sequence[float]], confidence: float = 0.5) -> list[Edge]:
    """The transitive reduction of "more likely than not to beat, and with at least this confidence"."""
    if not 0.5 <= confidence <= 1:
        raise OmkgError(f"the confidence must be from 0.5 to 1, not {confidence}")
    likely = [
        Edge(above, below, probability)
        for above, row in enumerate(probabilities)
        for below, probability in enumerate(row)
        if probability > 0.5 and probability >= confidence
    ]
    # Sets of nodes as bits: those that each node reaches.
    reach = [0] * len(probabilities)
    kept = []
    # Majorities can run in a circle. Taking the surest edges first leaves out its weakest.
    for edge in sorted(likely, key=lambda edge: (-edge.probability, abs(edge.above - edge.below))):
        if reach[edge.below] >> edge.above & 1 or reach[edge.above] >> edge.below & 1:
            continue
        kept.append(edge)
        gained = reach[edge.below] | 1 << edge.below
        for node, reached in enumerate(reach):
            if node == edge.above or reached >> edge.above & 1:
                reach[node] |= gained
    implied = [0] * len(probabilities)
    for edge in kept:
        implied[edge.above] |= reach[edge.below]
    return sorted(edge for edge in kept if not implied[edge.above] >> edge.below & 1)
