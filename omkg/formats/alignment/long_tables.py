"""A table that holds the cells of several runs, as a notebook's data frame does."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from omkg.formats.alignment import delimited, roles, rows, sssom, tables, values
from omkg.formats.alignment.columns import Body
from omkg.formats.files import decode, parse_json, read_bytes
from omkg.formats.ontology import rdf
from omkg.formats.tabular import sheets
from omkg.formats.tabular.quantities import decimal_marks, quantity
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError
from omkg.model.excerpts import quoted
from omkg.model.roles import NamedRoles
from omkg.model.track import Document
from omkg.model.usage import USAGE_MEASURES


@dataclass(frozen=True)
class LongTable:
    titles: Sequence[str]
    body: Body
    named: NamedRoles

    def column(self, headings: Sequence[str]) -> int | None:
        """The first that has one of the headings, unless the user has given it a role."""
        spelt = [
            "" if roles.named_role(title, self.named) else sheets.heading(title) for title in self.titles
        ]
        return next((spelt.index(word) for word in map(sheets.heading, headings) if word in spelt), None)

    def parts(
        self, keys: Mapping[str, int], amounts: Mapping[str, int]
    ) -> Iterator[tuple[dict[str, str], dict[str, float], Alignment]]:
        """For each combination of the keys' values: those values, the sum of each amount, and the cells."""
        apart = {self.titles[at]: "ignore" for at in (*keys.values(), *amounts.values())}
        layout = roles.assign(self.titles, self.body, {**apart, **self.named})
        columns = [_levels(self.body.column(at)) for at in keys.values()]
        marks = _decimal_marks(self.body) if amounts else set()
        groups: dict[tuple[str, ...], list[list[str]]] = {}
        for row, *key in zip(self.body.rows, *columns, strict=True):
            groups.setdefault(tuple(key), []).append(row)
        for levels, own in groups.items():
            part = Body(self.body.sheet, own)
            sums = {
                name: _sum(part, at, marks, is_count=USAGE_MEASURES[name]) for name, at in amounts.items()
            }
            known = {name: total for name, total in sums.items() if total is not None}
            yield dict(zip(keys, levels, strict=True)), known, rows.read(part, layout)


def _levels(texts: Sequence[str]) -> list[str]:
    """Spellings that differ only in letter case or Unicode form are one level, spelt as most often."""
    usual: dict[str, str] = {}
    spelt = {
        text: usual.setdefault(normalize("NFKC", text).casefold(), re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", text))
        for text, _ in Counter(texts).most_common()
    }
    return [spelt[text] for text in texts]


def _decimal_marks(body: Body) -> set[str]:
    if body.sheet.is_typed:
        return {"."}
    return decimal_marks(text for row in body.rows[:1000] for text in row if sheets.number(text) is not None)


def _sum(body: Body, column: int, marks: set[str], *, is_count: bool) -> float | None:
    """None if no row has an amount. If only some have, their sum would pass for the whole."""
    texts = body.column(column)
    if set(texts) <= {"", "nan"}:
        return None
    amounts = []
    for text, times in Counter(texts).items():
        # With no other number to go by, the mark in a count can only divide thousands.
        assumed = {"," if "." in text else "."} if is_count else set()
        try:
            amount = quantity(text, "", "", marks or assumed)
        except OmkgError as error:
            raise body.error(str(error), texts.index(text), column) from None
        if amount.bound or amount.value < 0 or not re.search(r"\d", text):
            raise body.error(f"{quoted(text)} is not an amount", texts.index(text), column)
        amounts.append(times * amount.value)
    return math.fsum(amounts)


def long_table(given: Any, name: str, named: NamedRoles) -> LongTable | None:
    """From a file, or from values in memory. None for an alignment in any other form than a table with headings."""
    if isinstance(given, Document):
        data = read_bytes(given)
        if (syntax := rdf.syntax_of(data, name)) is None:
            sheet = (
                tables.only_sheet(given, named)
                if sheets.is_workbook(data)
                else sheets.split(decode(data, name), name)
            )
            return _of_sheet(sheet, named)
        given = parse_json(data, name) if syntax == "json" and b'"@' not in data else None
    if (
        given is None
        or isinstance(given, Alignment)
        or (isinstance(given, Mapping) and sssom.is_mapping_set(given))
    ):
        return None
    records = values.sheet_of(given, name, named)
    titles = records.rows[0]
    return None if sssom.is_header(titles) else LongTable(titles, Body(records, records.rows[1:]), named)


def _of_sheet(sheet: sheets.Sheet, named: NamedRoles) -> LongTable | None:
    return (
        None
        if sssom.header_row(sheet) is not None
        else LongTable(*delimited.headed_body(sheet, named), named)
    )
