"""The alignment formats, and how a file's format is told."""

import gc
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from omkg.formats.alignment import axioms, delimited, sssom
from omkg.formats.alignment import xml as alignment_xml
from omkg.formats.files import decode, read_bytes
from omkg.formats.ontology import rdf
from omkg.formats.tabular import sheets
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError
from omkg.model.track import Document

# Extensions that mark a file in a results folder as an alignment, the most faithful first.
EXTENSIONS = ("rdf", "xml", "edoal", "tsv", "csv", "txt", "xlsx", "ttl", "owl", "nt", "n3", "jsonld", "ofn")
# Enough of a long table to tell its columns by.
_HEAD = 200_000
_ALIGNMENT_ELEMENT = re.compile(rb"<(?:[\w.-]+:)?[Aa]lignment[\s>/]|\A(?:\xff\xfe|\xfe\xff)")


@dataclass(frozen=True)
class Writer:
    suffixes: tuple[str, ...]
    media_type: str
    # Takes the alignment and the kind of each entity, as far as known.
    write: Callable[[Alignment, Mapping[str, str]], Iterable[str]]


WRITERS = {
    "alignment": Writer((".rdf", ".xml"), "application/rdf+xml", lambda cells, _: alignment_xml.write(cells)),
    "sssom": Writer((".sssom.tsv",), "text/tab-separated-values", lambda cells, _: sssom.write(cells)),
    "tsv": Writer((".tsv",), "text/tab-separated-values", lambda cells, _: delimited.write(cells)),
    "owl": Writer((".ttl", ".owl"), "text/turtle", axioms.write),
}


def read_alignment(document: Document) -> Alignment:
    """An alignment in any format, told by its content."""
    # Cells are millions of small tuples with no cycles, and looking for some would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _read(document)
    finally:
        if collecting:
            gc.enable()


def _read(document: Document) -> Alignment:
    data, name = read_bytes(document), document.name
    syntax = rdf.syntax_of(data, name)
    if syntax == "xml" and _ALIGNMENT_ELEMENT.search(data):
        return alignment_xml.read(data, name)
    if syntax:
        return axioms.read(data, name)
    if sheets.is_workbook(data):
        return _read_sheet(_only_sheet(document), document)
    return _read_long_table(data, name) or _read_sheet(sheets.split(decode(data, name), name), document)


def _read_long_table(data: bytes, name: str) -> Alignment | None:
    head = data[: data.find(b"\n", _HEAD) + 1]
    # Quotes and bare carriage returns would put rows and lines out of step.
    if not head or b'"' in head or head.count(b"\r") != head.count(b"\r\n"):
        return None
    text = decode(head, name)
    sheet = sheets.split(text, name)
    return (
        delimited.read_regular(data, sheet, sheets.separator(text))
        if sssom.header_row(sheet) is None
        else None
    )


def _read_sheet(sheet: sheets.Sheet, document: Document) -> Alignment:
    start = sssom.header_row(sheet)
    return delimited.read(sheet) if start is None else sssom.read(sheet, start, document)


def _only_sheet(document: Document) -> sheets.Sheet:
    filled = [sheet for sheet in sheets.read_sheets(document) if any(map(any, sheet.rows))]
    if len(filled) != 1:
        raise FormatError(document.name, f"an alignment is one sheet, but this workbook fills {len(filled)}")
    return filled[0]
