"""The alignment formats that omkg reads, and how a file's format is told."""

import gc
import re

from omkg.formats.files import parse_json, read_bytes
from omkg.formats.ontology import rdf
from omkg.model.alignment import Alignment
from omkg.model.candidates import Candidates
from omkg.model.errors import FormatError
from omkg.model.roles import NO_ROLES, NamedRoles
from omkg.model.track import Document

# Extensions that mark a file in a results folder as an alignment, the most faithful first.
EXTENSIONS = (
    *("rdf", "xml", "edoal", "tsv", "csv", "txt", "xlsx", "ttl", "owl", "nt", "n3", "jsonld", "ofn"),
    *("jsonl", "ndjson", "json"),
)
_ALIGNMENT_ELEMENT = re.compile(rb"<(?:[\w.-]+:)?[Aa]lignment[\s>/]|\A(?:\xff\xfe|\xfe\xff)")
_LINKED_DATA = re.compile(rb'"@(?:context|graph|id)"\s*:')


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


def read_pool(document: Document, columns: NamedRoles = NO_ROLES) -> Candidates:
    """The questions of a ranking task, with their candidates."""
    pool = read_alignment(document, {"candidates": "candidates", "pool": "candidates", **columns})
    if not isinstance(pool, Candidates) or not all(question.source for question in pool.questions):
        raise FormatError(document.name, "a pool has a source and a list of candidates in each row")
    return pool


def _read(document: Document, columns: NamedRoles) -> Alignment:
    """Each reader is imported when it is needed: together they take longer to load than a usual file to score."""
    data, name = read_bytes(document), document.name
    syntax = rdf.syntax_of(data, name)
    if syntax == "xml" and _ALIGNMENT_ELEMENT.search(data):
        from omkg.formats.alignment import xml

        return xml.read(data, name)
    if syntax:
        return _read_structured(data, syntax, name, columns)
    from omkg.formats.alignment import tables

    return tables.read(data, document, columns)


def _read_structured(data: bytes, syntax: str, name: str, columns: NamedRoles) -> Alignment:
    from omkg.formats.alignment import axioms, sssom, values

    if syntax != "json":
        return axioms.read(data, name)
    parsed = parse_json(data, name)
    # SSSOM's JSON may have a context too.
    if _LINKED_DATA.search(data) and not (isinstance(parsed, dict) and sssom.is_mapping_set(parsed)):
        return axioms.read(data, name)
    return values.read(parsed, name, columns)
