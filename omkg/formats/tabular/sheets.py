"""Delimited text and workbooks as grids of text."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any
from unicodedata import normalize

from omkg.formats.files import decode, read_bytes
from omkg.model.errors import FormatError
from omkg.model.track import Document

# In order of trust: a comma is often a decimal mark or part of a name, a tab hardly ever.
_SEPARATORS = "\t|;,"
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_WORKBOOK_CELLS = 5_000_000
# Bio-ML lists a hundred scored candidates in one field.
csv.field_size_limit(2**24)


@dataclass(frozen=True)
class Sheet:
    """Rows as they stand in the file, empty ones included, so that positions can be named."""

    file: str
    name: str
    rows: list[list[str]]
    # Of delimited text: what divides its fields, and whether any quoted field goes over a line's end.
    separator: str = ""
    spans_lines: bool = False

    @property
    def is_typed(self) -> bool:
        """Whether numbers were stored as numbers, and so stand here with a decimal point."""
        return not self.separator

    def error(self, cause: str, row: int, column: int | None = None) -> FormatError:
        """An error at a position counted from 0."""
        if not self.name:
            breaks = (
                sum(text.count("\n") for above in self.rows[:row] for text in above)
                if self.spans_lines
                else 0
            )
            place = f"line {row + breaks + 1}" + ("" if column is None else f", column {column + 1}")
        elif column is None:
            place = f"sheet {self.name!r}, row {row + 1}"
        else:
            from openpyxl.utils import get_column_letter

            place = f"sheet {self.name!r}, cell {get_column_letter(column + 1)}{row + 1}"
        return FormatError(self.file, cause, place)


def read_sheets(document: Document) -> list[Sheet]:
    """Each sheet of a workbook, or the one nameless sheet of a CSV or TSV file."""
    data = read_bytes(document)
    if is_workbook(data):
        return _read_workbook(document)
    return [split(decode(data, document.name), document.name)]


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def split(text: str, name: str) -> Sheet:
    mark = separator(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise FormatError(name, str(error), f"line {reader.line_num}") from None
    sheet = Sheet(name, "", rows, mark, spans_lines=reader.line_num > len(rows))
    # The reader ends a field that is still open at the end of the text, with all the rows in it.
    last = rows[-1][-1] if rows and rows[-1] else ""
    if len(last.splitlines()) > 1 and text.endswith('"' + last):
        raise sheet.error("a quote opens here and never closes", len(rows) - 1, len(rows[-1]) - 1)
    return sheet


def separator(text: str) -> str:
    """The most trusted separator that splits most of the first lines."""
    lines = (line for line in text[:200_000].splitlines() if line.strip() and not line.startswith("#"))
    sample = [re.sub(r'"[^"]*"', "", line) for line in islice(lines, 50)]
    counts = {mark: sum(mark in line for line in sample) for mark in _SEPARATORS}
    most = max(counts.values())
    return next((mark for mark, count in counts.items() if most and count >= 0.6 * most), ",")


def number(text: str) -> float | None:
    """A number with a decimal point or comma, or a percentage as a fraction."""
    digits = normalize("NFKC", text).strip().replace("−", "-")
    scale = 100 if digits.endswith("%") else 1
    digits = digits.removesuffix("%").rstrip()
    return (
        float(digits.replace(",", ".")) / scale if len(digits) < 100 and _NUMBER.fullmatch(digits) else None
    )


def heading(text: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", text).casefold()


def _read_workbook(document: Document) -> list[Sheet]:
    import warnings

    import openpyxl

    from omkg.formats.folders import check_archive

    check_archive(document.path)
    try:
        with document.path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return [Sheet(document.name, sheet.title, _grid(sheet)) for sheet in book.worksheets]
    except Exception as error:  # openpyxl has no error class of its own for damaged files.
        raise FormatError(document.name, f"not a readable XLSX workbook ({error})") from None


def _grid(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()
    rows, cells = [], 0
    for row in sheet.iter_rows():
        cells += len(row) + 1
        if cells > _WORKBOOK_CELLS:
            raise ValueError(f"a sheet has more than the limit of {_WORKBOOK_CELLS:,} cells")
        rows.append([_cell_text(cell.value, cell.number_format or "") for cell in row])
    return rows


def _cell_text(value: object, number_format: str) -> str:
    """What the cell shows, unrounded."""
    if isinstance(value, int | float) and "%" in number_format:
        return f"{value * 100:.15g}%"
    return "" if value is None else str(value)
