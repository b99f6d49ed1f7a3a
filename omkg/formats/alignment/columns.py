"""The rows of a table that hold cells, read by column."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from omkg.formats.alignment.cells import floats
from omkg.formats.tabular.sheets import Sheet, number
from omkg.formats.tabular.writing import as_typed
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted

_ENTITY = re.compile(r"<?[A-Za-z][\w+.-]*:\S+|<edoal:.*|null")


@dataclass(frozen=True)
class Body:
    """The rows of a sheet that hold cells: not the title, the header, comments or empty rows."""

    sheet: Sheet
    rows: list[list[str]]

    @classmethod
    def below(cls, sheet: Sheet, start: int) -> "Body":
        # The first test settles nearly every row, and is the cheap one.
        rows = [row for row in sheet.rows[start:] if (row and row[0] > "$") or holds_data(row)]
        return cls(sheet, rows)

    def first(self, size: int) -> "Body":
        return Body(self.sheet, self.rows[:size])

    def check_shape(self, titles: Sequence[str]) -> None:
        """Refuse the rows that a stray separator has split, or a stray quote has joined."""
        if self.sheet.spans_lines:
            self._check_quotes()
        if not titles or max(map(len, self.rows), default=0) <= len(titles):
            return
        for position, row in enumerate(self.rows):
            if "".join(row[len(titles) :]).strip():
                cause = "more fields than headings; quote a value that holds the separator, such as a decimal comma"
                raise self.error(cause, position, len(titles))

    def _check_quotes(self) -> None:
        for position, row in enumerate(self.rows):
            for index, text in enumerate(row):
                lines = (line.split(self.sheet.separator) for line in text.splitlines()[1:])
                if any(sum(is_entity(field.strip('" ')) for field in line) > 1 for line in lines):
                    raise self.error("a quote opens here, and takes in the rows below", position, index)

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
        if column and re.match(r"\s*<(?!edoal:)", self.rows[0][index]):
            return [entity.removeprefix("<").removesuffix(">") for entity in column]
        return list(map(as_typed, column)) if self._may_be_guarded(column) else column

    def _may_be_guarded(self, column: list[str]) -> bool:
        return min(column, default="(") < "("

    def confidences(self, index: int | None) -> list[float]:
        column = self.column(index)
        try:
            values = floats(column)
            if math.isfinite(sum(values)):
                return values
        except ValueError:
            pass
        parsed = {text: number(text or "1") for text in dict.fromkeys(column)}
        for text, value in parsed.items():
            if value is None:
                raise self.error(f"the confidence {quoted(text)} is not a number", column.index(text), index)
        return [parsed[text] or 0.0 for text in column]


@dataclass(frozen=True)
class RegularBody(Body):
    """A body whose text needs no parser: every line has the same separators, and nothing to unquote or trim.

    Splitting that at once is three times as fast. `rows` holds only its first few, so errors cannot be placed.
    """

    fields: list[str]
    width: int

    @classmethod
    def of(cls, start: Body, text: str, separator: str) -> "RegularBody | None":
        """`text` is some whole lines, shaped like the first row of `start`."""
        text = (text.replace("\r\n", "\n") if "\r" in text else text).rstrip("\n")
        if any(mark in text for mark in ('"', " ", "\r")) or (separator != "\t" and "\t" in text):
            return None
        if "'" in text and (f"{separator}'" in text or "\n'" in text or text[0] == "'"):
            return None
        width, lines = len(start.rows[0]) + 1, text.count("\n") + 1
        # Each line's end becomes a field of its own, and these must fall in one column.
        fields = text.replace("\n", f"{separator}\n{separator}").split(separator)
        if len(fields) + 1 != lines * width or fields[width - 1 :: width].count("\n") != lines - 1:
            return None
        # What sorts before `$` may be a comment or an empty row.
        return cls(start.sheet, start.rows, fields, width) if min(fields[::width]) > "$" else None

    def column(self, index: int | None) -> list[str]:
        if index is None or index >= self.width - 1:
            return [""] * ((len(self.fields) + 1) // self.width)
        return self.fields[index :: self.width]

    def error(self, cause: str, position: int, column: int | None = None) -> FormatError:
        return FormatError(self.sheet.file, cause)

    def _may_be_guarded(self, column: list[str]) -> bool:
        return False


@dataclass(frozen=True)
class SpreadBody(Body):
    """A body in which a row of the sheet has become several."""

    origins: list[list[str]]

    def error(self, cause: str, position: int, column: int | None = None) -> FormatError:
        return Body(self.sheet, self.origins).error(cause, position, column)


def is_entity(text: str) -> bool:
    return _ENTITY.fullmatch(text) is not None


def holds_data(row: list[str]) -> bool:
    text = "".join(row).strip()
    # Markdown draws a rule of dashes under its header.
    return bool(text.strip("-:")) and not text.startswith("#")
