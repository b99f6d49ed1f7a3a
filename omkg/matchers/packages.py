"""Tools' packages: zip archives that are unpacked afresh for each run."""

import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

from omkg.formats.folders import check_archive, unpack
from omkg.matchers.kinds import kind_of
from omkg.model.tool import Matcher
from omkg.model.track import Document

EXECUTABLE = 0o111


def packed(matcher: Matcher, folder: Path) -> Matcher:
    """A package that is a folder becomes a zip, whose checksum depends on the contents alone."""
    package = matcher.package
    if not package or kind_of(matcher).name == "docker":
        return matcher
    if not package.path.is_dir():
        check_archive(package.path)
        return matcher
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "package.zip", "w") as archive:
        for path in sorted(package.path.rglob("*")):
            relative = path.relative_to(package.path)
            if {".git", "__pycache__"}.isdisjoint(relative.parts) and path.exists():
                _add(archive, path, relative.as_posix())
    return replace(matcher, package=Document(folder / "package.zip", package.name))


def _add(archive: zipfile.ZipFile, path: Path, name: str) -> None:
    member = zipfile.ZipInfo(f"{name}/" if path.is_dir() else name)
    member.external_attr = (0o755 if path.stat().st_mode & EXECUTABLE else 0o644) << 16
    if path.is_dir():
        archive.writestr(member, b"")
    elif path.is_file():
        member.file_size = path.stat().st_size
        with path.open("rb") as file, archive.open(member, "w") as copy:
            shutil.copyfileobj(file, copy)


def unpack_package(package: Document, folder: Path) -> None:
    unpack(package.path, folder)
    with zipfile.ZipFile(package.path) as archive:
        programs = {
            member.filename for member in archive.infolist() if member.external_attr >> 16 & EXECUTABLE
        }
    for path in folder.rglob("*"):
        if path.relative_to(folder).as_posix() in programs:
            path.chmod(0o755)
