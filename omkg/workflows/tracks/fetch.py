"""Fetching a track from MELT's repository."""

import fcntl
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from omkg.formats.config.toml import read_toml
from omkg.formats.files import checksum, write_file
from omkg.formats.track.catalogue import KnownTrack, find_track, known_tracks
from omkg.formats.track.manifest import manifest_text
from omkg.formats.track.places import MANIFEST, find_copy, open_track, tracks_folder
from omkg.model.errors import BusyError, FormatError, OmkgError, RemoteError, unknown
from omkg.model.notices import notify, progress
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.workflows.tracks.download import Suite

CHECKSUMS = "SHA256SUMS"
_SIDES = ("source", "target")
_ROLES = (*_SIDES, "reference", "input", "parameters", "evaluationexclusion")


def fetch(
    track: str | None = None, *, repository: str | None = None, into: str | Path | None = None
) -> Table:
    """Download a track, by its name or as ID/VERSION, so that it can be named in place of a folder.

    With no track, list them all. `into` is the folder in which the track's own is made.

    >>> "anatomy" in omkg.fetch()["track"]
    True
    """
    if track is None:
        return Table.of(_row(known, find_copy(known)) for known in known_tracks().values())
    if (known := find_track(track)) is None:
        raise unknown("track", track, known_tracks())
    suite = Suite(replace(known, repository=repository or known.repository))
    folder = Path(into or tracks_folder()) / known.name
    if folder.exists():
        _complete(suite, folder)
    else:
        _download(suite, folder)
    if into:
        _link(tracks_folder() / known.name, folder)
    with open_track(folder) as fetched:
        return Table.of([{**_row(known, folder), "cases": len(fetched.cases)}])


def _row(track: KnownTrack, folder: Path | None) -> dict[str, object]:
    return {
        "track": track.name,
        "id": track.id,
        "version": track.version,
        "profile": track.profile,
        "folder": folder and str(folder),
    }


def _download(suite: Suite, folder: Path) -> None:
    """Files gather in a hidden folder, which a later call goes on with, and which gets its name when whole."""
    track, cases = suite.track, suite.cases()
    unfinished = folder.with_name(f".{folder.name}.unfinished")
    settings = {"name": track.name, "profile": track.profile, "completeness": track.completeness}
    described = manifest_text({**settings, "origin": _origin(track)}).encode()
    with _alone_in(unfinished, described):
        for case in progress(cases, track.name, len(cases)):
            for role, path in _files(track, case).items():
                is_here = (unfinished / path).exists() or suite.save(case, role, unfinished / path)
                if not is_here and role in _SIDES:
                    raise RemoteError(f"{track.repository} has no {role} ontology for the case {case}", 404)
        paths = sorted({path for case in cases for path in _files(track, case).values()})
        sums = (f"{checksum(unfinished / path)}  {path}\n" for path in paths if (unfinished / path).exists())
        write_file(unfinished / CHECKSUMS, "".join(sums).encode())
        (unfinished / f".{MANIFEST}").rename(unfinished / MANIFEST)
        folder.unlink(missing_ok=True)  # A link to a copy that is gone.
        unfinished.rename(folder)


def _origin(track: KnownTrack) -> str:
    return f"{track.repository.rstrip('/')}/ {track.id}/{track.version}"


def _files(track: KnownTrack, case: str) -> Mapping[str, str]:
    """Where each role's file goes. Large ontologies that cases share are named by the halves of the case's name."""
    if track.layout != "shared" or case.count("-") != 1:
        return {role: f"{case}/{role}.rdf" for role in _ROLES}
    sides = {side: f"ontologies/{name}.rdf" for side, name in zip(_SIDES, case.split("-"), strict=True)}
    return {role: f"{role}/{case}.rdf" for role in _ROLES} | sides | {"reference": f"references/{case}.rdf"}


@contextmanager
def _alone_in(unfinished: Path, described: bytes) -> Iterator[None]:
    """What an earlier call left there counts only if it came from the same repository."""
    unfinished.mkdir(parents=True, exist_ok=True)
    lock, mark = os.open(unfinished, os.O_RDONLY), unfinished / f".{MANIFEST}"
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BusyError("another command is fetching this track") from None
        if not mark.is_file() or mark.read_bytes() != described:
            for case in filter(Path.is_dir, unfinished.iterdir()):
                shutil.rmtree(case)
        for piece in unfinished.glob("*/.*"):
            piece.unlink()
        write_file(mark, described)
        yield
    finally:
        os.close(lock)


def _complete(suite: Suite, folder: Path) -> None:
    """Check a fetched track, and get again what is gone from it. A changed file may be the user's work."""
    if not (folder / CHECKSUMS).is_file() or not (folder / MANIFEST).is_file():
        raise OmkgError(f"{folder} exists, and is not a fetched track; choose another place with `into=`")
    origin = read_toml(Document.at(folder / MANIFEST)).get("origin", str, "")
    sums = {line[66:]: line[:64] for line in (folder / CHECKSUMS).read_text(encoding="utf-8").splitlines()}
    if gone := {path for path in sums if not (folder / path).exists()}:
        files = ((case, *each) for case in suite.cases() for each in _files(suite.track, case).items())
        for case, role, path in files:
            if path in gone and not (folder / path).exists():
                suite.save(case, role, folder / path)
    for path, sha256 in sums.items():
        if not (folder / path).exists() or checksum(folder / path) != sha256:
            raise FormatError(
                str(folder / path), f"it is not what was fetched; delete {folder} to fetch it afresh"
            )
    if not gone:
        notify(f"{suite.track.name} is here already, from {origin.partition(' ')[0]}, and its checksums hold")


def _link(name: Path, folder: Path) -> None:
    """So that a track in another place can be named too. A copy under that name stays."""
    if not name.exists():
        with suppress(OSError):
            name.parent.mkdir(parents=True, exist_ok=True)
            name.unlink(missing_ok=True)
            name.symlink_to(folder.resolve())
