"""Opening a track by its path, its manifest, or the name under which omkg or MELT has fetched it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote_plus, unquote_plus

from omkg.formats.folders import Folder, opened
from omkg.formats.track.catalogue import KnownTrack, find_track, known_tracks
from omkg.formats.track.tracks import read_track
from omkg.model.errors import FormatError
from omkg.model.roles import NO_ROLES, NamedRoles
from omkg.model.track import Document, Track

MANIFEST = "track.toml"
_MELT_CACHE = "oaei_track_cache"


def tracks_folder() -> Path:
    """Where fetched tracks are found by name."""
    from platformdirs import user_data_path

    return Path(os.environ.get("OMKG_TRACKS") or user_data_path("omkg") / "tracks")


def find_copy(track: KnownTrack) -> Path | None:
    """The folder of omkg's own copy, or else of MELT's."""
    own = tracks_folder() / track.name
    hosts = sorted((Path.home() / _MELT_CACHE).glob("*"))
    cached = (host / quote_plus(track.id) / quote_plus(track.version) for host in hosts)
    return own if (own / MANIFEST).is_file() else next(filter(Path.is_dir, cached), None)


@contextmanager
def open_track(location: str | Path, columns: NamedRoles = NO_ROLES) -> Iterator[Track]:
    """The track's files last as long as the block runs. A path that exists goes before a name."""
    path = Path(location) if Path(location).exists() else _named(str(location))
    with ExitStack() as archives:
        is_named = path.suffix.lower() == ".toml" and path.is_file()
        folder = archives.enter_context(opened(path.parent if is_named else path))
        if described := (Document.at(path), folder) if is_named else _manifest_in(folder):
            from omkg.formats.track.manifest import read_described_track

            yield read_described_track(*described, columns, archives, confined=not is_named)
        else:
            yield _as_melt_has_it(read_track(folder, columns), folder)


def _named(name: str) -> Path:
    known = find_track(name)
    if known and (copy := find_copy(known)):
        return copy
    if known and known.name in known_tracks():
        raise FormatError(
            name, f"no such folder, and the track is not here yet; `omkg fetch {known.name}` gets it"
        )
    if "/" not in name and (tracks_folder() / name / MANIFEST).is_file():
        return tracks_folder() / name
    raise FormatError(
        name, "no such folder or zip archive, and `omkg fetch --list` has no track of that name"
    )


def _manifest_in(folder: Folder) -> tuple[Document, Folder] | None:
    """An archive usually wraps everything in one folder."""
    while not (folder.path / MANIFEST).is_file():
        if len(inner := folder.folders()) != 1 or inner[0].path.is_symlink():
            return None
        folder = inner[0]
    return Document(folder.path / MANIFEST, f"{folder.shown}/{MANIFEST}"), folder


def _as_melt_has_it(track: Track, folder: Folder) -> Track:
    """In MELT's cache a track's folder is named for its version, and says nothing of its rules."""
    path = folder.path.resolve()
    known = find_track(f"{unquote_plus(path.parent.name)}/{unquote_plus(path.name)}")
    is_cached = _MELT_CACHE in path.parts[-4:-3]
    if known is None or not (is_cached or known.name in known_tracks()):
        return track
    for case in track.cases if is_cached else ():
        if not (case.source and case.target):
            cause = f"MELT's download of the case {case.name} is not whole; `omkg fetch {known.id}/{known.version}`"
            raise FormatError(folder.shown, f"{cause} gets the track afresh")
    cases = tuple(replace(case, name=unquote_plus(case.name)) for case in track.cases)
    return Track(known.name, cases, known.profile, known.completeness)
