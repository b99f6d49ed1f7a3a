"""The two layouts of best-worst answers in a sheet: a row per criterion, or a row per expert."""

from collections.abc import Sequence
from dataclasses import dataclass

from omkg.formats.tabular.quantities import is_absent
from omkg.formats.tabular.sheets import Sheet, heading, number
from omkg.formats.tabular.spellings import key
from omkg.model.errors import OmkgError
from omkg.model.survey import SCALE, Answer, check_criteria

_BEST = ("besttoother", "besttoothers")
_WORST = ("othertoworst", "otherstoworst")
_CRITERION = ("criterion", "criteria", "measure", "metric")
_EXPERT = ("expert", "name", "respondent", "yourname")
_IMPORTANCE = ("importance", "expertweight", "weight")


@dataclass(frozen=True)
class Page:
    """The answers on one sheet. An expert's name is empty, or only a row's number, if none is given."""

    sheet: Sheet
    # The survey's name, if the sheet states it.
    title: str
    criteria: tuple[str, ...]
    answers: tuple[Answer, ...]


def read_page(sheet: Sheet) -> Page | None:
    """None for a sheet that holds no survey."""
    for row, cells in enumerate(sheet.rows):
        best, worst = _find(cells, _BEST), _find(cells, _WORST)
        if best is not None and worst is not None:
            criterion = _find(cells, _CRITERION)
            if criterion is None:
                return _by_expert(sheet, row, best, worst)
            return _by_criterion(sheet, row, criterion, best, worst)
    return None


def _by_criterion(sheet: Sheet, header: int, criterion: int, best: int, worst: int) -> Page:
    expert, importance = (_find(sheet.rows[header], names) for names in (_EXPERT, _IMPORTANCE))
    who = _labelled(sheet, header, _EXPERT)
    criteria: dict[str, str] = {}
    lines: dict[str, dict[str, int]] = {}
    for row in range(header + 1, len(sheet.rows)):
        name = _cell(sheet, row, criterion)
        if sheet.rows[row] == sheet.rows[header] or not any(
            _cell(sheet, row, at) for at in (criterion, best, worst)
        ):
            continue
        if not name:
            raise sheet.error("the criterion is missing", row, criterion)
        # A merged cell names its expert only on the first row.
        who = _cell(sheet, row, expert) or who
        if lines.setdefault(who, {}).setdefault(key(name), row) != row:
            raise sheet.error(f"{who or 'the expert'} compares {name} a second time", row, criterion)
        criteria.setdefault(key(name), name)
    names = _checked(sheet, header, list(criteria.values()))
    answers = []
    for who, rows in lines.items():
        if all(is_absent(_cell(sheet, row, column)) for row in rows.values() for column in (best, worst)):
            continue
        if lacking := [name for spelt, name in criteria.items() if spelt not in rows]:
            raise sheet.error(f"{who} has no row for {', '.join(lacking)}", min(rows.values()), expert)
        halves = (tuple(_grade(sheet, rows[spelt], column) for spelt in criteria) for column in (best, worst))
        answers.append(
            Answer(who, next(halves), next(halves), _importance(sheet, list(rows.values()), importance))
        )
    return Page(sheet, _labelled(sheet, header, ("survey",)), names, tuple(answers))


def _by_expert(sheet: Sheet, header: int, best: int, worst: int) -> Page:
    """The layout of Mohammadi and Rezaei's workbook: the criteria stand twice under the two headings."""
    start, second = sorted((best, worst))
    first = {column: name for column in range(start, second) if (name := _cell(sheet, header + 1, column))}
    if len(first) < 2:
        raise sheet.error("expected a column headed 'criterion', or the criteria on the next row", header)
    names = _checked(sheet, header + 1, list(first.values()))
    again = {key(_cell(sheet, header + 1, column)): column for column in range(second, second + len(names))}
    if lacking := [name for name in names if key(name) not in again]:
        raise sheet.error(f"the second half lacks {', '.join(lacking)}", header + 1, second)
    blocks = [list(first), [again[key(name)] for name in names]][:: 1 if best < worst else -1]
    titles = [
        f"{_cell(sheet, header, at)}{_cell(sheet, header + 1, at)}" for at in range(second + len(names) + 5)
    ]
    expert = _find(titles[:start], _EXPERT) or (0 if start else None)
    importance = _find(titles, _IMPORTANCE)

    cells = {
        row: [_cell(sheet, row, at) for at in blocks[0] + blocks[1]]
        for row in range(header + 2, len(sheet.rows))
    }
    filled = [row for row, texts in cells.items() if not all(map(is_absent, texts))]
    # Scratch work under the table is scattered text and zeros.
    while filled and not all(cells[filled[-1]]) and not any(map(number, cells[filled[-1]])):
        filled.pop()
    answers = []
    for row in filled:
        halves = (tuple(_grade(sheet, row, column) for column in block) for block in blocks)
        who, weight = _cell(sheet, row, expert), _importance(sheet, [row], importance)
        answers.append(Answer(who or f"row {row + 1}", next(halves), next(halves), weight, named=bool(who)))
    return Page(sheet, "", names, tuple(answers))


def _cell(sheet: Sheet, row: int, column: int | None) -> str:
    inside = column is not None and row < len(sheet.rows) and column < len(sheet.rows[row])
    return " ".join(sheet.rows[row][column or 0].split()) if inside else ""


def _find(cells: Sequence[str], names: tuple[str, ...]) -> int | None:
    return next((column for column, cell in enumerate(cells) if heading(cell) in names), None)


def _labelled(sheet: Sheet, header: int, labels: tuple[str, ...]) -> str:
    """What stands beside a label above the table."""
    for row in range(header):
        if (column := _find(sheet.rows[row], labels)) is not None:
            return _cell(sheet, row, column + 1)
    return ""


def _checked(sheet: Sheet, row: int, criteria: list[str]) -> tuple[str, ...]:
    try:
        check_criteria(criteria)
    except OmkgError as cause:
        raise sheet.error(str(cause), row) from None
    return tuple(criteria)


def _grade(sheet: Sheet, row: int, column: int) -> int:
    if not (text := _cell(sheet, row, column)):
        raise sheet.error("the answer is half filled: this cell needs a number from 1 to 9", row, column)
    if "%" in text or (value := number(text)) not in SCALE:
        raise sheet.error(f"{text[:40]!r} is not a whole number from 1 to 9", row, column)
    return int(value or 0)


def _importance(sheet: Sheet, rows: list[int], column: int | None) -> float:
    found = None
    for row in rows:
        if text := _cell(sheet, row, column):
            if not (value := number(text)) or value < 0:
                raise sheet.error(f"importance must be a number above 0, not {text[:40]!r}", row, column)
            if found not in (None, value):
                raise sheet.error(f"this expert's importance was {found:g} above", row, column)
            found = value
    return found or 1.0
