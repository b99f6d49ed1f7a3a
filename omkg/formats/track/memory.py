"""Results that are in memory."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from omkg.formats.alignment import values
from omkg.formats.alignment.long_tables import long_table
from omkg.formats.alignment.memory import as_alignment
from omkg.formats.track.case_names import CaseNames
from omkg.formats.track.dividing import divided
from omkg.formats.track.naming import Naming
from omkg.formats.track.placing import with_tests
from omkg.formats.track.result_files import Placement, ResultFile
from omkg.formats.track.saving import saved
from omkg.model.errors import OmkgError, unknown
from omkg.model.roles import NamedRoles
from omkg.model.track import Document, Track


def in_memory(given: Any, track: Track, naming: Naming, folder: Path) -> list[Placement]:
    """An alignment or a table of runs, or a dict of them whose keys are systems or cases, or a dict of such dicts."""
    names, placed = CaseNames(track, loose=True), list[Placement]()
    for keys, value in _leaves(given, (), naming.columns):
        tests = [test for key in keys if (test := names.whole(key))]
        systems = [*filter(None, [naming.system]), *(key for key in keys if not names.whole(key))]
        if len(systems) > 1:
            raise unknown("test case", systems[-1], names.exact)
        name = " on ".join([*systems, *tests]) or "the results"
        whole = Placement(ResultFile(Document(folder, name), "", ""), "".join(systems), "".join(tests[:1]))
        placed += _runs(value, whole, track, naming, folder)
    if not all(each.system or each.factors or naming.factors for each in placed) or not placed:
        raise OmkgError("say whose results these are, with `system=` or as the key of a dict")
    return [
        replace(each, system=each.system or naming.tool) for each in with_tests(placed, track, naming.columns)
    ]


def _runs(value: Any, whole: Placement, track: Track, naming: Naming, folder: Path) -> list[Placement]:
    name = whole.file.document.name
    if isinstance(value, str | Path):
        return [replace(whole, file=ResultFile(Document.at(value), "", Path(value).name))]
    # An iterator can be read only once.
    value = list(value) if isinstance(value, Iterator) else value
    if (table := long_table(value, name, naming.columns)) and table.body.rows:
        return list(divided(table, whole, track, naming, folder))
    document = saved(as_alignment(value, name, naming.columns), folder, name)
    return [replace(whole, file=replace(whole.file, document=document))]


def _leaves(given: Any, keys: tuple[str, ...], columns: NamedRoles) -> Iterator[tuple[tuple[str, ...], Any]]:
    if len(keys) < 2 and values.is_several(given, columns):
        for key, inner in given.items():
            yield from _leaves(inner, (*keys, key), columns)
    else:
        yield keys, given
