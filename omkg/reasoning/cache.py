"""Prepared pairs of ontologies, kept between commands.

A file is named by the content of the ontologies and of the code that prepared them, so none is ever stale.
Whatever goes wrong here only means that the pair is prepared again.
"""

import hashlib
import os
import pickle
import re
import stat
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from omkg.model.ontology import Ontology
from omkg.model.version import VERSION

MOST_BYTES = 2 * 10**9
# What is prepared faster than this is not worth a file.
LEAST_SECONDS = 1.0
_SUFFIX = ".pair"
# A blank node as subject or as object. A literal cannot start a line, and ends otherwise.
_BLANK = re.compile(rb"_:(?:(?<![^\n]_:)(\w+)|(?<= _:)(\w+)(?= \.\n))")


@dataclass(frozen=True)
class Entry:
    """The place of one pair in the cache. It has no path if there is no cache."""

    path: Path | None
    started: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, ontologies: Sequence[Ontology], variant: object) -> "Entry":
        folder = _private_folder()
        return cls(folder and folder / f"{_key(ontologies, variant)}{_SUFFIX}")

    def read(self) -> Any:
        """None if nothing sound is there."""
        return _read(self.path) if self.path else None

    def write(self, prepared: object) -> None:
        if self.path and time.monotonic() - self.started >= LEAST_SECONDS:
            with suppress(OSError):
                _write(self.path, pickle.dumps(prepared, pickle.HIGHEST_PROTOCOL))


def _private_folder() -> Path | None:
    """None if the cache is off, cannot be made, or is open to others."""
    named = os.environ.get("OMKG_CACHE")
    if named == "off":
        return None
    folder = (Path(named) if named else user_cache_path("omkg")) / "reasoning"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder if _is_private(folder.stat()) else None
    except OSError:
        return None


def _is_private(status: os.stat_result) -> bool:
    """Loading a pickle runs code, so nobody else may have written it. Windows has no such bits to read."""
    if not hasattr(os, "getuid"):
        return not os.environ.get("OMKG_CACHE")
    return status.st_uid == os.getuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _key(ontologies: Sequence[Ontology], variant: object) -> str:
    digests = (_content_digest(ontology.ntriples) for ontology in ontologies)
    return hashlib.sha256(ascii((_code_digest(), variant, *digests)).encode()).hexdigest()


def _content_digest(ntriples: bytes) -> str:
    """Blank nodes get new labels whenever a file is read, so they count by their first place."""
    numbers: dict[bytes, bytes] = {}
    text = _BLANK.sub(lambda found: numbers.setdefault(found[0], b"_:%d" % len(numbers)), ntriples)
    return hashlib.sha256(text).hexdigest()


@cache
def _code_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return hashlib.sha256(VERSION.encode() + b"".join(sources)).hexdigest()


def _checksum(path: Path, data: bytes) -> bytes:
    digest = hashlib.sha256(data)
    digest.update(path.name.encode())
    return digest.digest()


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            if not _is_private(os.fstat(file.fileno())):
                return None
            checksum, data = file.read(hashlib.sha256().digest_size), file.read()
        if checksum != _checksum(path, data):
            return None
        # The least recently used files go first.
        os.utime(path)
    except OSError:
        return None
    return pickle.loads(data)


def _write(path: Path, data: bytes) -> None:
    """Whole or not at all, so that two processes may do it at once."""
    if len(data) > MOST_BYTES:
        return
    _trim(path.parent, MOST_BYTES - len(data))
    descriptor, temporary = tempfile.mkstemp(_SUFFIX, "part-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines((_checksum(path, data), data))
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _trim(folder: Path, room: int) -> None:
    files = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}
    for path in sorted(files, key=lambda path: -files[path].st_mtime_ns):
        room -= files[path].st_size
        if room < 0:
            path.unlink(missing_ok=True)
