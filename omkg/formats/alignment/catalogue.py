"""The alignment formats, and how a file's format is told."""

import gc
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from omkg.formats.alignment import axioms, delimited, sssom, sssom_writing
from omkg.formats.alignment import xml as alignment_xml
from omkg.formats.alignment.roles import NO_ROLES, NamedRoles
from omkg.formats.files import decode, parse_json, read_bytes
from omkg.formats.ontology import rdf
from omkg.formats.tabular import sheets
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError
from omkg.model.track import Document

# Extensions that mark a file in a results folder as an alignment, the most faithful first.
EXTENSIONS = (
    *("rdf", "xml", "edoal", "tsv", "csv", "txt", "xlsx", "ttl", "owl", "nt", "n3", "jsonld", "ofn"),
    *("jsonl", "ndjson", "json"),
)
# Enough of a long table to tell its columns by.
_HEAD = 200_000
_ALIGNMENT_ELEMENT = re.compile(rb"<(?:[\w.-]+:)?[Aa]lignment[\s>/]|\A(?:\xff\xfe|\xfe\xff)")
_LINKED_DATA = re.compile(rb'"@(?:context|graph|id)"\s*:')


@dataclass(frozen=True)
class Writer:
    suffixes: tuple[str, ...]
    media_type: str
    # Takes the alignment and the kind of each entity, as far as known.
    write: Callable[[Alignment, Mapping[str, str]], Iterable[str]]
    # What of the alignment's file this format has no place for.
    losses: Callable[[Alignment], Iterable[str]]


WRITERS = {
    "alignment": Writer(
        (".rdf", ".xml"),
        "application/rdf+xml",
        lambda cells, _: alignment_xml.write(cells),
        sssom_writing.beyond_annotations,
    ),
    "sssom": Writer(
        (".sssom.tsv",),
        "text/tab-separated-values",
        lambda cells, _: sssom_writing.write(cells),
        lambda _: (),
    ),
    "tsv": Writer(
        (".tsv",),
        "text/tab-separated-values",
        lambda cells, _: delimited.write(cells),
        sssom_writing.beyond_cells,
    ),
    "owl": Writer((".ttl", ".owl"), "text/turtle", axioms.write, sssom_writing.beyond_annotations),
}


def read_alignment(document: Document, columns: NamedRoles = NO_ROLES) -> Alignment:
    """An alignment in any format, told by its content. `columns` has the roles that the user has named."""
    # Cells are millions of small tuples with no cycles, and looking for some would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _read(document, columns)
    finally:
        if collecting:
            gc.enable()


def _read(document: Document, columns: NamedRoles) -> Alignment:
    data, name = read_bytes(document), document.name
    syntax = rdf.syntax_of(data, name)
    if syntax == "xml" and _ALIGNMENT_ELEMENT.search(data):
        return alignment_xml.read(data, name)
    if syntax == "json":
        return _read_json(data, name, columns)
    if syntax:
        return axioms.read(data, name)
    if sheets.is_workbook(data):
        return _read_sheet(_only_sheet(document, columns), document, columns)
    long = _read_long_table(data, name, columns)
    return _read_sheet(sheets.split(decode(data, name), name), document, columns) if long is None else long


def _read_json(data: bytes, name: str, columns: NamedRoles) -> Alignment:
    from omkg.formats.alignment import values

    parsed = parse_json(data, name)
    # SSSOM's JSON may have a context too.
    if _LINKED_DATA.search(data) and not (isinstance(parsed, dict) and sssom.is_mapping_set(parsed)):
        return axioms.read(data, name)
    return values.read(parsed, name, columns)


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


def _only_sheet(document: Document, columns: NamedRoles) -> sheets.Sheet:
    """A workbook may also have sheets of notes."""
    found = [sheet for sheet in sheets.read_sheets(document) if delimited.holds_cells(sheet, columns)]
    if len(found) != 1:
        raise FormatError(
            document.name, f"an alignment is one sheet, but {len(found)} of this workbook hold cells"
        )
    return found[0]
