"""TOML tables whose keys and types are checked, sizes and durations, and matchers' parameter files."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from omkg.formats.files import read_text
from omkg.model.errors import FormatError, OmkgError, unknown
from omkg.model.track import Document

T = TypeVar("T")

_QUANTITY = re.compile(r"(\d{1,18}(?:\.\d+)?)\s*([a-z]*)")
_BYTES = {"": 1, "b": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgt", 1)
    for ending, base in (("b", 1000), ("ib", 1024), ("", 1024))
}
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_WORDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a table",
}


def size_in_bytes(size: str | float) -> int:
    return int(_quantity(size, _BYTES, "a size such as 500MB or 8GiB"))


def seconds(duration: str | float) -> float:
    return _quantity(duration, _SECONDS, "a duration such as 90, 30min or 12h")


def _quantity(value: str | float, units: Mapping[str, int], expected: str) -> float:
    found = _QUANTITY.fullmatch(str(value).strip().lower())
    if not found or found[2] not in units:
        raise OmkgError(f"expected {expected}, not {value!r}")
    return float(found[1]) * units[found[2]]


@dataclass(frozen=True)
class Settings:
    """A TOML table that knows where it stands."""

    document: Document
    values: Mapping[str, Any]
    prefix: str = ""

    @contextmanager
    def at(self, key: str = "") -> Iterator[None]:
        """Errors within name the file and the key."""
        try:
            yield
        except OmkgError as error:
            raise FormatError(self.document.name, str(error), (self.prefix + key).rstrip(".")) from None

    def only(self, keys: Iterable[str]) -> None:
        with self.at():
            for key in self.values.keys() - set(keys):
                raise unknown("key", key, keys)

    def get(self, key: str, kind: type[T], default: T) -> T:
        return self._checked(key, self.values[key], kind) if key in self.values else default

    def required(self, key: str) -> str:
        with self.at():
            if self.values.get(key, "") == "":
                raise OmkgError(f"the key {key} is missing")
        return self.get(key, str, "")

    def list_of(self, key: str, kind: type[T]) -> tuple[T, ...]:
        """One value stands for a list of one."""
        values = self.values.get(key, [])
        return tuple(
            self._checked(key, value, kind) for value in (values if type(values) is list else [values])
        )

    def choices(self, key: str, allowed: tuple[str, ...]) -> tuple[str, ...]:
        chosen = tuple(value.strip().lower() for value in self.list_of(key, str))
        with self.at(key):
            for value in chosen:
                if value not in allowed:
                    raise OmkgError(f"expected {' or '.join(allowed)}, not {value!r}")
        return chosen

    def converted(self, key: str, convert: Callable[[Any], T]) -> T | None:
        with self.at(key):
            return convert(self.values[key]) if key in self.values else None

    def table(self, key: str) -> "Settings":
        return Settings(self.document, self.get(key, dict, {}), f"{self.prefix}{key}.")

    def file(self, key: str) -> Document | None:
        return next(iter(self.files(key)), None)

    def files(self, key: str) -> list[Document]:
        """Files or folders, counted from the folder of the TOML file."""
        paths = [self.document.path.parent / Path(name).expanduser() for name in self.list_of(key, str)]
        with self.at(key):
            for path in paths:
                if not path.exists():
                    raise OmkgError(f"{path} was not found")
        return list(map(Document.at, paths))

    def _checked(self, key: str, value: Any, kind: type[T]) -> T:
        if type(value) is int and kind in (str, float):
            value = kind(value)  # type: ignore[call-arg]
        with self.at(key):
            if type(value) is not kind:
                raise OmkgError(f"expected {_WORDS[kind]}, not {value!r}")
        return value


def read_settings(document: Document) -> Settings:
    text = read_text(document)
    try:
        return Settings(document, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        raise FormatError(document.name, f"not valid TOML: {cause}", place.rstrip(")")) from None


def read_parameters(document: Document) -> dict[str, Any]:
    """MELT's parameters: a map in JSON or YAML."""
    import json

    text = read_text(document)
    if text.lstrip().startswith("{"):
        read, errors = json.loads, ValueError
    else:
        import yaml

        read, errors = yaml.safe_load, yaml.YAMLError  # type: ignore[assignment]
    try:
        parameters = json.loads(json.dumps(read(text), default=str))
    except (errors, ValueError, TypeError, RecursionError) as error:
        raise FormatError(document.name, f"not valid JSON or YAML: {' '.join(str(error).split())}") from None
    if not isinstance(parameters, dict):
        raise FormatError(document.name, "expected parameters as a map in JSON or YAML")
    return parameters
