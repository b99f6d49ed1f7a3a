"""A file of rows: delimited text or a workbook, in SSSOM's columns or any others."""

from omkg.formats.alignment import delimited, sssom
from omkg.formats.files import decode
from omkg.formats.tabular import sheets
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError
from omkg.model.roles import NamedRoles
from omkg.model.track import Document

# Enough of a long table to tell its columns by.
_HEAD = 200_000


def read(data: bytes, document: Document, columns: NamedRoles) -> Alignment:
    if sheets.is_workbook(data):
        return _read_sheet(only_sheet(document, columns), document, columns)
    name = document.name
    long = _read_long_table(data, name, columns)
    return _read_sheet(sheets.split(decode(data, name), name), document, columns) if long is None else long


def _read_long_table(data: bytes, name: str, columns: NamedRoles) -> Alignment | None:
    head = data[: data.find(b"\n", _HEAD) + 1]
    # Quotes and bare carriage returns would put rows and lines out of step.
    if not head or b'"' in head or head.count(b"\r") != head.count(b"\r\n"):
        return None
    sheet = sheets.split(decode(head, name), name)
    return delimited.read_regular(data, sheet, columns) if sssom.header_row(sheet) is None else None


def _read_sheet(sheet: sheets.Sheet, document: Document, columns: NamedRoles) -> Alignment:
    start = sssom.header_row(sheet)
    return delimited.read(sheet, columns) if start is None else sssom.read(sheet, start, document, columns)


def only_sheet(document: Document, columns: NamedRoles) -> sheets.Sheet:
    """A workbook may also have sheets of notes."""
    found = [sheet for sheet in sheets.read_sheets(document) if delimited.holds_cells(sheet, columns)]
    if len(found) != 1:
        raise FormatError(
            document.name, f"an alignment is one sheet, but {len(found)} of this workbook hold cells"
        )
    return found[0]
