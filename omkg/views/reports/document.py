"""A report's content, before it is HTML or LaTeX."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import ClassVar

from omkg.model.display import Shown, numeric_columns, shown_columns, shown_rows
from omkg.model.table import Table

_LONG_TEXT = 45


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str
    # Whether it says that something is withheld or incomplete.
    warning: bool = False


@dataclass(frozen=True)
class Column:
    heading: str
    numeric: bool = False
    # A heading above it, which it shares with its neighbours.
    group: str = ""


@dataclass(frozen=True)
class Grid:
    """A table whose first column names its rows."""

    kind: ClassVar[str] = "grid"
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Shown]]

    @classmethod
    def of(cls, caption: str, table: Table, headings: Mapping[str, str | tuple[str, str]]) -> "Grid":
        """The table's columns that have a heading, which may be (group, heading)."""
        names, numeric = shown_columns(table), numeric_columns(table) | table.measures.keys()
        kept = [name for name in headings if name in names]
        columns = [
            Column(said, name in numeric)
            if isinstance(said, str)
            else Column(said[1], name in numeric, said[0])
            for name in kept
            for said in [headings[name]]
        ]
        places = [names.index(name) for name in kept]
        return cls(caption, columns, [[row[place] for place in places] for row in shown_rows(table)])

    @property
    def groups(self) -> list[tuple[str, int, int]]:
        """Each upper heading with its first and last column, counted from 1. Empty if there is none."""
        spans, start = [], 1
        for group, columns in groupby(self.columns, lambda column: column.group):
            spans.append((group, start, (start := start + len(list(columns))) - 1))
        return spans if any(group for group, _, _ in spans) else []

    @property
    def ends_in_prose(self) -> bool:
        return any(len(row[-1].text) > _LONG_TEXT for row in self.rows)

    def parts(self, characters: int, lines: int) -> Iterator["Grid"]:
        """Tables that fit a page. Each repeats the headings and the first column, and parts no group."""
        widths = [
            2 + max([len(column.heading), *(len(row[index].text) for row in self.rows)])
            for index, column in enumerate(self.columns)
        ]
        chosen: list[list[int]] = [[0]]
        for _, run in groupby(range(1, len(widths)), lambda index: self.columns[index].group or index):
            block = list(run)
            full = sum(widths[index] for index in chosen[-1] + block) > characters
            if full and len(chosen[-1]) > 1 and not self.ends_in_prose:
                chosen.append([0])
            chosen[-1] += block
        for number, (part, start) in enumerate(product(chosen, range(0, len(self.rows), lines))):
            rows = [[row[index] for index in part] for row in self.rows[start : start + lines]]
            yield Grid("" if number else self.caption, [self.columns[index] for index in part], rows)

    def trimmed(self) -> "Grid":
        """Without the final zeros that a whole column has, so that 0.95 does not pass for 0.950."""
        columns = [
            _trimmed(cells) if column.numeric else cells
            for column, cells in zip(self.columns, zip(*self.rows, strict=True), strict=True)
        ]
        return replace(self, rows=list(zip(*columns, strict=True)))


def _trimmed(cells: Sequence[Shown]) -> list[Shown]:
    decimals = [cell.text for cell in cells if re.search(r"\.\d+$", cell.text) and "±" not in cell.text]
    zeros = min((len(text) - len(text.rstrip("0")) for text in decimals), default=0)
    return [
        replace(cell, text=cell.text[:-zeros].removesuffix(".")) if zeros and cell.text in decimals else cell
        for cell in cells
    ]


@dataclass(frozen=True)
class Drawing:
    kind: ClassVar[str] = "drawing"
    # Part of a file's name.
    name: str
    caption: str
    # From "svg" or "pdf" to the bytes.
    render: Callable[[str], bytes]


Block = Paragraph | Grid | Drawing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    lead: Sequence[Paragraph]
    sections: Sequence[Section]
