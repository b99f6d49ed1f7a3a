"""The tables in a file of results, whatever its format."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from omkg.formats.files import decode, parse_json, read_bytes, split_name
from omkg.formats.published.pages import DocumentTable, page_tables
from omkg.formats.tabular import sheets
from omkg.formats.tabular.records import as_text, of_columns, of_records
from omkg.formats.tabular.sheets import Sheet
from omkg.model import limits
from omkg.model.track import Document

_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*[{\[\]])')
_DEPTH = 8
# Keys under which a table's headings stand, and keys that name a part of a document.
_HEADERS = ("colRow", "columns", "headers", "header")
_NAMES = ("pair", "test", "task", "name", "id")


class TestTable(DocumentTable):
    """A table whose name says what its figures were measured on."""

    __test__ = False


def tables_in(document: Document) -> list[Sheet]:
    data, name = read_bytes(document), document.name
    if sheets.is_workbook(data):
        return sheets.read_sheets(document)
    if _JSON.match(data) or split_name(name)[1] in ("json", "jsonl"):
        return list(_json_tables(parse_json(data, name), name, (), ""))
    text = decode(data, name)
    return [*page_tables(text, name)] or [sheets.split(text, name)]


def _json_tables(value: Any, file: str, path: tuple[str, ...], key: str) -> Iterator[Sheet]:
    """`path` names the part of the document, and `key` is the one that the value stands under."""
    if len(path) > _DEPTH or not value or not isinstance(value, dict | list):
        return
    name, members = " ".join(filter(None, path)), list(value.values() if isinstance(value, dict) else value)
    if isinstance(value, dict) and (rows := _stated_rows(value)):
        yield TestTable(file, name, rows) if name else DocumentTable(file, "1", rows)
    elif all(map(_is_record, members)):
        side = key.removesuffix("s") or "system"
        keyed = (
            [{side: label, **record} for label, record in value.items()] if isinstance(value, dict) else value
        )
        yield of_records(list(map(_ungrouped, keyed)), file, name)
    elif all(isinstance(each, list) and not any(map(_is_container, each)) for each in members):
        if isinstance(value, dict):
            yield of_columns(list(value.items()), file, name)
        else:
            yield DocumentTable(file, name or "1", [list(map(as_text, row)) for row in value])
    elif isinstance(value, list):
        for each in value:
            yield from _json_tables(each, file, (*path, _own_name(each)), "")
    elif not path and _is_record(value) and not any(map(_is_container, members)):
        yield of_records([value], file)
    else:
        # Keys name their values where all are alike, as `equiv` and `subs` do; otherwise they only hold them.
        are_names = all(isinstance(each, dict) and _stated_rows(each) for each in members)
        for label, each in value.items():
            yield from _json_tables(each, file, (*path, label if are_names else ""), label)


def _is_container(value: Any) -> bool:
    return isinstance(value, dict | list)


def _is_record(value: Any) -> bool:
    """Whether it is one row: its values are plain, or are groups of plain values, as under `metrics`."""
    if not isinstance(value, dict) or _stated_rows(value):
        return False
    inner = (each for group in value.values() if _is_container(group) for each in _members(group))
    return not any(map(_is_container, inner))


def _ungrouped(record: dict[str, Any]) -> dict[str, Any]:
    """The values of a group such as `metrics` under their own keys, unless two would then share one."""
    parts = [value if isinstance(value, dict) else {key: value} for key, value in record.items()]
    flat = {key: value for part in parts for key, value in part.items()}
    return flat if len(flat) == sum(map(len, parts)) else record


def _members(group: dict[str, Any] | list[Any]) -> list[Any]:
    return list(group.values()) if isinstance(group, dict) else group


def _own_name(value: Any) -> str:
    stated = (value.get(key) for key in _NAMES) if isinstance(value, dict) else ()
    return next((name for name in stated if isinstance(name, str)), "")


def _stated_rows(table: Mapping[str, Any]) -> list[list[str]]:
    """The rows of an object that has headings and rows, as Bio-ML's pages and pandas write them."""
    header = next((table[key] for key in _HEADERS if key in table), None)
    body = table.get("rows", table.get("data"))
    if (
        not isinstance(header, list)
        or not isinstance(body, list)
        or not all(type(row) is list for row in body)
    ):
        return []
    groups = table.get("groupRow")
    above = [[cell for group in groups for cell in _spanning(group)]] if isinstance(groups, list) else []
    return [list(map(as_text, row)) for row in (*above, header, *body)]


def _spanning(group: Any) -> list[Any]:
    if not isinstance(group, dict):
        return [group]
    span = group.get("span")
    return [group.get("label"), *[""] * (min(span, limits.COLUMNS) - 1 if isinstance(span, int) else 0)]
