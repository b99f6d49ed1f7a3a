"""The Excel form that an expert fills in."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from omkg.model.survey import Survey

EXAMPLE_SHEET = "Example"
_YELLOW = "FFF6CC"
_INSTRUCTIONS = (
    "1. Decide which criterion matters most to you (the best) and which least (the worst).",
    "2. Best to other: how much more does the best matter than this criterion? The best itself gets 1.",
    "3. Other to worst: how much more does this criterion matter than the worst? The worst itself gets 1.",
    "Use whole numbers: 1 equally, 3 moderately, 5 strongly, 7 very strongly, 9 extremely more important.",
    "Fill in every yellow cell. The sheet Example shows a finished answer.",
)
_EXAMPLE = (
    ("Price", 2, 4, "The best matters a little more than price, and price clearly more than the worst."),
    ("Safety", 1, 8, "The best: 1 against itself, and 8 against the worst."),
    ("Colour", 8, 1, "The worst: the same 8 seen from the other side, and 1 against itself."),
)


def survey_form(survey: Survey, notes: Mapping[str, str]) -> bytes:
    """A workbook for the survey's criteria. `notes` explain some of them."""
    from openpyxl import Workbook
    from openpyxl.styles import PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    form = book.active
    form.title = "Survey"
    top = [("Survey", survey.name), ("Your name", None), (), *((line,) for line in _INSTRUCTIONS), ()]
    cells = _fill(form, top, [(name, None, None, notes.get(name)) for name in survey.criteria])
    form["B2"].fill = PatternFill("solid", fgColor=_YELLOW)
    rule = DataValidation("whole", 1, 9, operator="between", allow_blank=True, showErrorMessage=True)
    rule.errorTitle, rule.error = "Not on the scale", "Enter a whole number from 1 to 9."
    rule.add(cells)
    form.add_data_validation(rule)
    _fill(book.create_sheet(EXAMPLE_SHEET), [("A made-up answer about choosing a car",), ()], _EXAMPLE)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _fill(sheet: Any, top: Sequence[Sequence[Any]], rows: Sequence[Sequence[Any]]) -> str:
    """Write the lines above the table, then the table. Gives the range of the answers."""
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    header = len(top) + 1
    for row, values in enumerate(
        [*top, ("Criterion", "Best to other", "Other to worst", "Meaning"), *rows], 1
    ):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            if isinstance(value, str):
                # Text that starts with = would otherwise become a formula.
                cell.data_type = "s"
            if row == header or (row < 3 and column == 1):
                cell.font = Font(bold=True)
            if row > header and column in (2, 3):
                cell.fill = PatternFill("solid", fgColor=_YELLOW)
                cell.alignment = Alignment(horizontal="center")
                cell.border = Border(*[Side("thin", color="999999")] * 4)
    for letter, width in zip("ABCD", (28, 22, 22, 80), strict=True):
        sheet.column_dimensions[letter].width = width
    sheet.sheet_view.showGridLines = False
    return f"B{header + 1}:C{header + len(rows)}"
