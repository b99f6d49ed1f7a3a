"""Records, from JSON or from memory, as a sheet whose header is their keys."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from omkg.formats.tabular.sheets import Sheet
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted

# How deep the keys of a record within a record are followed.
_DEPTH = 4


@dataclass(frozen=True)
class Records(Sheet):
    """The first row has the keys, and each further row is a record."""

    def error(self, cause: str, row: int, column: int | None = None) -> FormatError:
        table = f"table {quoted(self.name)}" if self.name else ""
        key = (
            f"key {quoted(self.rows[0][column])}" if column is not None and column < len(self.rows[0]) else ""
        )
        return FormatError(
            self.file, cause, ", ".join(filter(None, (table, f"record {row}" if row else "", key)))
        )


def of_records(records: Sequence[Mapping[Any, Any]], file: str, name: str = "") -> Records:
    """A record within a record gives keys such as `source iri`."""
    flat = [dict(_flattened(record, "", _DEPTH)) for record in records]
    keys = dict.fromkeys(key for record in flat for key in record)
    if len(keys) > limits.COLUMNS:
        raise FormatError(file, f"its records have more than the limit of {limits.COLUMNS:,} keys")
    return of_columns([(key, [record.get(key) for record in flat]) for key in keys], file, name)


def of_columns(columns: Sequence[tuple[Any, Sequence[Any]]], file: str, name: str = "") -> Records:
    """From each column's heading and values."""
    for title, values in columns:
        if len(values) != len(columns[0][1]):
            raise FormatError(file, f"{quoted(title)} and {quoted(columns[0][0])} differ in length")
    texts = (_texts(values) for _, values in columns)
    return Records(file, name, [[str(title) for title, _ in columns], *map(list, zip(*texts, strict=True))])


def _flattened(record: Mapping[Any, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if depth and isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key} ", depth - 1)
        else:
            yield f"{prefix}{key}", value


def _texts(values: Sequence[Any]) -> list[str]:
    """Among text, NaN is how a data frame says that a value is absent. Among numbers it may be a fault."""
    texts = [value if type(value) is str else as_text(value) for value in values]
    if "nan" in texts and (any(isinstance(value, str | bool) for value in values) or set(texts) == {"nan"}):
        return [
            text if isinstance(value, str) or text != "nan" else ""
            for text, value in zip(texts, values, strict=True)
        ]
    return texts


def as_text(value: Any) -> str:
    """A list becomes JSON. A number keeps the digits of its own precision: a float32 of 0.9 stays 0.9."""
    if value is None or type(value).__name__ == "NAType":
        return ""
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        return json.dumps(list(value), ensure_ascii=False, default=_plain)
    return str(value.item() if type(value).__name__ == "Tensor" else value)


def _plain(value: Any) -> Any:
    """A value within a list that JSON does not know, such as one of NumPy's numbers."""
    if getattr(value, "ndim", 0):
        return list(value)
    if not hasattr(value, "item"):
        return str(value)
    return float(as_text(value)) if isinstance(value.item(), float) else value.item()
