"""TOML tables whose keys and types are checked, sizes and durations, and matchers' parameter files."""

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

_WORDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a table",
}


@dataclass(frozen=True)
class TomlTable:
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

    def table(self, key: str) -> "TomlTable":
        return TomlTable(self.document, self.get(key, dict, {}), f"{self.prefix}{key}.")

    def file(self, key: str) -> Document | None:
        return next(iter(self.files(key)), None)

    def name_or_file(self, key: str) -> str | Path | None:
        """A file beside the TOML file if there is one, or else the name as it stands."""
        name = self.get(key, str, "")
        beside = self.document.path.parent / name
        return beside if beside.is_file() else name or None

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


def read_toml(document: Document) -> TomlTable:
    text = read_text(document)
    try:
        return TomlTable(document, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        raise FormatError(document.name, f"not valid TOML: {cause}", place.rstrip(")")) from None
