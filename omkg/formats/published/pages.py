"""The tables in an HTML or a Markdown page, as sheets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from typing import Any

from omkg.formats.tabular.sheets import Sheet
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt, quoted

_HTML = re.compile(r"<table[\s>]", re.IGNORECASE)
_RULE = re.compile(r" *\|? *:?-+:? *(\| *:?-+:? *)+\|? *|\| *:?-+:? *\| *")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
# Footnotes, tags, and the marks of code and of bold or italic text. A lone asterisk may be part of a name.
_MARKUP = re.compile(r"<sup>[^<]*</sup>|\[\^\w+\]|</?[a-z]+ ?/?>|\*\*|__|`|^[*_](?=.*[*_]$)")


@dataclass(frozen=True)
class DocumentTable(Sheet):
    """One of the tables in a document."""

    @property
    def is_typed(self) -> bool:
        return False

    def error(self, cause: str, row: int, column: int | None = None) -> FormatError:
        place = f"table {quoted(self.name)}, row {row + 1}"
        return FormatError(self.file, cause, place if column is None else f"{place}, column {column + 1}")


def page_tables(text: str, file: str) -> list[DocumentTable]:
    """Each under its caption, or the heading above it. Other text has none."""
    found = [*_markdown_tables(text, file), *(_html_tables(text, file) if _HTML.search(text) else ())]
    titles = [excerpt(title, 60) for title, _ in found]
    return [
        DocumentTable(file, title if title and titles.count(title) == 1 else f"{title} {place}".strip(), rows)
        for place, (title, (_, rows)) in enumerate(zip(titles, found, strict=True), 1)
    ]


def _markdown_tables(text: str, file: str) -> Iterator[tuple[str, list[list[str]]]]:
    lines, title, is_code = [line.strip() for line in text.splitlines()], "", False
    for index, line in enumerate(lines):
        is_code ^= line.startswith("```")
        if is_code:
            continue
        if re.match(r"#+ ", line):
            title = _plain(line.lstrip("#"))
        elif index and len(line) < 10_000 and _RULE.fullmatch(line):
            end = next((at for at in range(index, len(lines)) if "|" not in lines[at]), len(lines))
            rows = [_fields(row) for row in (lines[index - 1], *lines[index + 1 : end])]
            if any(rows[0][len(_fields(line)) :]):
                raise FormatError(file, "the header has more cells than the rule below it", f"line {index}")
            _check_size(sum(map(len, rows)), file)
            yield title, rows


def _fields(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line)
    return [_plain(field.replace("\\|", "|")) for field in re.split(r"(?<!\\)\|", inner)]


def _plain(text: str) -> str:
    unmarked = _MARKUP.sub("", _LINK.sub(r"\1", re.sub("<br ?/?>", " ", text.strip())))
    is_italic = text.strip()[:1] in ("*", "_") and unmarked[-1:] == text.strip()[0]
    return unescape(re.sub(r"\\(\W|_)", r"\1", unmarked[:-1] if is_italic else unmarked)).strip()


def _html_tables(text: str, file: str) -> Iterator[tuple[str, list[list[str]]]]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    root, title = etree.fromstring(text.encode(), parser), ""
    if root is None:
        return
    # A raised digit is a footnote, and would otherwise become part of a number.
    etree.strip_elements(root, "sup", "script", "style", with_tail=False)
    for line_break in root.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    for element in root.iter("h1", "h2", "h3", "h4", "h5", "table"):
        if element.tag != "table":
            title = _text(element)
        elif element.find(".//table") is None:
            caption = element.find("caption")
            yield title if caption is None else _text(caption), _grid(element, file)


def _grid(table: Any, file: str) -> list[list[str]]:
    """A cell that spans rows is repeated in each. One that spans columns stands in the first, as if merged."""
    lines = list(table.iter("tr"))
    placed: list[dict[int, str]] = [{} for _ in lines]
    size = 0
    for index, line in enumerate(lines):
        column = 0
        for cell in line.iter("td", "th"):
            while column in placed[index]:
                column += 1
            below, width = placed[index : index + _span(cell, "rowspan")], _span(cell, "colspan")
            _check_size(size := size + len(below) * width, file)
            for row in below:
                row |= dict.fromkeys(range(column, column + width), "") | {column: _text(cell)}
    return [[row.get(at, "") for at in range(max(row, default=-1) + 1)] for row in placed]


def _span(cell: Any, attribute: str) -> int:
    stated = re.match(r"\s*([1-9][0-9]{0,2})", cell.get(attribute, ""))
    return int(stated[1]) if stated else 1


def _text(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())


def _check_size(cells: int, file: str) -> None:
    if cells > limits.TABLE_FIGURES:
        raise FormatError(file, f"more than the limit of {limits.TABLE_FIGURES:,} figures")
