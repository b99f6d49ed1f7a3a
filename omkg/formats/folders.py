"""Folders and zip archives, treated alike."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from omkg.formats.files import unpacking_limit
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.track import Document

_DEPTH = 10


@dataclass(frozen=True)
class Folder:
    path: Path
    # What to call it in messages.
    shown: str
    name: str

    def files(self) -> list[Document]:
        return [Document(path, f"{self.shown}/{path.name}") for path in self._entries() if path.is_file()]

    def folders(self) -> list["Folder"]:
        inner = (path for path in self._entries() if path.is_dir())
        return [Folder(path, f"{self.shown}/{path.name}", path.name) for path in inner]

    def walk(self, depth: int = _DEPTH) -> Iterator[tuple[str, Document]]:
        """Each file in it or below it, with its path from here."""
        yield from ((document.path.name, document) for document in self.files())
        for inner in self.folders() if depth > 1 else ():
            yield from ((f"{inner.name}/{path}", document) for path, document in inner.walk(depth - 1))

    def _entries(self) -> list[Path]:
        return sorted(
            path for path in self.path.iterdir() if not path.name.startswith((".", "__MACOSX", "~$"))
        )


@contextmanager
def opened(location: str | Path) -> Iterator[Folder]:
    """A folder as it is, or a zip archive unpacked for as long as the block runs."""
    path = Path(location)
    if path.is_dir():
        yield Folder(path, str(path), path.resolve().name)
        return
    if not path.exists():
        raise FormatError(str(path), "no such folder or zip archive")
    import tempfile

    with tempfile.TemporaryDirectory(prefix="omkg-") as scratch:
        unpack(path, Path(scratch))
        yield Folder(Path(scratch), str(path), path.stem)


def unpack(archive: Path, destination: Path) -> None:
    """zipfile keeps members inside the destination, makes no links, and stops at each stated size."""
    import zipfile

    check_archive(archive)
    try:
        with zipfile.ZipFile(archive) as members:
            for member in members.infolist():
                member.filename = member.filename.replace("\\", "/")
                members.extract(member, destination)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError) as error:
        raise FormatError(str(archive), f"the archive cannot be unpacked ({error})") from None


def member_sizes(archive: Path) -> list[int]:
    import zipfile

    try:
        with zipfile.ZipFile(archive) as members:
            return [member.file_size for member in members.infolist()]
    except (zipfile.BadZipFile, NotImplementedError):
        raise FormatError(str(archive), "expected a folder or a whole zip archive") from None


def check_archive(archive: Path) -> None:
    """Refuse a zip file (a workbook is one) that would unpack beyond the limits."""
    sizes = member_sizes(archive)
    limit = min(limits.ARCHIVE_BYTES, unpacking_limit(archive.stat().st_size))
    if sum(sizes) > limit:
        raise FormatError(str(archive), f"unpacks to more than its limit of {limit // 2**20:,} MiB")
    if len(sizes) > limits.ARCHIVE_MEMBERS:
        raise FormatError(str(archive), f"holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files")
