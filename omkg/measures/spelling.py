"""Entities that two files write under different namespaces, and the one pair of prefixes that is asked for."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache

from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.notices import plural
from omkg.model.prefixes import between, declared, stems_of


def respell(alignment: Alignment, task: MatchingTask) -> Alignment:
    """The alignment with each entity as the task writes it, where two namespaces are one."""
    if not task.profile.same_namespace and alignment.mapping_set is None:
        return alignment
    files = [alignment] if task.anchor is None else [task.anchor, alignment]
    stated = [
        [stem for name in entry.split() for stem in stems_of(name, files)]
        for entry in task.profile.same_namespace
    ]
    found = [] if task.anchor is None else list(_same_by_prefix(alignment, task.anchor))
    if not stated and not found:
        return alignment
    groups = [*stated, *([theirs, ours] for _, ours, theirs in found)]
    groups = [_by_use(group, task) for group in _joined(groups)]
    spell = cache(lambda entity: _spelling(entity, groups, task.shared(_entities)))
    cells = Alignment.of((spell(source), spell(target), *rest) for source, target, *rest in alignment).cells
    said = (
        f"{prefix}: is <{ours}> here and <{theirs}> in the other set, taken as one"
        for prefix, ours, theirs in found
    )
    labels = {spell(entity): label for entity, label in alignment.labels.items()}
    return replace(alignment, cells=cells, labels=labels, remarks=(*alignment.remarks, *said))


def pick(alignment: Alignment, task: MatchingTask) -> Alignment:
    """The cells between the profile's pair of prefixes, each from the first to the second."""
    if not task.profile.prefix_pair:
        return alignment
    files = [alignment] if task.anchor is None else [task.anchor, alignment]
    directed = between(alignment.cells, task.profile.prefix_pair, files)
    cells = Alignment.of((*directed[cell], alignment.cells[cell]) for cell in directed).cells
    others = len(alignment) - len(directed)
    said = [f"{plural(others, 'cell')} of other prefixes left out"] if others else []
    return replace(alignment, cells=cells, directed=False, remarks=(*alignment.remarks, *said))


def _same_by_prefix(alignment: Alignment, anchor: Alignment) -> Iterator[tuple[str, str, str]]:
    """Each prefix that two mapping sets expand differently, but that names one resource in both.

    It does if both expansions mention it, as those of `mesh` do, and its identifiers are numbered, not words.
    A prefix such as `src` or `ns1` is only a file's own shorthand.
    """
    own, other = declared(alignment), declared(anchor)
    for prefix in sorted(own.keys() & other.keys()):
        ours, theirs = own[prefix], other[prefix]
        if len(prefix) < 2 or ours in other.values() or theirs in own.values():
            continue
        if not all(
            re.search(rf"(?<![a-z]){re.escape(prefix)}", stem, re.IGNORECASE) for stem in (ours, theirs)
        ):
            continue
        names = [
            entity[len(ours) :] for cell in alignment.cells for entity in cell[:2] if entity.startswith(ours)
        ]
        if names and all(re.search(r"\d", name) for name in names):
            yield prefix, ours, theirs


def _joined(groups: Sequence[list[str]]) -> list[list[str]]:
    """Groups that share a namespace are one group."""
    joined: list[list[str]] = []
    for group in groups:
        touching = [other for other in joined if not set(other).isdisjoint(group)]
        joined = [other for other in joined if other not in touching]
        joined.append(list(dict.fromkeys(stem for each in (*touching, group) for stem in each)))
    return joined


def _by_use(group: list[str], task: MatchingTask) -> list[str]:
    """The namespaces that the task itself uses come first."""
    entities = task.shared(_entities)
    return sorted(group, key=lambda stem: not any(entity.startswith(stem) for entity in entities))


def _spelling(entity: str, groups: Sequence[list[str]], known: Container[str]) -> str:
    for group in groups:
        if stem := max(filter(entity.startswith, group), key=len, default=""):
            spellings = [other + entity[len(stem) :] for other in group]
            return next(filter(known.__contains__, spellings), spellings[0])
    return entity


def _entities(task: MatchingTask) -> set[str]:
    if task.anchor is not None:
        return {entity for cell in task.anchor.cells for entity in cell[:2]}
    return {entity for side in (task.source, task.target) if side for entity in side.kinds}
