"""Reading a file's bytes within the limits, and finding the data that ships with omkg."""

import io
import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt, quoted
from omkg.model.track import Document

_GZIP = b"\x1f\x8b"
_NOT_SPACE = re.compile(r"\S")


def read_bytes(document: Document) -> bytes:
    """The contents, unpacked if gzipped."""
    try:
        with document.path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            if size > limits.FILE_BYTES:
                raise FormatError(document.name, f"larger than the limit of {limits.FILE_BYTES // 2**30} GiB")
            data = stream.read()
    except OSError as error:
        raise FormatError(document.name, error.strerror or str(error)) from None
    return unpacked(data, document.name)


def unpacked(data: bytes, name: str) -> bytes:
    if data.startswith(_GZIP):
        data = _gunzip(data, name)
    if not data or data.isspace():
        raise FormatError(name, "the file is empty")
    return data


def _gunzip(packed: bytes, name: str) -> bytes:
    import gzip

    limit = min(limits.FILE_BYTES, unpacking_limit(len(packed)))
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(name, f"damaged or truncated gzip data ({error})") from None
    if len(data) > limit:
        raise FormatError(name, f"unpacks to more than its limit of {limit // 2**20:,} MiB")
    return data


def unpacking_limit(packed_size: int) -> int:
    return max(limits.PACKING_GRACE_BYTES, packed_size * limits.PACKING_RATIO)


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(name, "this is not UTF-8 text; save the file as UTF-8", f"line {line}") from None


def parse_json(data: bytes, name: str) -> Any:
    """A JSON value, or the list of the values in JSON Lines."""
    import json

    text, values, position = decode(data, name).rstrip(), [], 0
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    try:
        while start := _NOT_SPACE.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        cause = "it ends early, so the file looks truncated" if error.pos >= len(text) else error.msg
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(name, f"not valid JSON: {cause.removesuffix(' at')}", place) from None
    except RecursionError:
        raise FormatError(name, f"brackets are nested more than {limits.NESTING} deep") from None
    except ValueError as error:
        raise FormatError(name, excerpt(str(error))) from None
    return values[0] if len(values) == 1 else values


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated key, the parser would keep the last value without a word."""
    found = dict(members)
    if len(found) < len(members):
        ((key, _),) = Counter(key for key, _ in members).most_common(1)
        raise ValueError(f"a JSON object has the key {quoted(key)} twice")
    return found


def read_text(document: Document) -> str:
    return decode(read_bytes(document), document.name)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream that becomes the file only once it is whole. A name ending in `.gz` gzips it.

    `-` is standard output. A device or a link is written through, never replaced.
    """
    opener = import_module("gzip").open if path.suffix == ".gz" else open
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with opener(path, "wb") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with opener(unfinished, "wb") as stream:
            yield stream
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def checksum(path: Path) -> str:
    """The file's SHA-256."""
    import hashlib

    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def split_name(name: str) -> tuple[str, str]:
    """A file's stem and its lower-case extension, leaving out `.gz` and `.sssom`."""
    if name.lower().endswith(".gz"):
        name = name[:-3]
    stem, extension = os.path.splitext(os.path.basename(name))
    return stem.removesuffix(".sssom"), extension[1:].lower()


def built_in(folder: str) -> Path:
    """One of the data folders: ontology, shapes, queries or web."""
    return Path(str(import_module(f"omkg.{folder}").__file__)).parent
