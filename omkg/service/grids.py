"""Tables laid out for a page: with links, marks and sortable headings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from omkg.graph.terms import Iri
from omkg.model.display import numeric_columns, shown_columns, shown_rows
from omkg.model.measure import Measure
from omkg.model.rows import Row, bound_in
from omkg.model.table import Table
from omkg.model.track import TALLIES
from omkg.service.messages import HttpRequest

# Gives the IRI that a row's value in one column stands for.
Links = Mapping[str, Callable[[Row], str | None]]

_TITLES = {
    "tp": "TP",
    "fp": "FP",
    "fn": "FN",
    "p_first": "P(first)",
    "expert_f": "Weighted F",
    "sha256": "SHA-256",
}
_COUNTS = ("size", "tp", "fp", "fn")


@dataclass(frozen=True)
class Heading:
    text: str
    marks: str
    meaning: str = ""
    url: str | None = None
    # "ascending" or "descending", if the rows are sorted by it.
    sorted: str | None = None


@dataclass(frozen=True)
class Box:
    text: str
    iri: str | None
    # CSS classes.
    marks: str


@dataclass(frozen=True)
class PageTable:
    headings: list[Heading]
    rows: list[list[Box]]
    query: str

    def has(self, mark: str) -> bool:
        return any(mark in box.marks for row in self.rows for box in row)


def grid(table: Table, links: Links | None = None, sortable: HttpRequest | None = None) -> PageTable:
    names, numeric = shown_columns(table), numeric_columns(table)
    minor = _COUNTS if "f1" in names else ()
    rows = []
    for row, shown in zip(table, shown_rows(table), strict=True):
        boxes = []
        for name, cell in zip(names, shown, strict=True):
            value = row[name]
            marks = {
                "number": cell.numeric,
                "minor": name in minor,
                "best": cell.best,
                "bound": bound_in(row, name),
                "trouble": (name in TALLIES and value) or (name == "status" and value not in (None, "ok")),
            }
            iri = links[name](row) if links and name in links else value if isinstance(value, Iri) else None
            boxes.append(Box(cell.text, iri, _classes(marks)))
        rows.append(boxes)
    return PageTable(
        [_heading(table, name, name in numeric, name in minor, sortable) for name in names], rows, table.query
    )


def _classes(marks: Mapping[str, object]) -> str:
    return " ".join(mark for mark, applies in marks.items() if applies)


def _heading(table: Table, name: str, numeric: bool, minor: bool, request: HttpRequest | None) -> Heading:
    measure = table.measures.get(name)
    text, marks = _title(name, measure), _classes({"number": numeric, "minor": minor})
    meaning = f"{measure.label}: {measure.definition}" if measure and measure.definition else ""
    if request is None:
        return Heading(text, marks, meaning)
    order = request.one("order")
    state = {name: "ascending", f"-{name}": "descending"}.get(order)
    descend = state == "ascending" if state else numeric and not (measure and measure.direction == "cost")
    return Heading(text, marks, meaning, request.again(order=f"-{name}" if descend else name), state)


def _title(name: str, measure: Measure | None) -> str:
    if name in _TITLES:
        return _TITLES[name]
    if measure is None:
        return name.replace("_", " ").capitalize()
    # A pivoted column is named after its key, such as a system, whose spelling must stay.
    return measure.label + (f" ({measure.unit})" if measure.unit else "") if measure.id == name else name
