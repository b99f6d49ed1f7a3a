"""Rows as delimited text, in which a spreadsheet finds no formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "\n")
_COMMENT = re.compile(r"""\A("?)('*#)""")


class _Echo:
    """A file that gives back what is written, so that a writer yields its lines."""

    def write(self, line: str) -> str:
        return line


def delimited_lines(
    rows: Iterable[Iterable[Any]], separator: str, *, comments: bool = False
) -> Iterator[str]:
    """With `comments`, the format has lines that start with `#`, which no row may look like."""
    # The writer quotes only the characters of its own line ending, and a bare carriage return starts a new row.
    writer = csv.writer(_Echo(), delimiter=separator, lineterminator="\r\n")
    lines = (writer.writerow(map(inert, row))[:-2] + "\n" for row in rows)
    return (
        (_COMMENT.sub(r"\1'\2", line) if line[0] in "\"'#" else line for line in lines) if comments else lines
    )


def inert(value: Any) -> Any:
    """The value, with an apostrophe before text that a spreadsheet would run. A lone `=` is no formula."""
    if isinstance(value, str) and len(value) > 1 and value.lstrip("' ").startswith(_FORMULA_SIGNS):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else value


def as_typed(text: str) -> str:
    """The text without the apostrophe that guards it."""
    return text[1:] if text.startswith("'") and text.lstrip("' ").startswith((*_FORMULA_SIGNS, "#")) else text
