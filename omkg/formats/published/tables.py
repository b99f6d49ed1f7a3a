"""Tables of results as people publish them: a row per system and a column per measure, or the reverse."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest

from omkg.formats.published.columns import Headings, read_column
from omkg.formats.tabular.quantities import UNITS, decimal_marks, is_absent, is_rating
from omkg.formats.tabular.sheets import Sheet, heading, number, read_sheets
from omkg.formats.tabular.spellings import key
from omkg.model import limits
from omkg.model.errors import FormatError, unknown
from omkg.model.measure import Measure
from omkg.model.notices import notify
from omkg.model.published import Figure, ResultTable
from omkg.model.track import Document

_SYSTEM = (
    "system",
    "matcher",
    "tool",
    "systemname",
    "matchingsystem",
    "participant",
    "method",
    "name",
    "model",
)
_TEST = ("test", "testcase", "task", "case")
_REMARKS = ("", "rank", "no", "source", "note", "notes", "comment", "comments")
_SUMMARIES = ("average", "avg", "mean", "median", "total")
# How far down the header may be.
_TOP = 50


@dataclass(frozen=True)
class _Grid:
    """A sheet with the systems down its side, turned if need be."""

    sheet: Sheet
    rows: list[list[str]]
    header: int
    measures: Mapping[int, Measure]
    turned: bool

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    def error(self, cause: str, row: int, column: int) -> FormatError:
        return self.sheet.error(cause, *((column, row) if self.turned else (row, column)))

    def column_named(self, names: tuple[str, ...]) -> int | None:
        spelt = [heading(cell) for cell in self.rows[self.header]]
        return next((spelt.index(name) for name in names if name in spelt), None)


def read_table(document: Document, headings: Headings, sheet: str | None = None) -> ResultTable:
    sheets = read_sheets(document)
    if sheet is not None:
        names = [each.name.strip() for each in sheets]
        if not (sheets := [each for each in sheets if key(each.name) == key(sheet)]):
            raise unknown(f"sheet of {document.name}", sheet, filter(None, names))
    grids = [grid for each in sheets if (grid := _find_table(each, headings))]
    if not grids:
        cause = "no heading names a measure, such as Precision. Define new ones with `benefit=` or `cost=`"
        raise FormatError(document.name, cause)
    if len(grids) > 1:
        listed = ", ".join(repr(grid.sheet.name) for grid in grids)
        raise FormatError(document.name, f"several sheets hold results ({listed}); choose one with `sheet=`")
    return _read(_with_units(grids[0]), headings)


def _find_table(sheet: Sheet, headings: Headings) -> _Grid | None:
    """The header is the line that names the most measures."""
    turned = [list(line) for line in zip_longest(*(row[:_TOP] for row in sheet.rows[:_TOP]), fillvalue="")]
    best = None
    for is_turned, rows in ((True, turned), (False, sheet.rows)):
        # Of equals the lowest wins, since a title stands above the header; but only until figures begin.
        for index, row in enumerate(rows[:_TOP]):
            found = {at: measure for at, cell in enumerate(row) if at and (measure := headings.measure(cell))}
            if found and (best is None or _variety(found) >= _variety(best.measures)):
                best = _Grid(sheet, rows, index, found, is_turned)
            elif best and best.turned == is_turned and any(number(cell) is not None for cell in row):
                break
    if best and best.turned:
        if len(sheet.rows) * max(map(len, sheet.rows)) > limits.TABLE_FIGURES:
            raise FormatError(sheet.file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
        rows = [list(line) for line in zip_longest(*sheet.rows, fillvalue="")]
        found = {at: m for at, cell in enumerate(rows[best.header]) if at and (m := headings.measure(cell))}
        return _Grid(sheet, rows, best.header, found, True)
    return best


def _with_units(grid: _Grid) -> _Grid:
    """A line of units under the header becomes part of it."""
    below = grid.header + 1
    units = {
        column: grid.cell(below, column).strip("()[]") for column in grid.measures if below < len(grid.rows)
    }
    if not any(units.values()) or not {unit.lower() for unit in units.values()} <= {*UNITS, "%", "-", ""}:
        return grid
    titles = [
        f"{title} ({unit})" if (unit := units.get(column, "").strip("-")) else title
        for column, title in enumerate(grid.rows[grid.header])
    ]
    return replace(grid, rows=[*grid.rows[: grid.header], titles, [], *grid.rows[below + 1 :]])


def _variety(measures: Mapping[int, Measure]) -> int:
    return len({measure.id for measure in measures.values()})


def _read(grid: _Grid, headings: Headings) -> ResultTable:
    titles = grid.rows[grid.header]
    if unused := set(headings.told) - {headings.told_as(title) for title in titles}:
        raise unknown(f"column of {grid.sheet.file}", min(unused), filter(None, titles))
    lines = [
        row
        for row in range(grid.header + 1, len(grid.rows))
        if grid.rows[row] != titles and any(grid.cell(row, column) for column in grid.measures)
    ]
    if len(lines) * len(titles) > limits.TABLE_FIGURES:
        raise FormatError(grid.sheet.file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
    side, test = _system_column(grid, lines), grid.column_named(_TEST)
    weights = _weights_line(grid, lines, side)
    lines = [row for row in lines if row != weights and not _is_summary(grid.cell(row, side))]
    _check_lines(grid, lines, side)
    measures = {**grid.measures, **_further_measures(grid, headings, lines, {side, test})}
    figures = tuple(_figures(grid, measures, lines, side, test))
    if not figures:
        raise grid.error("there are no figures under this header", grid.header, side)
    if idle := {_system(grid.cell(row, side)) for row in lines} - {figure.system for figure in figures}:
        notify(f"no figures for {', '.join(sorted(idle))}")
    return ResultTable(figures, {} if weights is None else _weights(grid, measures, weights))


def _system_column(grid: _Grid, lines: list[int]) -> int:
    """The one that says so, or else the first that holds words."""
    if (named := grid.column_named(_SYSTEM)) is not None:
        return named
    for column in range(min(grid.measures)):
        wordy = any(sign.isalpha() for row in lines for sign in grid.cell(row, column))
        if (wordy or not lines) and column != grid.column_named(_TEST):
            return column
    raise grid.error("no column names the systems; head one 'System'", grid.header, 0)


def _is_summary(name: str) -> bool:
    if summary := heading(name) in _SUMMARIES:
        notify(f"the row {name!r} is no system and is left out")
    return summary


def _system(cell: str) -> str:
    return " ".join("".join(sign if sign.isprintable() else " " for sign in cell.strip("*†‡")).split())


def _check_lines(grid: _Grid, lines: list[int], side: int) -> None:
    width = len(grid.rows[grid.header])
    for row in lines:
        if not _system(grid.cell(row, side)):
            raise grid.error("these figures have no system's name", row, side)
        # An unquoted comma in a number shifts every later value into the wrong column.
        if not grid.sheet.name and any(cell.strip() for cell in grid.rows[row][width:]):
            raise grid.error("more cells than the header has; is a comma unquoted?", row, width)


def _weights_line(grid: _Grid, lines: list[int], side: int) -> int | None:
    """The row headed Weight, or a last one without a name that sums to 1."""
    for row in lines:
        if heading(grid.cell(row, side)) in ("weight", "weights"):
            return row
    if lines and not grid.cell(lines[-1], side):
        total = sum(number(grid.cell(lines[-1], column)) or 0 for column in grid.measures)
        return lines[-1] if abs(total - 1) < 0.02 else None
    return None


def _weights(grid: _Grid, measures: Mapping[int, Measure], row: int) -> dict[str, float]:
    weights = {}
    for column, measure in measures.items():
        if not is_absent(cell := grid.cell(row, column)):
            if (weight := number(cell)) is None or weight < 0:
                raise grid.error(f"{cell!r} is not a weight", row, column)
            weights[measure.id] = weight
    return weights


def _further_measures(
    grid: _Grid, headings: Headings, lines: list[int], taken: set[int | None]
) -> dict[int, Measure]:
    """Ratings need no direction. Any other unknown column is named and left out."""
    further = {}
    for column, title in enumerate(grid.rows[grid.header]):
        cells = [cell for row in lines if not is_absent(cell := grid.cell(row, column))]
        if column in grid.measures or column in taken or heading(title) in _REMARKS or not cells:
            continue
        if first := column == 0 and headings.measure(title):
            further[column] = first
        elif all(map(is_rating, cells)):
            further[column] = headings.define(title, "benefit")
        else:
            notify(
                f"the column {title.strip()!r} is left out. To keep it, name it with `benefit=` or `cost=`"
            )
    return further


def _figures(
    grid: _Grid, measures: Mapping[int, Measure], lines: list[int], side: int, test: int | None
) -> Iterator[Figure]:
    marks = decimal_marks(grid.cell(row, column) for row in lines for column in measures)
    # A workbook's numbers come with a point, whatever its cells of text use.
    marks |= {"."} if grid.sheet.name else set()
    groups, seen = _groups(grid, measures), set()
    for column, measure in measures.items():
        values = read_column(
            grid.cell(grid.header, column),
            [grid.cell(row, column) for row in lines],
            measure,
            marks,
            lambda cause, index, column=column: grid.error(cause, lines[index], column),  # type: ignore[misc]
        )
        for row, value in zip(lines, values, strict=True):
            system = _system(grid.cell(row, side))
            case = groups.get(column) or ("" if test is None else grid.cell(row, test))
            if (system, case, measure.id) in seen:
                raise grid.error(f"a second {measure.id} for {system}{case and f' on {case}'}", row, column)
            seen.add((system, case, measure.id))
            if value:
                yield Figure(system, case, measure, value.value, value.bound)


def _groups(grid: _Grid, measures: Mapping[int, Measure]) -> dict[int, str]:
    """Where measures repeat, the line above the header names the test of each group of columns."""
    if not grid.header or _variety(measures) == len(measures):
        return {}
    labels = [grid.cell(grid.header - 1, column) if column else "" for column in range(max(measures) + 1)]
    filled: Iterator[str] = accumulate(labels, lambda last, label: label or last)
    return dict(enumerate(filled))
