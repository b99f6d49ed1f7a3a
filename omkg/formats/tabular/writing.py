"""Rows as delimited text, in which a spreadsheet finds no formula."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "\n")


class _Echo:
    """A file that gives back what is written, so that a writer yields its lines."""

    def write(self, line: str) -> str:
        return line


def delimited_lines(rows: Iterable[Iterable[Any]], separator: str) -> Iterator[str]:
    # The writer quotes only the characters of its own line ending, and a bare carriage return starts a new row.
    writer = csv.writer(_Echo(), delimiter=separator, lineterminator="\r\n")
    return (writer.writerow(map(inert, row))[:-2] + "\n" for row in rows)


def inert(value: Any) -> Any:
    """The value, with an apostrophe before text that a spreadsheet would run. A lone `=` is no formula."""
    if isinstance(value, str) and len(value) > 1 and value.lstrip(" ").startswith(_FORMULA_SIGNS):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else value
