"""Tables of results as people publish them: a row per system and a column per measure, or the reverse."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from omkg.formats.published import melt
from omkg.formats.published.columns import Headings, read_column
from omkg.formats.published.documents import TestTable, tables_in
from omkg.formats.published.grids import ResultGrid, find_grid
from omkg.formats.published.pages import DocumentTable
from omkg.formats.tabular.quantities import decimal_marks, is_absent, is_figure, is_rating, truth
from omkg.formats.tabular.sheets import Sheet, heading, number
from omkg.formats.tabular.spellings import key
from omkg.model import limits
from omkg.model.errors import FormatError, unknown
from omkg.model.excerpts import excerpt, quoted
from omkg.model.measure import Measure
from omkg.model.notices import notify
from omkg.model.published import Figure, ResultTable
from omkg.model.track import Document

_SYSTEM = (
    *("system", "matcher", "tool", "systemname", "matchingsystem", "participant", "method", "name"),
    *("model", "llm"),
)
_TEST = ("test", "testcase", "task", "case")
# These name the tests only where they vary, beside a column for the systems.
_OTHER_TESTS = ("pair", "subset", "ontologyname", "alignment", "dataset")
_REMARKS = ("", "rank", "no", "source", "note", "notes", "comment", "comments")
_SUMMARIES = ("average", "avg", "mean", "median", "total")
_FOOTNOTES = "*∗†‡"


@dataclass(frozen=True)
class _Sides:
    """The columns that say what a row is about. With none for the system, the heading names it."""

    systems: tuple[int, ...]
    tests: tuple[int, ...]
    # Columns of yes and no that tell a system's rows apart.
    settings: tuple[int, ...] = ()

    @property
    def first(self) -> int:
        return (self.systems or self.tests)[0]

    def system(self, grid: ResultGrid, row: int) -> str:
        stated = ((grid.cell(grid.header, at), truth(grid.cell(row, at))) for at in self.settings)
        settings = "".join(f" ({_name(title)}: {'yes' if on else 'no'})" for title, on in stated)
        return _joined(grid, row, self.systems) + settings

    def test(self, grid: ResultGrid, row: int) -> str:
        return _joined(grid, row, self.tests)


def read_table(document: Document, headings: Headings, sheet: str | None = None) -> ResultTable:
    sheets = tables_in(document)
    if sheet is not None:
        names = [each.name.strip() for each in sheets]
        if not (sheets := [each for each in sheets if key(each.name) == key(sheet)]):
            raise unknown(f"sheet of {document.name}", sheet, filter(None, names))
    if len(sheets) == 1 and melt.is_cube(sheets[0]):
        sheets[0], headings = melt.as_table(sheets[0], headings)
    grids = [grid for each in sheets if (grid := find_grid(each, headings))]
    if not grids:
        cause = "no heading names a measure, such as Precision. Define new ones with `benefit=` or `cost=`"
        raise FormatError(
            document.name, f'{cause}, or name a known one with `columns={{"HEADING": "MEASURE"}}`'
        )
    titles = [title for grid in grids for title in grid.titles]
    if unused := set(headings.told) - {headings.told_as(title) for title in titles}:
        raise unknown(f"column of {document.name}", min(unused), map(excerpt, filter(None, titles)))
    if len(grids) == 1:
        return _read(grids[0], headings)
    if not all(isinstance(grid.sheet, DocumentTable) for grid in grids):
        raise _several([grid.sheet for grid in grids])
    return _together(grids, headings)


def _several(sheets: Sequence[Sheet]) -> FormatError:
    listed = excerpt(", ".join(repr(sheet.name) for sheet in sheets), 300)
    return FormatError(sheets[0].file, f"several sheets hold results ({listed}); choose one with `sheet=`")


def _together(grids: Sequence[ResultGrid], headings: Headings) -> ResultTable:
    """A page's tables as one, if each figure's test is beyond doubt."""
    named = [grid for grid in grids if not _lacks_systems(grid, headings)] or grids
    if left := [repr(grid.sheet.name) for grid in grids if grid not in named]:
        notify(f"left out, since it names no systems: the table {excerpt(', '.join(left))}")
    with warnings.catch_warnings(record=True, action="always") as notices:
        tables = [_read(grid, headings) for grid in named]
    for notice in dict.fromkeys(str(each.message) for each in notices):
        notify(notice)
    figures = tuple(figure for table in tables for figure in table.figures)
    untested = sum(not all(figure.test for figure in table.figures) for table in tables)
    if untested > 1 or len({(each.system, each.test, each.measure.id) for each in figures}) < len(figures):
        raise _several([grid.sheet for grid in named])
    if len(figures) > limits.TABLE_FIGURES:
        raise FormatError(grids[0].sheet.file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
    return ResultTable(figures, {name: weight for table in tables for name, weight in table.weights.items()})


def _lacks_systems(grid: ResultGrid, headings: Headings) -> bool:
    return not grid.groups and not _sides(grid, headings, _lines(grid)).systems


def _lines(grid: ResultGrid) -> list[int]:
    lines = [
        row
        for row in range(grid.header + 1, len(grid.rows))
        if grid.rows[row] != grid.titles and any(grid.cell(row, column) for column in grid.measures)
    ]
    if len(lines) * len(grid.titles) > limits.TABLE_FIGURES:
        raise FormatError(grid.sheet.file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
    return lines


def _read(grid: ResultGrid, headings: Headings) -> ResultTable:
    lines = _lines(grid)
    sides = _sides(grid, headings, lines)
    if not sides.systems and not (sides.tests and grid.groups):
        raise grid.error("no column names the systems; head one 'System'", grid.header, 0)
    weights = _weights_line(grid, lines, sides.first)
    lines = [row for row in lines if row != weights and not _is_summary(grid, row, sides)]
    _check_lines(grid, lines, sides.first)
    sides = _with_settings(grid, headings, lines, sides)
    taken = {*sides.systems, *sides.tests, *sides.settings}
    measures = {**grid.measures, **_further_measures(grid, headings, lines, taken)}
    figures = tuple(_figures(grid, measures, lines, sides))
    if not figures:
        raise grid.error("there are no figures under this header", grid.header, sides.first)
    if idle := {sides.system(grid, row) for row in lines} - {figure.system for figure in figures} - {""}:
        where = grid.sheet.name and f" in {quoted(grid.sheet.name)}"
        notify(f"no figures for {excerpt(', '.join(sorted(idle)))}{where}")
    return ResultTable(figures, {} if weights is None else _weights(grid, measures, weights))


def _sides(grid: ResultGrid, headings: Headings, lines: list[int]) -> _Sides:
    """The columns whose headings say so, and those that the user adds. Or else the first that holds words."""
    told = [headings.meaning(title) for title in grid.titles]

    def columns(side: str, spellings: tuple[str, ...]) -> tuple[int, ...]:
        free = {heading(title) for title, meaning in zip(grid.titles, told, strict=True) if not meaning}
        named = grid.column_named(tuple(word for word in spellings if word in free))
        stated = [at for at, meaning in enumerate(told) if meaning == side]
        return tuple(stated if named is None else [named, *stated])

    varying = {
        heading(title)
        for at, title in enumerate(grid.titles)
        if len({grid.cell(row, at) for row in lines}) > 1
    }
    systems = columns("system", _SYSTEM)
    tests = columns("test", (*_TEST, *(word for word in _OTHER_TESTS if systems and word in varying)))
    wordy = (
        column
        for column in range(min(grid.measures))
        if column not in tests and (column >= len(told) or not told[column])
        if not lines or any(sign.isalpha() for row in lines for sign in grid.cell(row, column))
    )
    return _Sides(systems or tuple(wordy)[:1], tests)


def _with_settings(grid: ResultGrid, headings: Headings, lines: list[int], sides: _Sides) -> _Sides:
    """Bio-ML lists a system twice, with and without training data."""
    if len({(sides.system(grid, row), sides.test(grid, row)) for row in lines}) == len(lines):
        return sides
    settings = tuple(
        column
        for column, title in enumerate(grid.titles)
        if column not in grid.measures and not headings.meaning(title)
        if all(truth(grid.cell(row, column)) is not None for row in lines)
    )
    return replace(sides, settings=settings)


def _is_summary(grid: ResultGrid, row: int, sides: _Sides) -> bool:
    for column in (*sides.systems[:1], *sides.tests[:1]):
        first, *rest = grid.cell(row, column).casefold().split() or [""]
        if heading(first) in _SUMMARIES and rest[:1] in ([], ["over"], ["of"], ["across"]):
            what = "system" if column in sides.systems else "test"
            notify(f"the row {quoted(grid.cell(row, column))} is no {what} and is left out")
            return True
    return False


def _name(cell: str) -> str:
    printable = "".join(sign if sign.isprintable() else " " for sign in cell.strip(_FOOTNOTES + "⇕"))
    return " ".join(printable.split())


def _joined(grid: ResultGrid, row: int, columns: Sequence[int]) -> str:
    return " ".join(filter(None, (_name(grid.cell(row, column)) for column in columns)))


def _check_lines(grid: ResultGrid, lines: list[int], side: int) -> None:
    width = len(grid.titles)
    for row in lines:
        if not _name(grid.cell(row, side)):
            raise grid.error("these figures have no system's name", row, side)
        # An unquoted comma in a number shifts every later value into the wrong column.
        if not grid.sheet.is_typed and any(cell.strip() for cell in grid.rows[row][width:]):
            raise grid.error("more cells than the header has; is a comma unquoted?", row, width)


def _weights_line(grid: ResultGrid, lines: list[int], side: int) -> int | None:
    """The row headed Weight, or a last one without a name that sums to 1."""
    for row in lines:
        if heading(grid.cell(row, side)) in ("weight", "weights"):
            return row
    if lines and not grid.cell(lines[-1], side):
        total = sum(number(grid.cell(lines[-1], column)) or 0 for column in grid.measures)
        return lines[-1] if abs(total - 1) < 0.02 else None
    return None


def _weights(grid: ResultGrid, measures: Mapping[int, Measure], row: int) -> dict[str, float]:
    weights = {}
    for column, measure in measures.items():
        if not is_absent(cell := grid.cell(row, column)):
            if (weight := number(cell)) is None or weight < 0:
                raise grid.error(f"{quoted(cell)} is not a weight", row, column)
            weights[measure.id] = weight
    return weights


def _further_measures(
    grid: ResultGrid, headings: Headings, lines: list[int], taken: set[int]
) -> dict[int, Measure]:
    """Ratings need no direction. Any other unknown column is named and left out."""
    further, left_out = {}, []
    for column, title in enumerate(grid.titles):
        cells = [cell for row in lines if not is_absent(cell := grid.cell(row, column))]
        if column in grid.measures or column in taken or heading(title) in _REMARKS or not cells:
            continue
        if first := column == 0 and headings.measure(title):
            further[column] = first
        elif headings.meaning(title):
            continue
        elif all(map(is_rating, cells)):
            further[column] = headings.define(title, "benefit")
        else:
            left_out.append(quoted(_name(title)))
    if left_out:
        listed = excerpt(", ".join(left_out), 200)
        subject = f"the column {listed} is" if len(left_out) == 1 else f"the columns {listed} are"
        notify(f"{subject} left out. To keep one, name it with `benefit=` or `cost=`")
    return further


def _figures(
    grid: ResultGrid, measures: Mapping[int, Measure], lines: list[int], sides: _Sides
) -> Iterator[Figure]:
    marks = decimal_marks(grid.cell(row, column) for row in lines for column in measures)
    # A workbook's numbers come with a point, whatever its cells of text use.
    marks |= {"."} if grid.sheet.is_typed else set()
    about = {row: (sides.system(grid, row), sides.test(grid, row)) for row in lines}
    whole = grid.sheet.name if isinstance(grid.sheet, TestTable) else ""
    seen: dict[tuple[str, str, str], int] = {}
    for column, measure in measures.items():
        values = read_column(
            grid.cell(grid.header, column),
            [grid.cell(row, column) for row in lines],
            measure,
            marks,
            lambda cause, index, column=column: grid.error(cause, lines[index], column),  # type: ignore[misc]
        )
        group = _name(grid.groups.get(column, ""))
        for row, value in zip(lines, values, strict=True):
            system = about[row][0] or group
            case = " ".join(filter(None, (whole, about[row][1], group if sides.systems else "")))
            if not system:
                raise grid.error("these figures have no system's name", grid.header, column)
            if (system, case, measure.id) in seen:
                cause = f"a second {measure.id} for {excerpt(system + (case and f' on {case}'))}"
                raise grid.error(cause + _difference(grid, seen[system, case, measure.id], row), row, column)
            seen[system, case, measure.id] = row
            if value:
                yield Figure(system, case, measure, value.value, value.bound)


def _difference(grid: ResultGrid, first: int, second: int) -> str:
    """How to tell apart two rows that are for the same system and test."""
    titles = [
        excerpt(title.strip(), 60)
        for at, title in enumerate(grid.titles)
        if at not in grid.measures and title.strip() and grid.cell(first, at) != grid.cell(second, at)
        if not is_figure(grid.cell(second, at))
    ]
    if not titles:
        return ""
    remedy = f'`columns={{"{titles[-1]}": "system"}}` makes a column part of the system\'s name'
    return f". The rows differ in {excerpt(', '.join(titles))}; {remedy}, and the role test of the test's"
