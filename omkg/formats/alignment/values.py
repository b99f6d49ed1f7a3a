"""Alignments as values: what JSON holds, and what Python programs have in memory."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from omkg.formats.alignment import roles, rows, sssom
from omkg.formats.alignment.columns import Body, is_entity
from omkg.formats.alignment.decisions import decision
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.tabular.records import Records, as_text, of_columns, of_records
from omkg.formats.tabular.sheets import heading, number
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt, quoted
from omkg.model.roles import NamedRoles

# Keys under which a document keeps its cells, beside what it says about them.
_WRAPPERS = (
    *("alignment", "alignments", "cells", "correspondences", "mappings", "matches", "matchings", "pairs"),
    *("predictions", "results", "records", "data"),
)
_FAILURES = ("error", "errors", "exception")
_POSITIONS = ("source", "target", "relation", "confidence", "decision")
_SHAPE = "expected (source, target), then perhaps a relation, a confidence and True or False"


def read(given: Any, name: str, named: NamedRoles) -> Alignment:
    if isinstance(given, Mapping) and sssom.is_mapping_set(given):
        listed = given.get("mappings") or []
        if not isinstance(listed, list) or not all(isinstance(each, Mapping) for each in listed):
            raise FormatError(name, "`mappings` is not a list of records")
        return sssom.read_records(listed, given, name, named)
    sheet = sheet_of(given, name, named)
    if len(sheet.rows) == 1:
        return Alignment(name=name)
    body, titles = Body(sheet, sheet.rows[1:]), sheet.rows[0]
    if sssom.is_header(titles):
        return sssom.read_rows(titles, body, {}, named)
    return rows.read(body, roles.assign(titles, body, named))


def is_several(given: Any, named: NamedRoles) -> bool:
    """Whether it is a dict of alignments by name, not one alignment."""
    if not isinstance(given, Mapping) or not given or not all(isinstance(key, str) for key in given):
        return False
    if _is_table(given, named) or sssom.is_mapping_set(given) or _wrapped(given) is not None:
        return False
    return not any(_is_partner(key, value) for key, value in given.items())


def sheet_of(given: Any, name: str, named: NamedRoles) -> Records:
    if hasattr(given, "collect") and hasattr(given, "collect_schema") and not hasattr(given, "height"):
        given = given.collect()
    if hasattr(given, "columns") and hasattr(given, "dtypes"):
        return _of_frame(given, name)
    if hasattr(given, "to_pylist"):
        given = given.to_pylist()
    if fields := getattr(getattr(given, "dtype", None), "names", None):
        return of_columns([(field, given[field]) for field in fields], name)
    # A pandas series with pairs for its index is a dict in all but name.
    if getattr(getattr(given, "index", None), "nlevels", 0) > 1:
        given = list(map(_joined, given.index, given.to_numpy()))
    if isinstance(given, Mapping):
        return _of_dict(given, name, named)
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise FormatError(name, f"not an alignment: {quoted(given)}")
    return _of_items(list(given), name, named)


def _of_frame(frame: Any, name: str) -> Records:
    """A data frame of pandas or polars. Without headings, its rows are read like tuples."""
    if hasattr(frame, "reset_index"):
        is_counter = frame.index.dtype.kind == "i" and frame.index.name is None
        frame = frame.reset_index(drop=is_counter, allow_duplicates=True)
        columns = [(title, values.to_numpy()) for title, values in frame.items()]
    else:
        columns = [(values.name, values.to_numpy()) for values in frame.get_columns()]
    if all(str(title) in (str(at), f"column_{at}") for at, (title, _) in enumerate(columns)):
        return _of_tuples(list(zip(*(values for _, values in columns), strict=True)), name)
    return of_columns(columns, name)


def _of_dict(given: Mapping[Any, Any], name: str, named: NamedRoles) -> Records:
    if all(isinstance(key, tuple) for key in given):
        return _of_tuples([_joined(key, value) for key, value in given.items()], name)
    if (listed := _wrapped(given)) is not None:
        if failure := next((given[key] for key in _FAILURES if given.get(key) and not listed), None):
            raise FormatError(name, f"it has no cells, and reports the error {quoted(failure)}")
        titles = given.get("columns")
        is_headed = isinstance(titles, list) and any(isinstance(title, str) for title in titles)
        return _of_rows(given["columns"], listed, name) if is_headed else _of_items(listed, name, named)
    if _is_table(given, named):
        return _of_table(given, name)
    if is_several(given, named):
        cause = f"expected one alignment, but this has the keys {excerpt(', '.join(given))}"
        raise FormatError(name, cause)
    cells = []
    for source, partners in given.items():
        if isinstance(partners, list):
            raise FormatError(name, f"the list under {quoted(source)} may be a ranking, or all be matches")
        scored = partners.items() if isinstance(partners, Mapping) else [(partners, ())]
        cells += [_joined((source, target), score) for target, score in scored]
    return _of_tuples(cells, name)


def _of_table(given: Mapping[Any, Any], name: str) -> Records:
    """Columns by heading, each a list or a dict by row as pandas writes it; or else one record."""
    values = list(given.values())
    if all(isinstance(value, Mapping) and value.keys() == values[0].keys() for value in values) and all(
        str(key).isdigit() for key in values[0]
    ):
        return of_columns(
            [(title, [column[key] for key in values[0]]) for title, column in given.items()], name
        )
    if all(map(_is_listing, values)):
        return of_columns([(title, list(column)) for title, column in given.items()], name)
    return of_records([given], name)


def _of_items(items: list[Any], name: str, named: NamedRoles) -> Records:
    if any(isinstance(item, Mapping) and item for item in items) and all(
        isinstance(item, Mapping) for item in items
    ):
        return of_records(items, name)
    if items and _is_header(fields := getattr(items[0], "_fields", ()), named):
        return _of_rows(fields, items, name)
    # Among plain names, ("left", "right") is a cell like any other.
    first, second = map(list, items[:2]) if len(items) > 1 and all(map(_is_listing, items[:2])) else ([], [])
    if _is_header(first, named) and any(isinstance(value, str) and is_entity(value) for value in second):
        return _of_rows(first, items[1:], name)
    return _of_tuples(items, name)


def _of_rows(titles: Sequence[Any], items: Sequence[Any], name: str) -> Records:
    for index, item in enumerate(items, 1):
        if not _is_listing(item) or len(item) != len(titles):
            raise FormatError(name, f"expected {len(titles)} values, not {quoted(item)}", f"record {index}")
    return of_columns([(title, [item[at] for item in items]) for at, title in enumerate(titles)], name)


def _of_tuples(items: Sequence[Any], name: str) -> Records:
    listed = [_fields(item, name, index) for index, item in enumerate(items, 1)]
    width = 5 if any(fields[4] for fields in listed) else 4
    return Records(name, "", [list(_POSITIONS[:width]), *(fields[:width] for fields in listed)])


def _fields(item: Any, name: str, index: int) -> list[str]:
    """After the two entities, each value shows by itself what it is."""
    values = list(item) if _is_listing(item) else []
    is_pair = len(values) > 1 and isinstance(values[0], str) and isinstance(values[1], str)
    rest = {_position(value, text := as_text(value).strip()): text for value in values[2:]}
    if not is_pair or len(rest) < len(values) - 2 or None in rest:
        raise FormatError(name, f"{_SHAPE}, not {quoted(item)}", f"cell {index}")
    return [str(values[0]), str(values[1]), rest.get(2, ""), rest.get(3, ""), rest.get(4, "")]


def _position(value: Any, text: str) -> int | None:
    if number(text) is not None or (isinstance(value, float) and math.isfinite(value)):
        return 3
    if isinstance(value, str) and (is_known(relation(text)) or decision(text) is None):
        return None if text.casefold() == "nan" else 2
    return None if decision(text) is None or value is None else 4


def _joined(key: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    return (*key, *value) if isinstance(value, tuple | list) else (*key, value)


def _is_listing(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1


def _is_header(titles: Sequence[Any], named: NamedRoles) -> bool:
    return all(isinstance(title, str) for title in titles) and roles.names_both_sides(titles, named)


def _is_table(given: Mapping[Any, Any], named: NamedRoles) -> bool:
    return _is_header(list(given), named)


def _wrapped(given: Mapping[Any, Any]) -> list[Any] | None:
    """The one list of cells in a document, if no other key may hold some."""
    lists = {
        key: value
        for key, value in given.items()
        if isinstance(value, list)
        and all(isinstance(item, Mapping) or _is_listing(item) for item in value[:1])
    }
    filled = {key: value for key, value in lists.items() if value} or lists
    if len(filled) != 1 or heading(str(next(iter(filled)))) not in _WRAPPERS:
        return None
    return next(iter(filled.values()))


def _is_partner(key: str, value: Any) -> bool:
    """Whether the entry gives a source its target, or its targets."""
    if isinstance(value, Mapping):
        return any(isinstance(target, str) and is_entity(target) for target in value) and not any(
            isinstance(inner, Mapping) or (isinstance(inner, str) and is_entity(inner))
            for inner in value.values()
        )
    partners = value[:1] if isinstance(value, list) else [value]
    return is_entity(key) and any(isinstance(each, str) and is_entity(each) for each in partners)
