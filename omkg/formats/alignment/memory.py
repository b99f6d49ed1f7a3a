"""Alignments as callers give them: a file, or values in memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.alignment.cells import assemble
from omkg.formats.alignment.relations import relation
from omkg.formats.tabular.sheets import number
from omkg.model.alignment import Alignment, Correspondence
from omkg.model.errors import FormatError
from omkg.model.track import Document

File = str | Path
# A file, or cells in memory: (source, target), then optionally a relation and a confidence.
AlignmentLike = File | Alignment | Iterable[Sequence[Any]]


def as_alignment(given: AlignmentLike, name: str) -> Alignment:
    if isinstance(given, Alignment):
        return given
    if isinstance(given, str | Path):
        return read_alignment(Document.at(given))
    cells = [_correspondence(fields, name, index) for index, fields in enumerate(given, 1)]
    return assemble(name, *zip(*cells, strict=True)) if cells else Alignment(name=name)


def _correspondence(fields: Sequence[Any], name: str, index: int) -> Correspondence:
    rest = list(fields[2:]) if isinstance(fields, list | tuple) else []
    symbols = [relation(field) for field in rest if isinstance(field, str) and number(field) is None]
    values = [value for field in rest if (value := number(str(field))) is not None]
    shaped = (
        isinstance(fields, list | tuple) and len(fields) > 1 and all(isinstance(f, str) for f in fields[:2])
    )
    if not shaped or len(symbols) > 1 or len(values) > 1 or len(symbols) + len(values) < len(rest):
        cause = f"expected (source, target), then perhaps a relation and a confidence, not {fields!r}"
        raise FormatError(name, cause, f"cell {index}")
    return Correspondence(str(fields[0]), str(fields[1]), next(iter(symbols), "="), next(iter(values), 1.0))
