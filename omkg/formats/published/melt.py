"""MELT's two performance cubes, as ordinary tables of results."""

from dataclasses import replace

from omkg.formats.published.columns import Headings
from omkg.formats.tabular.sheets import Sheet, heading
from omkg.formats.tabular.spellings import key
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted
from omkg.model.notices import notify

_MEASURES = {
    "oftp": "tp",
    "offp": "fp",
    "offn": "fn",
    "ofcorrespondences": "size",
    "microprecisionp": "precision",
    "microrecallr": "recall",
    "microf1": "f1",
    "residualmicrorecallr": "recall_plus",
    # The same time again, rounded.
    "timehhmmss": "ignore",
    "totalruntimehhmmss": "ignore",
    "type": "ignore",
}
_MACRO = ("macroprecisionp", "macrorecallr", "macrof1", "residualmacrorecallr")
_KINDS = ("classes", "properties", "instances")
_TIMES = ("time", "totalruntime")


def is_cube(sheet: Sheet) -> bool:
    return any({"type", "oftp", "ofcorrespondences"} <= set(map(heading, row)) for row in sheet.rows[:10])


def as_table(sheet: Sheet, headings: Headings) -> tuple[Sheet, Headings]:
    """The rows for all kinds of entity together, and how to read the columns. What the user has said stands."""
    start = next(index for index, row in enumerate(sheet.rows) if "oftp" in map(heading, row))
    spelt = [heading(title) for title in sheet.rows[start]]
    if "matcher" not in spelt or "type" not in spelt:
        raise FormatError(
            sheet.file, "this file of MELT's names no matcher; import one of its performance cubes"
        )
    body = _for_all_kinds(sheet, start + 1, spelt.index("type"))
    titles = [
        "Time (ns)" if word in _TIMES else title for title, word in zip(sheet.rows[start], spelt, strict=True)
    ]
    told = {}
    for column, (title, word) in enumerate(zip(titles, spelt, strict=True)):
        if word in ("track", "trackversion"):
            several = len({key("".join(row[column : column + 1])) for row in body if "ALL" in row}) > 1
            told[title] = "test" if several else "ignore"
        elif word in _MEASURES and _MEASURES[word] in headings.told.values() and _MEASURES[word] != "ignore":
            told[title] = "ignore"
        elif word in _MEASURES or word in _MACRO:
            told[title] = _MEASURES.get(word, "benefit")
    own = {title: meaning for title, meaning in told.items() if headings.told_as(title) is None}
    rows = [*sheet.rows[:start], titles, *body]
    return replace(sheet, rows=rows), replace(headings, told={**headings.told, **own})


def _for_all_kinds(sheet: Sheet, start: int, column: int) -> list[list[str]]:
    """The rows from `start`, with those for one kind of entity emptied."""
    kinds = [key("".join(row[column : column + 1])) for row in sheet.rows[start:]]
    for index, kind in enumerate(kinds, start):
        if kind not in ("", "all", "type", *_KINDS):
            cause = (
                f"the type is ALL, CLASSES, PROPERTIES or INSTANCES, not {quoted(sheet.rows[index][column])}"
            )
            raise sheet.error(cause, index, column)
    if not set(kinds).isdisjoint(_KINDS):
        notify("MELT's rows for classes, properties and instances alone are left out")
    return [row if kind in ("", "all") else [] for row, kind in zip(sheet.rows[start:], kinds, strict=True)]
