"""A report as one self-contained HTML page, or as LaTeX with its figures."""

import base64
import unicodedata

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from omkg.formats.files import built_in
from omkg.views.reports.document import Drawing, Report
from omkg.views.tables.formats import latex_text

_SYMBOLS = {"α": r"$\alpha$", "†": r"$\dagger$", "‡": r"$\ddagger$", "…": r"\dots{}", '"': "''", "−": "$-$"}
# Letters that pdfLaTeX sets with no further package, and accents that it puts on others.
_LETTERS, _ACCENTS = (
    "ßæÆøØłŁœŒ—‘’“”",
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
)


def as_html(document: Report) -> bytes:
    """Figures are inside the page, which has no script and loads nothing."""

    def embedded(drawing: Drawing) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(drawing.render("svg")).decode()

    environment = _environment(autoescape=True)
    page = environment.get_template("report.html").render(document=document, embedded=embedded)
    return page.encode(errors="replace")


def as_latex(document: Report, prefix: str, *, standalone: bool = False) -> tuple[bytes, dict[str, bytes]]:
    """The text, and the figures by their file names, which start with the prefix."""
    figures: dict[str, bytes] = {}

    def saved(drawing: Drawing) -> str:
        figures[name := f"{prefix}-{drawing.name}.pdf"] = drawing.render("pdf")
        return name

    environment = _environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    environment.filters["text"] = _latex
    text = environment.get_template("report.tex").render(
        document=document, saved=saved, standalone=standalone
    )
    return text.encode(), figures


def _environment(**options: object) -> Environment:
    return Environment(
        loader=FileSystemLoader(built_in("web") / "reports"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,  # type: ignore[arg-type]
    )


def _latex(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    """One that pdfLaTeX lacks would stop it, so the template shows its number there instead."""
    escaped = _SYMBOLS.get(character) or latex_text(character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    accented = character < "\u0180" and letter.isascii() and set(accents) <= set(_ACCENTS)
    if escaped.isascii() or accented or character in _LETTERS:
        return escaped
    return rf"\omkgchar{{{character}}}{{{ord(character):04X}}}"
