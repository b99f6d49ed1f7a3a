"""The site's folder. A record in it names omkg's files, and no other file is ever changed or removed."""

import fcntl
import filecmp
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from omkg.graph.database.disk import sync
from omkg.model.errors import OmkgError

RECORD = ".omkg-site"
NO_JEKYLL = ".nojekyll"
_HEADING = "# The files that `omkg site` wrote. It needs this list to remove what is no longer public."
# Every file is written under this one name first, so a killed writer leaves nothing that the next cannot find.
_UNFINISHED = ".omkg-site.new"
_OWN_NAME = re.compile(r"\.nojekyll|[A-Za-z0-9][\w.+~-]*(/[A-Za-z0-9][\w.+~-]*)*")


class Update(NamedTuple):
    """How many files."""

    written: int
    removed: int


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time, or an older state could be written over a newer one."""
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def recorded(folder: Path) -> set[str]:
    if not (folder / RECORD).exists():
        return set()
    heading, *names = (folder / RECORD).read_text("utf-8", "replace").splitlines() or [""]
    if heading != _HEADING or not all(map(_OWN_NAME.fullmatch, names)):
        raise OmkgError(f"{folder / RECORD} is damaged; put it back, or write the site to an empty folder")
    return set(names)


def own_files(folder: Path) -> Callable[[str], bytes]:
    """Gives what omkg wrote under a name, or nothing."""
    own = recorded(folder)
    return lambda name: (folder / name).read_bytes() if name in own and (folder / name).is_file() else b""


def check_free(folder: Path, names: Collection[str]) -> None:
    """Refuses if something that omkg did not write stands where one of these files should."""
    own = recorded(folder)
    above = {str(parent) for name in (*names, *own) for parent in PurePosixPath(name).parents[:-1]}
    # A link may lead out of the folder, to anyone's files.
    taken = [name for name in above if (folder / name).is_symlink()]
    taken += [name for name in above - own if (folder / name).is_file()]
    taken += [name for name in set(names) - own - above if _is_foreign(folder, name, own)]
    if taken:
        raise OmkgError(
            f"{folder / min(taken)} is in the way, and omkg did not write it. "
            "The site is as it was; move that, or choose another folder"
        )


def _is_foreign(folder: Path, name: str, own: Collection[str]) -> bool:
    path = folder / name
    if not os.path.lexists(path):
        return False
    # Where case does not count, one of omkg's files may answer to this name.
    twins = (folder / other for other in own if other.lower() == name.lower())
    return not any(twin.exists() and twin.samefile(path) for twin in twins)


def update(folder: Path, draft: Path) -> Update:
    """Make omkg's files in the folder the same as the draft's. The record covers them at every moment."""
    names = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
    check_free(folder, names)
    stale = recorded(folder) - names
    _record(folder, names | stale)
    for name in stale:
        _remove(folder, name)
    changed = [name for name in sorted(names) if not _is_same(draft / name, folder / name)]
    for name in changed:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(draft / name, folder / _UNFINISHED)
        (folder / _UNFINISHED).replace(folder / name)
    _record(folder, names)
    return Update(len(changed), len(stale))


def _is_same(new: Path, old: Path) -> bool:
    return old.is_file() and filecmp.cmp(new, old, shallow=False)


def _record(folder: Path, names: Collection[str]) -> None:
    unfinished = folder / _UNFINISHED
    unfinished.unlink(missing_ok=True)
    unfinished.write_text("\n".join([_HEADING, *sorted(names), ""]), "utf-8")
    sync(unfinished)
    unfinished.replace(folder / RECORD)
    sync(folder)


def _remove(folder: Path, name: str) -> None:
    """Its folders go too if they are empty, since their names tell what was there."""
    if not (folder / name).is_dir():
        with suppress(FileNotFoundError, NotADirectoryError):
            (folder / name).unlink()
    for parent in PurePosixPath(name).parents[:-1]:
        with suppress(OSError):
            (folder / parent).rmdir()
