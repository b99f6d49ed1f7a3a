"""A table that holds the cells of several runs, as a notebook's data frame does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from omkg.formats.alignment import delimited, roles, rows, sssom, tables, values
from omkg.formats.alignment.columns import Body
from omkg.formats.files import decode, parse_json, read_bytes
from omkg.formats.ontology import rdf
from omkg.formats.tabular import sheets
from omkg.model.alignment import Alignment
from omkg.model.excerpts import quoted
from omkg.model.roles import NamedRoles
from omkg.model.track import Document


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
        columns = [self.body.column(at) for at in keys.values()]
        groups: dict[tuple[str, ...], list[list[str]]] = {}
        for row, *key in zip(self.body.rows, *columns, strict=True):
            groups.setdefault(tuple(key), []).append(row)
        for levels, own in groups.items():
            part = Body(self.body.sheet, own)
            sums = {name: total for name, at in amounts.items() if (total := _sum(part, at)) is not None}
            yield dict(zip(keys, levels, strict=True)), sums, rows.read(part, layout)


def _sum(body: Body, column: int) -> float | None:
    """None if no row has an amount. If only some have, their sum would pass for the whole."""
    texts = body.column(column)
    if set(texts) <= {"", "nan"}:
        return None
    amounts = list(map(sheets.number, texts))
    for position, amount in enumerate(amounts):
        if amount is None or amount < 0:
            raise body.error(f"{quoted(texts[position])} is not an amount", position, column)
    return sum(filter(None, amounts))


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
