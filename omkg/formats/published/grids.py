"""Where a sheet's results stand: its header, and what the lines around the header add to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, zip_longest

from omkg.formats.published.columns import Headings
from omkg.formats.tabular.quantities import UNITS, is_absent, is_figure
from omkg.formats.tabular.sheets import Sheet, heading, number
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.measure import Measure

# How far down the header may be.
_TOP = 50


@dataclass(frozen=True)
class ResultGrid:
    """A sheet with the measures along its top, turned if need be."""

    sheet: Sheet
    rows: list[list[str]]
    header: int
    measures: Mapping[int, Measure]
    turned: bool
    # Where measures repeat, the test or the system that each column is for.
    groups: Mapping[int, str] = field(default_factory=dict)

    @property
    def titles(self) -> list[str]:
        return self.rows[self.header]

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    def error(self, cause: str, row: int, column: int) -> FormatError:
        return self.sheet.error(cause, *((column, row) if self.turned else (row, column)))

    def column_named(self, names: tuple[str, ...]) -> int | None:
        spelt = [heading(cell) for cell in self.titles]
        return next((spelt.index(name) for name in names if name in spelt), None)


def find_grid(sheet: Sheet, headings: Headings) -> ResultGrid | None:
    """None if no line of the sheet names a measure."""
    grid = _with_header(sheet, headings)
    return grid and _with_groups(_with_units(grid), headings)


def _with_header(sheet: Sheet, headings: Headings) -> ResultGrid | None:
    """The header is the line that names the most measures."""
    turned = [list(line) for line in zip_longest(*(row[:_TOP] for row in sheet.rows[:_TOP]), fillvalue="")]
    best = None
    for is_turned, rows in ((True, turned), (False, sheet.rows)):
        # Of equals the lowest wins, since a title stands above the header; but only until figures begin.
        for index, row in enumerate(rows[:_TOP]):
            found = _measures(row, headings)
            if found and (best is None or _variety(found) >= _variety(best.measures)):
                best = ResultGrid(sheet, rows, index, found, is_turned)
            elif best and best.turned == is_turned and any(number(cell) is not None for cell in row):
                break
    if best and best.turned:
        if len(sheet.rows) * max(map(len, sheet.rows)) > limits.TABLE_FIGURES:
            raise FormatError(sheet.file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
        rows = [list(line) for line in zip_longest(*sheet.rows, fillvalue="")]
        return ResultGrid(sheet, rows, best.header, _measures(rows[best.header], headings), True)
    return best


def _measures(titles: list[str], headings: Headings) -> dict[int, Measure]:
    return {at: measure for at, cell in enumerate(titles) if at and (measure := headings.measure(cell))}


def _variety(measures: Mapping[int, Measure]) -> int:
    return len({measure.id for measure in measures.values()})


def _with_units(grid: ResultGrid) -> ResultGrid:
    """A line of units under the header becomes part of it."""
    below = grid.header + 1
    units = {
        column: grid.cell(below, column).strip("()[]") for column in grid.measures if below < len(grid.rows)
    }
    if not any(units.values()) or not {unit.lower() for unit in units.values()} <= {*UNITS, "%", "-", ""}:
        return grid
    return _with_titles(
        grid,
        [
            f"{title} ({unit})" if (unit := units.get(column, "").strip("-")) else title
            for column, title in enumerate(grid.titles)
        ],
    )


def _with_titles(grid: ResultGrid, titles: list[str]) -> ResultGrid:
    """The grid with a header that has taken in the line below it."""
    return replace(grid, rows=[*grid.rows[: grid.header], titles, [], *grid.rows[grid.header + 2 :]])


def _with_groups(grid: ResultGrid, headings: Headings) -> ResultGrid:
    """A heading of two lines has the measures in one, and the tests or the systems in the other."""
    if _has_names_below(grid):
        names = [name.strip() for name in grid.rows[grid.header + 1]]
        first, own = min(grid.measures), [grid.cell(grid.header, at) for at in range(len(names))]
        sides = [title or name for title, name in zip(own[:first], names, strict=False)]
        titles = [*sides, *_filled(own[first:])]
        groups = {at: name for at, name in enumerate(names) if at >= first and name != titles[at]}
        return replace(_with_titles(grid, titles), measures=_measures(titles, headings), groups=groups)
    if not grid.header or _variety(grid.measures) == len(grid.measures):
        return grid
    above = [grid.cell(grid.header - 1, column) if column else "" for column in range(len(grid.titles))]
    # The heading of the rows' own column may stand in the upper line.
    titles = [grid.titles[0] or grid.cell(grid.header - 1, 0), *grid.titles[1:]]
    grid = replace(grid, rows=[*grid.rows[: grid.header], titles, *grid.rows[grid.header + 1 :]])
    # A heading that spans both lines belongs to no group.
    spanning = {at for at, label in enumerate(above) if label and label == grid.cell(grid.header, at)}
    return replace(grid, groups={at: label for at, label in enumerate(_filled(above)) if at not in spanning})


def _has_names_below(grid: ResultGrid) -> bool:
    """Whether the next line has words under the measures, and some measure stands over several columns."""
    below, first = grid.header + 1, min(grid.measures)
    if below >= len(grid.rows):
        return False
    names = [grid.cell(below, at) for at in range(first, len(grid.rows[below]))]
    spans = any(name and not grid.cell(grid.header, at) for at, name in enumerate(names, first))
    repeats = _variety(grid.measures) < len(grid.measures) and not grid.header
    return (spans or repeats) and not any(map(is_figure, names)) and not all(map(is_absent, names))


def _filled(labels: list[str]) -> list[str]:
    """A merged cell's text stands in its first column only."""
    filled: Iterator[str] = accumulate(labels, lambda last, label: label or last)
    return list(filled)
