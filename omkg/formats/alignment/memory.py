"""Alignments as callers give them: a file, or values in memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from omkg.formats.alignment.catalogue import read_alignment
from omkg.model.alignment import Alignment
from omkg.model.roles import NO_ROLES, NamedRoles
from omkg.model.track import Document

File = str | Path
# A file, or cells in memory: tuples, records, a dict by pair, a data frame or an array.
AlignmentLike = File | Alignment | Iterable[Any]


def as_alignment(given: AlignmentLike, name: str, columns: NamedRoles = NO_ROLES) -> Alignment:
    if isinstance(given, Alignment):
        return given
    if isinstance(given, str | Path):
        return read_alignment(Document.at(given), columns)
    from omkg.formats.alignment import values

    if len(several := _several(given, columns)) == 1:
        ((name, given),) = several.items()
        return named_alignment(given, name, columns)
    return values.read(given, name, columns)


def named_alignment(given: AlignmentLike, name: str, columns: NamedRoles) -> Alignment:
    """The alignment under this name, even if it is a file's."""
    return replace(as_alignment(given, name, columns), name=name)


def by_name(alignments: Sequence[AlignmentLike], columns: NamedRoles) -> Iterator[tuple[str, AlignmentLike]]:
    """Each alignment, still unread, with its name: its key in a dict of several, its path, or its number."""
    for index, given in enumerate(alignments, 1):
        if several := _several(given, columns):
            yield from several.items()
        elif isinstance(given, str | Path):
            yield str(given), given
        elif isinstance(given, Alignment) and given.name != Alignment.name:
            yield given.name, given
        else:
            yield f"alignment {index}", given


def _several(given: AlignmentLike, columns: NamedRoles) -> Mapping[str, AlignmentLike]:
    """The alignments by name, if it is a dict of them."""
    if not isinstance(given, Mapping):
        return {}
    from omkg.formats.alignment import values

    return given if values.is_several(given, columns) else {}
