"""Dividing a table of several runs by its columns for the system, the factors, the test and the repeat."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from omkg.formats.alignment.long_tables import LongTable
from omkg.formats.tabular.spellings import measure_id
from omkg.formats.track.case_names import CaseNames
from omkg.formats.track.naming import Naming
from omkg.formats.track.result_files import Placement
from omkg.formats.track.saving import saved
from omkg.model.errors import FormatError, unknown
from omkg.model.factors import REPEAT_HEADINGS, USUAL_FACTORS
from omkg.model.track import Track

_KEYS = {"system": ("system", "matcher", "tool"), "test": ("test", "testcase", "case", "task", "pair")}
_KEYS |= {"repeat": REPEAT_HEADINGS}
# Longer text under such a heading is the prompt itself, not its name.
_LONGEST_LEVEL = 60


def holds_several(table: LongTable, track: Track, naming: Naming) -> bool:
    return any(len(set(table.body.column(at))) > 1 for at in _keys(table, track, naming).values())


def divided(
    table: LongTable, whole: Placement, track: Track, naming: Naming, folder: Path
) -> Iterator[Placement]:
    """Each run is saved as a file of its own. What the table does not say is as for the whole."""
    names, name = CaseNames(track, loose=True), table.body.sheet.file
    amounts = {measure: at for measure in naming.usage if (at := table.column([measure])) is not None}
    for said, sums, alignment in table.parts(_keys(table, track, naming), amounts):
        said = {
            key: re.sub(r"^(\d+)\.0$", r"\1", text) if key == "repeat" else text for key, text in said.items()
        }
        if blank := [key for key in _KEYS if said.get(key) in ("", "nan")]:
            raise FormatError(name, f"a row has no {blank[0]}")
        shown = f"{name} ({', '.join(said.values())})" if said else name
        system, test, repeat = (said.pop(key, "") for key in _KEYS)
        if test and not names.whole(test):
            raise FormatError(name, str(unknown("test case", test, names.exact)))
        yield Placement(
            replace(whole.file, document=saved(alignment, folder, shown)),
            system or whole.system,
            names.whole(test) or whole.test,
            repeat or whole.repeat,
            {**whole.factors, **{key: level for key, level in said.items() if level not in ("", "nan")}},
            sums,
        )


def _keys(table: LongTable, track: Track, naming: Naming) -> dict[str, int]:
    """The column of each factor, and of the system, the test and the repeat, as far as the table has them."""
    keys = {}
    for factor in (factor for factor, level in naming.factors.items() if level is None):
        if (at := table.column([factor])) is None:
            raise FormatError(table.body.sheet.file, str(unknown("column", factor, table.titles)))
        keys[measure_id(factor)] = at
    usual = [at for word in USUAL_FACTORS if not keys and (at := table.column([word])) is not None]
    keys |= {
        measure_id(table.titles[at]): at
        for at in usual
        if max(map(len, table.body.column(at)), default=0) <= _LONGEST_LEVEL
    }
    for key, headings in _KEYS.items():
        at = table.column(headings)
        if at is not None and at not in keys.values() and (key != "test" or _names_tests(table, at, track)):
            keys[key] = at
    return keys


def _names_tests(table: LongTable, column: int, track: Track) -> bool:
    """A column such as `task` may say the same other thing in every row."""
    texts = set(table.body.column(column))
    return len(texts) > 1 or any(map(CaseNames(track, loose=True).whole, texts))
