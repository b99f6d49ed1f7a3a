"""Tables of results as people publish them: a row per system and a column per measure, or the reverse."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence

from omkg.formats.published import melt
from omkg.formats.published.columns import Headings, read_column
from omkg.formats.published.documents import TestTable, tables_in
from omkg.formats.published.grids import ResultGrid, find_grid
from omkg.formats.published.pages import DocumentTable
from omkg.formats.published.subjects import (
    REMARKS,
    RowSubject,
    Sides,
    plain_name,
    stated_sides,
    telling_apart,
)
from omkg.formats.tabular.quantities import decimal_marks, is_absent, is_figure, is_rating
from omkg.formats.tabular.sheets import Sheet, heading, number
from omkg.formats.tabular.spellings import key
from omkg.model import limits
from omkg.model.errors import FormatError, OmkgError, unknown
from omkg.model.excerpts import excerpt, quoted
from omkg.model.measure import Measure
from omkg.model.names import in_natural_order
from omkg.model.notices import notify
from omkg.model.published import Figure, ResultTable
from omkg.model.track import Document

_SUMMARIES = ("average", "avg", "mean", "median", "total")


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
    if untested > 1 or len(
        {(each.system, each.test, each.measure.id, each.repeat) for each in figures}
    ) < len(figures):
        raise _several([grid.sheet for grid in named])
    if len(figures) > limits.TABLE_FIGURES:
        raise FormatError(grids[0].sheet.file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
    weights = {name: weight for table in tables for name, weight in table.weights.items()}
    return ResultTable(
        figures, weights, {name: each for table in tables for name, each in table.systems.items()}
    )


def _lacks_systems(grid: ResultGrid, headings: Headings) -> bool:
    return not grid.groups and not stated_sides(grid, headings, _lines(grid)).name_systems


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
    sides = stated_sides(grid, headings, lines)
    if not sides.name_systems and not (sides.tests and grid.groups):
        raise grid.error("no column names the systems; head one 'System'", grid.header, 0)
    weights = _weights_line(grid, lines, sides.columns[0])
    lines = [row for row in lines if row != weights and not _is_summary(grid, row, sides)]
    _check_lines(grid, lines, sides.columns[0])
    sides = telling_apart(grid, headings, lines, sides)
    measures = {**grid.measures, **_further_measures(grid, headings, lines, set(sides.columns))}
    about = {row: sides.subject(grid, row) for row in lines}
    figures = tuple(_figures(grid, measures, about))
    if not figures:
        raise grid.error("there are no figures under this header", grid.header, sides.columns[0])
    if idle := {each.system for each in about.values()} - {figure.system for figure in figures} - {""}:
        where = grid.sheet.name and f" in {quoted(grid.sheet.name)}"
        notify(f"no figures for {excerpt(', '.join(sorted(idle)))}{where}")
    systems = {each.system: each.facts for each in about.values()}
    return ResultTable(figures, {} if weights is None else _weights(grid, measures, weights), systems)


def _is_summary(grid: ResultGrid, row: int, sides: Sides) -> bool:
    for column in (*sides.systems[:1], *sides.tests[:1]):
        first, *rest = grid.cell(row, column).casefold().split() or [""]
        if heading(first) in _SUMMARIES and rest[:1] in ([], ["over"], ["of"], ["across"]):
            what = "system" if column in sides.systems else "test"
            notify(f"the row {quoted(grid.cell(row, column))} is no {what} and is left out")
            return True
    return False


def _check_lines(grid: ResultGrid, lines: list[int], side: int) -> None:
    width = len(grid.titles)
    for row in lines:
        if not plain_name(grid.cell(row, side)):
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
        if column in grid.measures or column in taken or heading(title) in REMARKS or not cells:
            continue
        if first := column == 0 and headings.measure(title):
            further[column] = first
        elif headings.meaning(title):
            continue
        elif all(map(is_rating, cells)):
            further[column] = headings.define(title, "benefit")
        else:
            left_out.append(quoted(plain_name(title)))
    if left_out:
        listed = excerpt(", ".join(left_out), 200)
        subject = f"the column {listed} is" if len(left_out) == 1 else f"the columns {listed} are"
        notify(f"{subject} left out. To keep one, name it with `benefit=` or `cost=`")
    return further


def _figures(
    grid: ResultGrid, measures: Mapping[int, Measure], about: Mapping[int, RowSubject]
) -> Iterator[Figure]:
    lines, repeats = list(about), _repeat_numbers(about.values())
    marks = decimal_marks(grid.cell(row, column) for row in lines for column in measures)
    # A workbook's numbers come with a point, whatever its cells of text use.
    marks |= {"."} if grid.sheet.is_typed else set()
    whole = grid.sheet.name if isinstance(grid.sheet, TestTable) else ""
    seen: dict[tuple[str, str, str, int], int] = {}
    for column, measure in measures.items():
        values = read_column(
            grid.cell(grid.header, column),
            [grid.cell(row, column) for row in lines],
            measure,
            marks,
            lambda cause, index, column=column: grid.error(cause, lines[index], column),  # type: ignore[misc]
        )
        group = plain_name(grid.groups.get(column, ""))
        for row, value in zip(lines, values, strict=True):
            system, repeat = about[row].system or group, repeats[about[row].system][about[row].repeat]
            case = " ".join(filter(None, (whole, about[row].test, group if about[row].system else "")))
            if not system:
                raise grid.error("these figures have no system's name", grid.header, column)
            if (place := (system, case, measure.id, repeat)) in seen:
                cause = f"a second {measure.id} for {excerpt(system + (case and f' on {case}'))}"
                raise grid.error(cause + _difference(grid, seen[place], row), row, column)
            seen[place] = row
            if value:
                yield Figure(system, case, measure, value.value, value.bound, repeat)


def _repeat_numbers(subjects: Iterable[RowSubject]) -> dict[str, dict[str, int]]:
    """By system, the number of each repeat. Every repeat must have the same tests, or their totals would differ."""
    tests: dict[str, dict[str, set[str]]] = {}
    for each in subjects:
        tests.setdefault(each.system, {}).setdefault(each.repeat, set()).add(each.test)
    for system, own in tests.items():
        if len(set(map(frozenset, own.values()))) > 1:
            raise OmkgError(
                f"the repeats of {system} are not all on the same tests, so they cannot be averaged"
            )
    return {
        system: {name: number for number, name in enumerate(in_natural_order(own), 1)}
        for system, own in tests.items()
    }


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
    remedy = f'`columns={{"{titles[-1]}": "factor"}}` makes a column a factor'
    return f". The rows differ in {excerpt(', '.join(titles))}; {remedy}, and the roles test and repeat what they say"
