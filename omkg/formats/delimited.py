"""Alignments as rows: Bio-ML TSV, LogMap text, and plain CSV, TSV or XLSX with or without a header."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter

from omkg.formats.cells import assemble
from omkg.formats.relations import is_known, relation
from omkg.formats.sheets import Sheet, heading, number
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError

_HEADINGS = {
    "source": "source src srcentity sourceentity sourceiri sourceuri sourceid entity1 iri1 uri1 subject left from",
    "target": "target tgt tgtentity targetentity targetiri targeturi targetid entity2 iri2 uri2 object right to",
    "relation": "relation rel predicate relationship relationtype",
    "confidence": "confidence conf score measure similarity sim strength probability",
    "candidates": "tgtcandidates",
}
_ROLES = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_ENTITY = re.compile(r"<?[A-Za-z][\w+.-]*:\S+|<edoal:.*|null")
_LOGMAP_TYPES = frozenset(("CLS", "OPROP", "DPROP", "INST", "UNKNOWN", "0", "1", "2", "3", "4", ""))


@dataclass(frozen=True)
class Body:
    """The rows of a sheet that hold cells: not the title, the header, comments or empty rows."""

    sheet: Sheet
    rows: list[list[str]]

    @classmethod
    def below(cls, sheet: Sheet, start: int) -> "Body":
        # The first test settles nearly every row, and is the cheap one.
        rows = [row for row in sheet.rows[start:] if (row and row[0] > "$") or _holds_data(row)]
        return cls(sheet, rows)

    def column(self, index: int | None) -> list[str]:
        if index is None:
            return [""] * len(self.rows)
        try:
            return list(map(str.strip, map(itemgetter(index), self.rows)))
        except IndexError:
            return [row[index].strip() if index < len(row) else "" for row in self.rows]

    def error(self, cause: str, position: int, column: int | None = None) -> FormatError:
        row = next(index for index, row in enumerate(self.sheet.rows) if row is self.rows[position])
        return self.sheet.error(cause, row, column)

    def entities(self, index: int, role: str) -> list[str]:
        column = self.column(index)
        if not all(column):
            raise self.error(f"the {role} is missing", column.index(""), index)
        if column and column[0].startswith("<") and not column[0].startswith("<edoal:"):
            return [entity.removeprefix("<").removesuffix(">") for entity in column]
        return column

    def confidences(self, index: int | None) -> list[float]:
        column = self.column(index)
        try:
            values = list(map(float, column))
            if math.isfinite(sum(values)):
                return values
        except ValueError:
            pass
        parsed = {text: number(text or "1") for text in dict.fromkeys(column)}
        for text, value in parsed.items():
            if value is None:
                raise self.error(f"the confidence {text!r} is not a number", column.index(text), index)
        return [parsed[text] or 0.0 for text in column]


def _holds_data(row: list[str]) -> bool:
    text = "".join(row).strip()
    return bool(text) and not text.startswith("#")


def read(sheet: Sheet) -> Alignment:
    body, columns = _layout(sheet)
    if "candidates" in columns:
        raise FormatError(sheet.file, "this is a Bio-ML file of ranked candidates, not an alignment")
    sources, targets = (body.entities(columns[role], role) for role in ("source", "target"))
    stated = body.column(columns["relation"]) if "relation" in columns else None
    relations = list(map(relation, stated)) if stated else ["="] * len(sources)
    confidences = body.confidences(columns["confidence"]) if "confidence" in columns else [1.0] * len(sources)
    _check_stray_rows(body, sources, targets, confidences, columns)
    return assemble(sheet.file, sources, targets, relations, confidences)


def _layout(sheet: Sheet) -> tuple[Body, Mapping[str, int]]:
    """Skip any title, then take the columns from the header or, without one, from their contents."""
    for index, row in enumerate(sheet.rows[:1000]):
        named = {_ROLES.get(heading(text), ""): column for column, text in reversed(list(enumerate(row)))}
        if "source" in named and "target" in named:
            return Body.below(sheet, index + 1), named
        if _holds_data(row) and any(_ENTITY.fullmatch(text.strip()) for text in row):
            body = Body.below(sheet, index)
            return body, _guess_columns(body)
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


def _check_stray_rows(
    body: Body, sources: list[str], targets: list[str], confidences: list[float], columns: Mapping[str, int]
) -> None:
    """Where entities are IRIs, a row without them is a second header, a total or a split IRI: not a cell."""
    if not sources or ":" not in sources[0] or ":" not in targets[0]:
        return
    for role, column in (("source", sources), ("target", targets)):
        for entity in column:
            if ":" not in entity and entity != "null":
                raise body.error(f"the {role} {entity!r} is not an IRI", column.index(entity), columns[role])
    width = max(columns.values()) + 1
    if "confidence" in columns and set(confidences[:1000]) <= {0.0, 1.0}:
        # `a,b,0,85` would otherwise be read as confidence 0.
        for position, row in enumerate(body.rows[:1000]):
            if (
                len(row) > width == columns["confidence"] + 1
                and row[width - 1] == "0"
                and row[width].isdigit()
            ):
                raise body.error("a decimal comma clashes with the separator; quote the number", position)


def write(alignment: Alignment, separator: str = "\t") -> Iterator[str]:
    """Bio-ML's columns, and a fourth only if some relation is not `=`."""
    width = 3 if all(symbol == "=" for _, _, symbol in alignment.cells) else 4
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(("SrcEntity", "TgtEntity", "Score", "Relation")[:width])
    writer.writerows((cell[0], cell[1], value, cell[2])[:width] for cell, value in alignment.cells.items())
    yield text.getvalue()
