"""Alignments as rows: Bio-ML TSV, LogMap text, and plain CSV, TSV or XLSX with or without a header."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import repeat, takewhile
from operator import contains

from omkg.formats.alignment import candidates
from omkg.formats.alignment.cells import Collector
from omkg.formats.alignment.columns import Body, RegularBody, holds_data
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.files import decode
from omkg.formats.tabular.sheets import Sheet, heading, number
from omkg.model.alignment import NO_MATCH, Alignment
from omkg.model.errors import FormatError

_ENTITY_WORDS = ("", "entity", "iri", "uri", "id")
_HEADINGS = {
    "source": [side + word for side in ("source", "src") for word in _ENTITY_WORDS]
    + ["entity1", "iri1", "uri1", "subject", "left", "from"],
    "target": [side + word for side in ("target", "tgt") for word in _ENTITY_WORDS]
    + ["entity2", "iri2", "uri2", "object", "right", "to"],
    "relation": ["relation", "rel", "predicate", "relationship", "relationtype"],
    "confidence": ["confidence", "conf", "score", "measure", "similarity", "sim", "strength", "probability"],
    "candidates": ["tgtcandidates"],
}
_ROLES = {word: role for role, words in _HEADINGS.items() for word in words}
_ENTITY = re.compile(r"<?[A-Za-z][\w+.-]*:\S+|<edoal:.*|null")
_BATCH_BYTES = 2**16
_LOGMAP_TYPES = frozenset(("CLS", "OPROP", "DPROP", "INST", "UNKNOWN", "0", "1", "2", "3", "4", ""))


def read(sheet: Sheet) -> Alignment:
    body, columns = _layout(sheet)
    if "candidates" in columns:
        return candidates.read(body, columns)
    collector = Collector(sheet.file)
    _collect(collector, body, columns)
    return collector.alignment()


def read_regular(data: bytes, head: Sheet, separator: str) -> Alignment | None:
    """A long file as programs write it, given its first rows. None for any other, which `read` must take."""
    collector = Collector(head.file)
    try:
        start, columns = _layout(head)
        # A column that is empty at first may be filled later, with something that needs telling apart.
        if not start.rows or not all(start.rows[0]) or "candidates" in columns:
            return None
        offset = 0
        for _ in takewhile(lambda row: row is not start.rows[0], head.rows):
            offset = data.index(b"\n", offset) + 1
        while offset < len(data):
            end = data.find(b"\n", offset + _BATCH_BYTES) + 1 or len(data)
            body = RegularBody.of(start, decode(data[offset:end], head.file), separator)
            if body is None:
                return None
            _collect(collector, body, columns)
            offset = end
    except FormatError:
        return None
    return collector.alignment()


def _collect(collector: Collector, body: Body, columns: Mapping[str, int]) -> None:
    sources, targets = (body.entities(columns[role], role) for role in ("source", "target"))
    stated = body.column(columns["relation"]) if "relation" in columns else None
    relations = list(map(relation, stated)) if stated else ["="] * len(sources)
    confidences = body.confidences(columns["confidence"]) if "confidence" in columns else [1.0] * len(sources)
    _check_iris(body, sources, columns["source"])
    _check_iris(body, targets, columns["target"])
    collector.add(sources, targets, relations, confidences)


def _layout(sheet: Sheet) -> tuple[Body, Mapping[str, int]]:
    """Skip any title, then take the columns from the header or, without one, from their contents."""
    for index, row in enumerate(sheet.rows[:1000]):
        named = {_ROLES.get(heading(text), ""): column for column, text in reversed(list(enumerate(row)))}
        if "source" in named and "target" in named:
            body = Body.below(sheet, index + 1)
            _check_decimal_commas(body, named)
            return body, named
        if holds_data(row) and any(_ENTITY.fullmatch(text.strip()) for text in row):
            body = Body.below(sheet, index)
            columns = _guess_columns(body)
            _check_decimal_commas(body, columns)
            return body, columns
    raise FormatError(sheet.file, "not an alignment: no pair of IRIs, and no header such as `source,target`")


def _guess_columns(body: Body) -> Mapping[str, int]:
    sample = Body(body.sheet, body.rows[:1000])
    columns: dict[str, int] = {}
    for index in range(min(max(map(len, body.rows)), 50)):
        filled = [text for text in sample.column(index) if text] or list(filter(None, body.column(index)))
        if not filled:
            continue
        first = filled[0]
        if is_known(relation(first)):
            role = "relation"
        elif _ENTITY.fullmatch(first):
            role = "target" if "source" in columns else "source"
        elif "target" in columns and "confidence" not in columns and number(first) is not None:
            role = "confidence"
        elif _LOGMAP_TYPES.issuperset(map(str.upper, filled)) or (
            "source" not in columns and first.isdigit()
        ):
            continue
        else:
            role = ""
        if not role or role in columns:
            position = body.column(index).index(first)
            raise body.error(f"cannot tell what {first!r} is; add a header row", position, index)
        columns[role] = index
    if "target" not in columns:
        raise body.error("expected two IRIs, separated by a tab, `|`, `;` or `,`", 0)
    return columns


def _check_iris(body: Body, entities: list[str], index: int) -> None:
    """Where entities are IRIs, a row without one is a second header, a total or a split IRI: not a cell."""
    if entities and ":" in body.rows[0][index] and not all(map(contains, entities, repeat(":"))):
        for position, entity in enumerate(entities):
            if ":" not in entity and entity != NO_MATCH:
                raise body.error(f"{entity!r} is not an IRI", position, index)


def _check_decimal_commas(body: Body, columns: Mapping[str, int]) -> None:
    """Under a header of three, `a,b,0,85` would otherwise be read as confidence 0."""
    last = max(columns.values())
    for position, row in enumerate(body.rows[:1000]) if columns.get("confidence") == last else ():
        if len(row) == last + 2 and row[last] == "0" and row[last + 1].isdigit():
            raise body.error("a decimal comma clashes with the separator; quote the number", position)


def write(alignment: Alignment, separator: str = "\t") -> Iterator[str]:
    """Bio-ML's columns, and a fourth only if some relation is not `=`."""
    width = 3 if all(symbol == "=" for _, _, symbol in alignment.cells) else 4
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(("SrcEntity", "TgtEntity", "Score", "Relation")[:width])
    writer.writerows((cell[0], cell[1], value, cell[2])[:width] for cell, value in alignment.cells.items())
    yield text.getvalue()
