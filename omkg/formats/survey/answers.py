"""Files of best-worst answers, gathered into surveys."""

import re
from collections.abc import Sequence
from dataclasses import replace

from omkg.formats.files import split_name
from omkg.formats.survey.form import EXAMPLE_SHEET
from omkg.formats.survey.layouts import Page, read_page
from omkg.formats.tabular.sheets import read_sheets
from omkg.formats.tabular.spellings import key
from omkg.model.errors import FormatError, unknown
from omkg.model.notices import notify
from omkg.model.survey import Answer, Survey
from omkg.model.track import Document

_EXTENSIONS = ("xlsx", "csv", "tsv")
# What spreadsheet programs call a sheet that nobody named.
_UNNAMED = re.compile(r"((sheet|tabelle|feuille?|hoja|foglio|blad|survey) ?\d*)?", re.IGNORECASE)


def read_surveys(documents: Sequence[Document], sheet: str | None = None) -> list[Survey]:
    """A survey for each named sheet, with the answers of every copy. A folder stands for its files."""
    files = [file for document in documents for file in _files(document)]
    groups: dict[str, list[Page]] = {}
    for page in (page for file in files for page in _pages(file, sheet)):
        groups.setdefault(key(_name(page)), []).append(page)
    surveys = []
    for pages in groups.values():
        for page in pages:
            if not page.answers:
                notify(f"{page.sheet.file}: {_name(page) or 'the survey'} is not filled in")
        if any(page.answers for page in pages):
            surveys.append(_merge(pages))
    if not surveys:
        raise FormatError(", ".join(document.name for document in documents), "nobody has answered")
    return surveys


def _files(document: Document) -> list[Document]:
    if not document.path.is_dir():
        return [document]
    # Excel keeps a lock file named ~$… beside each open workbook.
    paths = (path for path in sorted(document.path.iterdir()) if not path.name.startswith(("~$", ".")))
    if not (files := [Document.at(path) for path in paths if split_name(path.name)[1] in _EXTENSIONS]):
        raise FormatError(document.name, "this folder has no XLSX, CSV or TSV file")
    return files


def _pages(document: Document, wanted: str | None) -> list[Page]:
    sheets = [sheet for sheet in read_sheets(document) if sheet.name != EXAMPLE_SHEET]
    if wanted is not None:
        names = [sheet.name.strip() for sheet in sheets]
        if not (sheets := [sheet for sheet in sheets if key(sheet.name) == key(wanted)]):
            raise unknown(f"sheet of {document.name}", wanted, filter(None, names))
    if not (pages := [page for sheet in sheets if (page := read_page(sheet))]):
        raise FormatError(
            document.name, "expected the columns expert, criterion, best_to_other, other_to_worst"
        )
    return pages


def _name(page: Page) -> str:
    return page.title or ("" if _UNNAMED.fullmatch(page.sheet.name.strip()) else page.sheet.name.strip())


def _merge(pages: list[Page]) -> Survey:
    first = pages[0]
    answers: dict[str, tuple[Answer, Page]] = {}
    for page in pages:
        if (given := aligned(page.criteria, page.answers, first.criteria)) is None:
            cause = f"its criteria are not those of {first.sheet.file}: {', '.join(first.criteria)}"
            raise FormatError(page.sheet.file, cause)
        for answer in given:
            if not answer.expert or (len(pages) > 1 and not answer.named):
                answer = replace(answer, expert=f"{page.sheet.file} {answer.expert}".strip(), named=False)
            if earlier := answers.get(answer.expert.casefold()):
                raise FormatError(
                    page.sheet.file, f"{answer.expert} has already answered in {earlier[1].sheet.file}"
                )
            answers[answer.expert.casefold()] = answer, page
    name = _name(first) or split_name(first.sheet.file)[0]
    return Survey(name, first.criteria, tuple(answer for answer, _ in answers.values()))


def aligned(criteria: Sequence[str], answers: Sequence[Answer], wanted: Sequence[str]) -> list[Answer] | None:
    """The answers with their criteria in the wanted order, or None if those are other criteria."""
    position = {key(name): index for index, name in enumerate(criteria)}
    if len(criteria) != len(wanted) or position.keys() != set(map(key, wanted)):
        return None
    order = [position[key(name)] for name in wanted]
    return [
        replace(
            answer,
            best_to_other=tuple(answer.best_to_other[index] for index in order),
            other_to_worst=tuple(answer.other_to_worst[index] for index in order),
        )
        for answer in answers
    ]
