"""Tables laid out for a page: with links, marks and sortable headings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from omkg.graph.terms import Iri
from omkg.measures.families.coherence import LOGICAL
from omkg.measures.families.efficiency import EFFICIENCY
from omkg.measures.families.semantic import SEMANTIC
from omkg.model.display import Shown, numeric_columns, shown_columns, shown_rows
from omkg.model.measure import Measure, leading_measure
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
_VALUES_ON_A_PAGE = 30_000
_OR_PRINTED = "or its source gives no exact figure."
_CUT_SHORT = f"A time or memory with ≥ or ≤ is a bound: the run crashed or was stopped, {_OR_PRINTED}"
_UNDECIDED = f"A logical measure with ≥ or ≤ is a bound: reasoning stopped at a limit, {_OR_PRINTED}"
_WHY_BOUNDED = {
    measure.id: cause
    for cause, families in ((_CUT_SHORT, EFFICIENCY), (_UNDECIDED, (*LOGICAL, *SEMANTIC)))
    for family in families
    for measure in family.measures
}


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
    # Whether the table goes on after these rows.
    more: bool
    # Why some values are only bounds.
    notes: list[str]

    def has(self, mark: str) -> bool:
        return any(mark in box.marks for row in self.rows for box in row)


def grid(
    table: Table,
    links: Links | None = None,
    sortable: HttpRequest | None = None,
    *,
    titles: Mapping[str, str] | None = None,
    most: int | None = None,
    whole: bool = False,
    pinned: str = "system",
    leading: str = "",
) -> PageTable:
    """The table's first rows: at `most` so many, or as many as a page can hold.

    While it scrolls, the `pinned` column stays in sight. On a narrow screen so does the one that orders the rows,
    by default the `leading` one, and counts give way to scores unless the table is wanted `whole`.
    """
    names, numeric = shown_columns(table), numeric_columns(table)
    most = most or _VALUES_ON_A_PAGE // max(1, len(names))
    order = _order(table, sortable) or leading or _leading(table)
    pinned = pinned if pinned in names else next(iter(table.keys), "")
    minor = _COUNTS if "f1" in names and not whole else ()
    marks = {
        name: {
            "number": name in numeric,
            "minor": name in minor and name != order,
            "pinned": name == pinned,
            "ordering": name == order != pinned,
        }
        for name in names
    }
    rows = [
        [_box(row, name, cell, marks[name], links or {}) for name, cell in zip(names, shown, strict=True)]
        for row, shown in zip(table, shown_rows(table, most), strict=False)
    ]
    headings = [_heading(table, name, (titles or {}).get(name), marks[name], sortable) for name in names]
    bounded = (name for name in names if any(bound_in(row, name) for row in table.rows[:most]))
    notes = dict.fromkeys(_why_bounded(table, name) for name in bounded)
    return PageTable(headings, rows, table.query, len(table) > most, list(notes))


def _order(table: Table, request: HttpRequest | None) -> str:
    """The column that the visitor has ordered the rows by, if any."""
    asked = request.one("order").partition(",")[0].removeprefix("-") if request else ""
    return asked if asked in table.columns else ""


def _leading(table: Table) -> str:
    measure = leading_measure(each for name, each in table.measures.items() if name == each.id)
    return measure.id if measure else ""


def _box(row: Row, name: str, cell: Shown, marks: Mapping[str, object], links: Links) -> Box:
    value = row[name]
    own = {
        "best": cell.best,
        "bound": bound_in(row, name),
        "trouble": (name in TALLIES and value) or (name == "status" and value not in (None, "ok")),
    }
    iri = links[name](row) if name in links else value if isinstance(value, Iri) else None
    return Box(cell.text, iri, _classes({**marks, **own}))


def _why_bounded(table: Table, name: str) -> str:
    measure = table.measures[name].id if name in table.measures else name
    return _WHY_BOUNDED.get(
        measure, "≥, ≤ and ≈ mark a value that is only a bound, or that follows from bounds."
    )


def _classes(marks: Mapping[str, object]) -> str:
    return " ".join(mark for mark, applies in marks.items() if applies)


def _heading(
    table: Table, name: str, title: str | None, marks: Mapping[str, object], request: HttpRequest | None
) -> Heading:
    measure = table.measures.get(name)
    text, classes = title or _title(name, measure), _classes(marks)
    meaning = f"{measure.label}: {measure.definition}" if measure and measure.definition else ""
    if request is None:
        return Heading(text, classes, meaning)
    order = request.one("order")
    state = {name: "ascending", f"-{name}": "descending"}.get(order)
    descend = (
        state == "ascending" if state else marks["number"] and not (measure and measure.direction == "cost")
    )
    return Heading(text, classes, meaning, request.again(order=f"-{name}" if descend else name), state)


def _title(name: str, measure: Measure | None) -> str:
    if name in _TITLES:
        return _TITLES[name]
    if measure is None:
        return name.removeprefix("rdf:").replace("_", " ").capitalize()
    # A pivoted column is named after its key, such as a system, whose spelling must stay.
    return measure.label + (f" ({measure.unit})" if measure.unit else "") if measure.id == name else name
