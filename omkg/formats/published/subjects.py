"""What each row of a published table is about: its system, that system's factors, its test and its repeat."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from omkg.formats.patterns import Pattern
from omkg.formats.published.columns import Headings
from omkg.formats.published.grids import ResultGrid
from omkg.formats.tabular.quantities import is_figure, truth
from omkg.formats.tabular.sheets import heading
from omkg.formats.tabular.spellings import measure_id
from omkg.model.excerpts import quoted
from omkg.model.factors import FACTOR_NAME, REPEAT_HEADINGS, USUAL_FACTORS, check_factors, system_name
from omkg.model.names import tool_and_version
from omkg.model.notices import notify
from omkg.model.rows import RESERVED_COLUMNS
from omkg.model.track import SystemFacts

_SYSTEM = (
    *("system", "matcher", "tool", "systemname", "matchingsystem", "participant", "method", "name"),
    *("model", "llm"),
)
_TEST = ("test", "testcase", "task", "case")
# These name the tests only where they vary, beside a column for the systems.
_OTHER_TESTS = ("pair", "subset", "ontologyname", "alignment", "dataset")
REMARKS = ("", "rank", "no", "source", "note", "notes", "comment", "comments")
_FOOTNOTES = "*∗†‡"


class RowSubject(NamedTuple):
    system: str
    test: str
    repeat: str
    facts: SystemFacts


@dataclass(frozen=True)
class Sides:
    """The columns that say what a row is about. With none for the system, the heading names it."""

    systems: tuple[int, ...]
    tests: tuple[int, ...]
    factors: tuple[int, ...] = ()
    repeats: tuple[int, ...] = ()
    # Columns of yes and no that tell a system's rows apart.
    settings: tuple[int, ...] = ()
    # Columns that each say several of these things.
    patterns: Mapping[int, Pattern] = field(default_factory=dict)

    @property
    def columns(self) -> tuple[int, ...]:
        return (*self.systems, *self.tests, *self.factors, *self.patterns, *self.repeats, *self.settings)

    @property
    def name_systems(self) -> bool:
        return bool(self.systems or self.factors) or any(
            set(each.names) - {"test", "repeat"} for each in self.patterns.values()
        )

    def subject(self, grid: ResultGrid, row: int) -> RowSubject:
        said = dict(self._by_pattern(grid, row))
        stated = ((grid.cell(grid.header, at), truth(grid.cell(row, at))) for at in self.settings)
        settings = "".join(f" ({plain_name(title)}: {'yes' if on else 'no'})" for title, on in stated)
        named, test, repeat = (
            " ".join(filter(None, (*(plain_name(grid.cell(row, at)) for at in columns), said.pop(part, ""))))
            for part, columns in (("system", self.systems), ("test", self.tests), ("repeat", self.repeats))
        )
        factors = _levels(grid, row, self.factors) | said
        # A table whose systems are models has them as a factor too.
        own = _levels(grid, row, [at for at in self.systems if heading(grid.titles[at]) in USUAL_FACTORS])
        check_factors(own | factors)
        tool, version = tool_and_version(named)
        facts = SystemFacts(tool if factors else "", version, own | factors)
        return RowSubject(system_name(tool + settings, factors), test, repeat, facts)

    def _by_pattern(self, grid: ResultGrid, row: int) -> Iterator[tuple[str, str]]:
        for column, pattern in self.patterns.items():
            if not (found := pattern.regex().fullmatch(text := grid.cell(row, column))):
                raise grid.error(f"{quoted(text)} does not match the pattern {pattern.text}", row, column)
            yield from found.groupdict().items()


def plain_name(cell: str) -> str:
    printable = "".join(sign if sign.isprintable() else " " for sign in cell.strip(_FOOTNOTES + "⇕"))
    return " ".join(printable.split())


def _levels(grid: ResultGrid, row: int, columns: Sequence[int]) -> dict[str, str]:
    return {measure_id(grid.titles[at]): level for at in columns if (level := plain_name(grid.cell(row, at)))}


def stated_sides(grid: ResultGrid, headings: Headings, lines: list[int]) -> Sides:
    """The columns whose headings say so, and those that the user adds. Or else the first that holds words."""
    told = [headings.meaning(title) for title in grid.titles]

    def columns(side: str, spellings: tuple[str, ...] = ()) -> tuple[int, ...]:
        free = {heading(title) for title, meaning in zip(grid.titles, told, strict=True) if not meaning}
        named = grid.column_named(tuple(word for word in spellings if word in free))
        stated = [at for at, meaning in enumerate(told) if meaning == side]
        return tuple(stated if named is None else [named, *stated])

    varying = {heading(title) for at, title in enumerate(grid.titles) if len(_values(grid, lines, at)) > 1}
    patterns = {at: Pattern(meaning) for at, meaning in enumerate(told) if meaning and "{" in meaning}
    sides = Sides(columns("system", _SYSTEM), (), columns("factor"), columns("repeat"), patterns=patterns)
    has_tests = any("test" in pattern.names for pattern in patterns.values())
    others = (word for word in _OTHER_TESTS if sides.name_systems and not has_tests and word in varying)
    sides = replace(sides, tests=columns("test", (*_TEST, *others)))
    wordy = (
        column
        for column in range(min(grid.measures))
        if column not in sides.tests and (column >= len(told) or not told[column])
        if not lines or any(sign.isalpha() for row in lines for sign in grid.cell(row, column))
    )
    return sides if sides.name_systems else replace(sides, systems=tuple(wordy)[:1])


def telling_apart(grid: ResultGrid, headings: Headings, lines: list[int], sides: Sides) -> Sides:
    """Where a system has several rows for a test, the sides with as few more columns as tell those apart."""
    subjects = [sides.subject(grid, row)[:3] for row in lines]

    def suffice(columns: Sequence[int]) -> bool:
        cells = ([grid.cell(row, at) for at in columns] for row in lines)
        return len({(*subject, *own) for subject, own in zip(subjects, cells, strict=True)}) == len(lines)

    if suffice(()):
        return sides
    free = [
        column
        for column, title in enumerate(grid.titles)
        if column not in (*grid.measures, *sides.columns) and not headings.meaning(title)
    ]
    # Bio-ML lists a system twice, with and without training data.
    settings = [at for at in free if all(truth(grid.cell(row, at)) is not None for row in lines)]
    needed = [at for at in free if _may_be_factor(grid, lines, at)]
    if suffice(settings) or not suffice(needed):
        return replace(sides, settings=tuple(settings))
    for column in sorted(
        needed, key=lambda at: (heading(grid.titles[at]) in USUAL_FACTORS, -len(_values(grid, lines, at)))
    ):
        needed = rest if suffice(rest := [at for at in needed if at != column]) else needed
    repeats = [at for at in needed if heading(grid.titles[at]) in REPEAT_HEADINGS]
    for column in needed:
        notify(
            f"the column {quoted(grid.titles[column])} is read as {'the repeat' if column in repeats else 'a factor'}"
        )
    factors = [at for at in needed if at not in repeats]
    return replace(sides, factors=(*sides.factors, *factors), repeats=(*sides.repeats, *repeats))


def _may_be_factor(grid: ResultGrid, lines: list[int], column: int) -> bool:
    """By its heading, or because it holds words that recur. Numbers under another heading may be a measure."""
    title, values = grid.titles[column], _values(grid, lines, column)
    if heading(title) in (*USUAL_FACTORS, *REPEAT_HEADINGS):
        return True
    is_named = FACTOR_NAME.fullmatch(name := measure_id(title)) and name not in (*RESERVED_COLUMNS, *REMARKS)
    is_level = all(value and not is_figure(value) for value in values) and 2 * len(values) <= len(lines)
    return bool(is_named) and is_level


def _values(grid: ResultGrid, lines: list[int], column: int) -> set[str]:
    return {grid.cell(row, column) for row in lines}
