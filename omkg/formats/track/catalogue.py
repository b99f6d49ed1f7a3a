"""The tracks that MELT's repositories serve, under plain names."""

import csv
from dataclasses import dataclass
from functools import cache
from typing import Any

from omkg.formats.files import built_in
from omkg.model.profile import Completeness


@dataclass(frozen=True)
class KnownTrack:
    name: str
    id: str
    version: str
    profile: str = "melt"
    completeness: Completeness = "complete"
    # `shared` where cases have their ontologies in common, and each is kept once.
    layout: str = "per-case"
    repository: str = "http://oaei.webdatacommons.org/tdrs/"


@cache
def known_tracks() -> dict[str, KnownTrack]:
    with (built_in("ontology") / "data" / "tracks.csv").open(encoding="utf-8") as table:
        rows: Any = csv.DictReader(line for line in table if not line.startswith("#"))
        return {row["name"]: KnownTrack(**row) for row in rows}


def find_track(name: str) -> KnownTrack | None:
    """By its name or as ID/VERSION, which need not be in the catalogue."""
    identifier, slash, version = name.partition("/")
    if not slash:
        return known_tracks().get(name.lower())
    if not all(map(is_plain_name, (identifier, version))):
        return None
    listed = (each for each in known_tracks().values() if (each.id, each.version) == (identifier, version))
    return next(listed, KnownTrack(f"{identifier}-{version}", identifier, version))


def is_plain_name(name: str) -> bool:
    """Whether a folder can have this name, and be seen."""
    return (
        0 < len(name.encode()) <= 200
        and name.isprintable()
        and name[0] not in ".~"
        and not {*"/\\"} & {*name}
    )
