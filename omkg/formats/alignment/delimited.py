"""Alignments as rows: Bio-ML TSV, LogMap text, and plain CSV, TSV or XLSX with or without a header."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from omkg.formats.alignment import roles, rows
from omkg.formats.alignment.cells import Collector
from omkg.formats.alignment.columns import Body, RegularBody, holds_data, is_entity
from omkg.formats.alignment.roles import ColumnRoles
from omkg.formats.files import decode
from omkg.formats.tabular.sheets import Sheet
from omkg.formats.tabular.writing import delimited_lines
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError
from omkg.model.roles import NamedRoles

_BATCH_BYTES = 2**16
# How far down the first cell may be.
_TOP = 1000


def read(sheet: Sheet, named: NamedRoles) -> Alignment:
    return rows.read(*_layout(sheet, named))


def read_regular(data: bytes, head: Sheet, named: NamedRoles) -> Alignment | None:
    """A long file as programs write it, given its first rows. None for any other, which `read` must take."""
    collector = Collector(head.file)
    try:
        start, layout = _layout(head, named)
        # A column that is empty at first may be filled later, with something that needs telling apart.
        if not start.rows or not all(start.rows[0]) or any(text[0] == "[" for text in start.rows[0]):
            return None
        if not layout.settled or layout.columns.keys() & {
            "candidates",
            "question",
            "source_label",
            "target_label",
        }:
            return None
        offset = 0
        for _ in takewhile(lambda row: row is not start.rows[0], head.rows):
            offset = data.index(b"\n", offset) + 1
        while offset < len(data):
            end = data.find(b"\n", offset + _BATCH_BYTES) + 1 or len(data)
            body = RegularBody.of(start, decode(data[offset:end], head.file), head.separator)
            if body is None:
                return None
            rows.collect(collector, body, layout)
            offset = end
    except FormatError:
        return None
    return collector.alignment(unkept=layout.unkept)


def holds_cells(sheet: Sheet, named: NamedRoles) -> bool:
    """Whether a workbook's sheet may be an alignment, unlike one of notes."""
    return any(
        roles.names_both_sides(row, named) or sum(is_entity(text.strip()) for text in row) > 1
        for row in sheet.rows[:_TOP]
    )


def _layout(sheet: Sheet, named: NamedRoles) -> tuple[Body, ColumnRoles]:
    titles, body = headed_body(sheet, named)
    return body, roles.assign(titles, body, named)


def headed_body(sheet: Sheet, named: NamedRoles) -> tuple[Sequence[str], Body]:
    titles, start = _header(sheet, named)
    body = Body.below(sheet, start)
    body.check_shape(titles)
    for index, row in enumerate(sheet.rows[start:], start) if not body.rows else ():
        if sum(text.strip().startswith("#") for text in row) > 1:
            raise sheet.error("every row starts with #, like a comment; write whole IRIs", index)
    return titles, body


def _header(sheet: Sheet, named: NamedRoles) -> tuple[Sequence[str], int]:
    """The headings, if there are any below the titles, and the row at which the cells start."""
    above: list[str] = []
    for index, row in enumerate(sheet.rows[:_TOP]):
        has_entity = holds_data(row) and any(is_entity(text.strip()) for text in row)
        if has_entity:
            # A title fills one field. Headings stand over at least the two entities.
            filled = [at for at, text in enumerate(above) if text.strip()]
            entities = [at for at, text in enumerate(row) if is_entity(text.strip())]
            is_header = len(filled) > 1 and set(entities) <= set(filled) and len(above) >= len(_trimmed(row))
            return _trimmed(above) if is_header else [], index
        if roles.names_both_sides(row, {name: role for name, role in named.items() if not name.isdigit()}):
            return _trimmed(row), index + 1
        if holds_data(row):
            above = row
    raise FormatError(sheet.file, "not an alignment: no pair of IRIs, and no header such as `source,target`")


def _trimmed(row: list[str]) -> list[str]:
    """Without the empty fields that a spreadsheet pads a row with."""
    return row[: max((at + 1 for at, text in enumerate(row) if text.strip()), default=0)]


def write(alignment: Alignment) -> Iterator[str]:
    """Bio-ML's columns, and the relation and the labels only where the alignment needs them."""
    labels = alignment.labels
    width = 6 if labels else 3 if alignment.relations() <= {"="} else 4
    yield "\t".join(("SrcEntity", "TgtEntity", "Score", "Relation", "SrcLabel", "TgtLabel")[:width]) + "\n"
    listed = (
        (source, target, confidence, symbol, labels.get(source), labels.get(target))[:width]
        for (source, target, symbol), confidence in alignment.cells.items()
    )
    yield "".join(delimited_lines(listed, "\t", comments=True))
