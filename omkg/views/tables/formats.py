"""A table in each output format. In every one, users' text stays text."""

import io
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

from omkg.formats.tabular.writing import delimited_lines
from omkg.model.display import Shown, as_html, as_text, numeric_columns, printable, shown_columns, shown_rows
from omkg.model.errors import unknown
from omkg.model.rows import is_number
from omkg.model.table import Table

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "≈": r"$\approx$",
    "±": r"$\pm$",
    "–": "--",
}


def _delimited(table: Table, separator: str) -> str:
    rows = ([row[name] for name in table.columns] for row in table)
    return "".join(delimited_lines(chain([table.columns], rows), separator))


def _json(table: Table) -> str:
    def plain(value: Any) -> Any:
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    rows = (json.dumps({name: plain(value) for name, value in row.items()}, default=str) for row in table)
    return "[\n  " + ",\n  ".join(rows) + "\n]\n" if table.rows else "[]\n"


def _markdown(table: Table) -> str:
    def line(cells: list[Shown]) -> str:
        texts = (re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(cell.text)) for cell in cells)
        return (
            "| " + " | ".join(f"**{t}**" if c.best else t for t, c in zip(texts, cells, strict=True)) + " |\n"
        )

    names, numeric = shown_columns(table), numeric_columns(table)
    rule = "|" + "|".join(" ---: " if name in numeric else " --- " for name in names) + "|\n"
    return line(list(map(Shown, names))) + rule + "".join(map(line, shown_rows(table)))


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in printable(text))


def _latex(table: Table) -> str:
    def line(cells: list[Shown]) -> str:
        texts = (
            rf"\textbf{{{latex_text(cell.text)}}}" if cell.best else latex_text(cell.text) for cell in cells
        )
        return " & ".join(texts) + " \\\\\n"

    names, numeric = shown_columns(table), numeric_columns(table)
    layout = "".join("r" if name in numeric else "l" for name in names)
    head, body = line(list(map(Shown, names))), "".join(map(line, shown_rows(table)))
    return (
        f"\\begin{{tabular}}{{{layout}}}\n\\toprule\n{head}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
    )


def _xml(table: Table) -> str:
    from lxml import etree

    root = etree.Element("table")
    for row in table:
        element = etree.SubElement(root, "row")
        for name, value in row.items():
            if value is not None:
                etree.SubElement(element, "value", name=printable(name)).text = printable(str(value))
    return '<?xml version="1.0" encoding="utf-8"?>\n' + etree.tostring(
        root, encoding="unicode", pretty_print=True
    )


def _gnuplot(table: Table) -> str:
    """A script with its data, which draws the measures as bars. Text stays in the data block, where none runs."""

    def field(value: Any) -> str:
        return repr(value) if is_number(value) else '"' + printable(str(value)).replace('"', "'") + '"'

    numeric = numeric_columns(table)
    keys = table.keys or [name for name in table.columns if name not in numeric]
    values = [name for name in shown_columns(table) if name in numeric and name not in keys]
    # Counts would dwarf the scores beside them.
    values = [
        name for name in values if name in table.measures and table.measures[name].maximum == 1
    ] or values
    lines = [" ".join(map(field, ["", *values]))]
    for row in table:
        bounds = [f"({name}: {row[name]})" for name in table.columns if name.endswith("_bound") and row[name]]
        label = " ".join([*(str(row[name]) for name in keys), *bounds])
        lines.append(
            " ".join([field(label), *("NaN" if row[name] is None else field(row[name]) for name in values)])
        )
    data = "\n".join(lines)
    return (
        f"$results << END\n{data}\nEND\n"
        "set termoption noenhanced\nset style data histograms\nset style fill solid\n"
        "set xtics rotate by -45\nset key outside autotitle columnhead\n"
        f"plot for [i=2:{len(values) + 1}] $results using i:xticlabels(1)\n"
    )


def _xlsx(table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        written = WriteOnlyCell(sheet, printable(str(value)))
        written.data_type = "s"
        return written

    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    sheet.freeze_panes = "A2"
    for values in (table.columns, *([row[name] for name in table.columns] for row in table)):
        sheet.append(list(map(cell, values)))
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str
    write: Callable[[Table], str | bytes]


TableFormat = Literal["table", "csv", "tsv", "json", "markdown", "latex", "html", "xml", "gnuplot", "xlsx"]
FORMATS: dict[TableFormat, Format] = {
    "table": Format(".txt", "text/plain", as_text),
    "csv": Format(".csv", "text/csv", lambda table: _delimited(table, ",")),
    "tsv": Format(".tsv", "text/tab-separated-values", lambda table: _delimited(table, "\t")),
    "json": Format(".json", "application/json", _json),
    "markdown": Format(".md", "text/markdown", _markdown),
    "latex": Format(".tex", "application/x-tex", _latex),
    "html": Format(".html", "text/html", as_html),
    "xml": Format(".xml", "application/xml", _xml),
    "gnuplot": Format(".gp", "text/plain", _gnuplot),
    "xlsx": Format(".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
}


def render(table: Table, format: TableFormat = "table") -> bytes:
    """The table as the bytes of a file in one of the formats.

    >>> omkg.render(omkg.Table.of([{"system": "A", "f1": 0.5}]), "csv")
    b'system,f1\\nA,0.5\\n'
    """
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    written = FORMATS[format].write(table)
    return written if isinstance(written, bytes) else written.encode(errors="replace")
