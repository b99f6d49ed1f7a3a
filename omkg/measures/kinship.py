"""How entities stand to one another in an ontology's stated hierarchy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from omkg.model.namespaces import OWL, RDFS
from omkg.model.ontology import Ontology
from omkg.reasoning.hierarchy import BLOCK, Hierarchy

# Some entities, and the rivals that each of them is compared with.
Rivalry = tuple[Sequence[str], Sequence[str]]

# Everything is below these, so sharing one makes no siblings.
_TOPS = frozenset((OWL + "Thing", OWL + "topObjectProperty", OWL + "topDataProperty", RDFS + "Resource"))


class Relatives(NamedTuple):
    """Among an entity's rivals, the place of the first of each sort."""

    below: int | None
    above: int | None
    sibling: int | None
    # One that the ontology cannot compare with it, because it lacks either.
    unknown: int | None


class Kinship:
    """Without an ontology, every entity is unknown."""

    def __init__(self, ontology: Ontology | None) -> None:
        self._kinds, self._stated = (ontology.kinds, ontology.parents) if ontology else ({}, {})

    def relatives(self, groups: Sequence[Rivalry]) -> Iterator[Relatives]:
        """For each entity of each group in turn. No step visits every pair of an entity and a rival."""
        lineages = chain.from_iterable(map(self._lineages, _batches(groups)))
        for entities, rivals in groups:
            places = list(enumerate(rivals))[::-1]
            children = {parent: place for place, rival in places for parent in self._parents(rival)}
            unknown = next((place for place, rival in enumerate(rivals) if not self._knows(rival)), None)
            for entity in entities:
                siblings = (children[parent] for parent in self._parents(entity) if parent in children)
                yield Relatives(
                    *next(lineages), min(siblings, default=None), unknown if self._knows(entity) else 0
                )

    def _knows(self, entity: str) -> bool:
        return entity in self._kinds and entity not in _TOPS

    def _parents(self, entity: str) -> Sequence[str]:
        return self._up.get(entity, ())

    def _lineages(self, batch: Sequence[Rivalry]) -> Iterator[tuple[int | None, int | None]]:
        """For each entity, its first rival below it and its first above it. One in a cycle with it is neither."""
        rows: list[str] = []
        columns: list[str] = []
        windows: list[tuple[int, int]] = []
        for entities, rivals in batch:
            rows += entities
            windows += [(len(columns), (1 << min(len(rivals), BLOCK)) - 1)] * len(entities)
            # A top would count as above everything in the upturned hierarchy too.
            columns += ("" if rival in _TOPS else rival for rival in rivals)
        lower: list[int | None] = [None] * len(rows)
        upper = lower.copy()
        downward, upward = (hierarchy.above(rows, columns) for hierarchy in self._hierarchies)
        for block, masks in enumerate(zip(downward, upward, strict=True)):
            for row, (below, above, (offset, own)) in enumerate(zip(*masks, windows, strict=True)):
                if strict := (below ^ above) >> offset & own:
                    for firsts, mask in ((lower, below), (upper, above)):
                        if firsts[row] is None and (bits := mask >> offset & strict):
                            firsts[row] = block * BLOCK + (bits & -bits).bit_length() - 1
        return zip(lower, upper, strict=True)

    @cached_property
    def _up(self) -> dict[str, Sequence[str]]:
        return {
            entity: parents if _TOPS.isdisjoint(parents) else [each for each in parents if each not in _TOPS]
            for entity, parents in self._stated.items()
            if entity not in _TOPS
        }

    @cached_property
    def _hierarchies(self) -> tuple[Hierarchy, Hierarchy]:
        """Upside down, and upright."""
        down = defaultdict(list)
        for entity, parents in self._up.items():
            for parent in parents:
                down[parent].append(entity)
        return Hierarchy(down, ()), Hierarchy(self._up, ())


def _batches(groups: Sequence[Rivalry]) -> Iterator[list[Rivalry]]:
    """As many groups as one pass over the hierarchy has bits for, or a single larger one."""
    batch: list[Rivalry] = []
    size = 0
    for group in groups:
        if batch and size + len(group[1]) > BLOCK:
            yield batch
            batch, size = [], 0
        batch.append(group)
        size += len(group[1])
    if batch:
        yield batch
