"""`track.toml`: where a track's files are, whatever they are called, and which rules apply to it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from omkg.formats.config.toml import TomlTable, read_toml
from omkg.formats.folders import Folder, opened
from omkg.formats.patterns import Pattern
from omkg.formats.track.tracks import read_track
from omkg.model.errors import OmkgError
from omkg.model.profile import Completeness
from omkg.model.roles import NamedRoles
from omkg.model.track import Document, TestCase, Track

ROLES = ("reference", "pool", "source", "target", "input", "exclusion", "parameters")
_KEYS = ("name", "profile", "completeness", "folder", "origin", *ROLES)
# What the open parts of a pattern stand for in one path.
Values = Mapping[str, str]


@dataclass(frozen=True)
class _Role:
    pattern: Pattern
    # Each file that may match, by its path as the pattern has it.
    files: Sequence[tuple[str, Document]]

    def matches(self, choices: Mapping[str, str] = {}) -> list[tuple[Values, Document]]:
        likely, any_ = self.pattern.regex(choices), self.pattern.regex()
        found = ((likely.fullmatch(path) or any_.fullmatch(path), file) for path, file in self.files)
        return [(match.groupdict(), file) for match, file in found if match]


def is_manifest(path: Path) -> bool:
    """A campaign file is TOML too, but names no test files."""
    if path.suffix.lower() != ".toml" or not path.is_file():
        return False
    keys = read_toml(Document.at(path)).values.keys()
    return not keys.isdisjoint(("reference", "pool", "source", "folder", "origin"))


def read_described_track(
    document: Document, home: Folder, columns: NamedRoles, archives: ExitStack, *, confined: bool
) -> Track:
    """A manifest that came within a track's folder is `confined` to that folder."""
    settings = read_toml(document)
    settings.only(_KEYS)
    if elsewhere := settings.file("folder"):
        with settings.at("folder"):
            if confined and not elsewhere.path.resolve().is_relative_to(home.path.resolve()):
                raise OmkgError(
                    "it lies outside the track's folder; name this file as the track to allow that"
                )
        home = archives.enter_context(opened(elsewhere.path))
    cases = _cases(settings, home, archives) or read_track(home, columns).cases
    completeness: Any = settings.choices("completeness", get_args(Completeness)) or [Track.completeness]
    return Track(
        settings.get("name", str, home.name), cases, settings.name_or_file("profile"), completeness[0]
    )


def manifest_text(settings: Mapping[str, str]) -> str:
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items())


def _cases(settings: TomlTable, home: Folder, archives: ExitStack) -> tuple[TestCase, ...]:
    """The references and the pools say which cases there are. With neither, the sources do."""
    roles = dict(_roles(settings, home, archives))
    leading = [role for role in ("reference", "pool") if role in roles] or list(roles)[:1]
    # So that `{source}-{target}` is divided where both ontologies exist.
    choices: dict[str, str] = {
        side: "|".join(re.escape(values[side]) for values, _ in roles[side].matches())
        for side in ("source", "target")
        if side in roles and side in roles[side].pattern.names
    }
    found = {role: each.matches(choices) for role, each in roles.items()}
    named: dict[str, Values] = {}
    for values, _ in (match for role in leading for match in found[role]):
        name = values.get("test") or "-".join(values.values()) or settings.get("name", str, home.name)
        named[name] = {**named.get(name, {}), **values, "test": name}
    return tuple(_case(settings, values, found) for _, values in sorted(named.items()))


def _roles(settings: TomlTable, home: Folder, archives: ExitStack) -> Iterator[tuple[str, _Role]]:
    unpacked = cache(lambda path: archives.enter_context(opened(path)))
    for role in (role for role in ROLES if role in settings.values):
        text = settings.get(role, str, "").removeprefix("./")
        with settings.at(role):
            pattern = Pattern(text)
            # The fixed start of the pattern, which may end in a zip archive.
            start = re.split(r"[{*]", text)[0].rpartition("/")[0]
            start = re.sub(r"(?i)(\.zip)/.*", r"\1", start)
            inner = replace(unpacked(home.path / start), shown=f"{home.shown}/{start}".rstrip("/"))
            each = _Role(pattern, [(f"{start}/{path}".lstrip("/"), file) for path, file in inner.walk()])
            if not each.matches():
                raise OmkgError(f"no file in {home.shown} matches {text}")
        yield role, each


def _case(
    settings: TomlTable, case: Values, found: Mapping[str, Sequence[tuple[Values, Document]]]
) -> TestCase:
    files: dict[str, Document] = {}
    for role, matches in found.items():
        own = [
            file
            for values, file in matches
            if all(case.get(name, value).casefold() == value.casefold() for name, value in values.items())
        ]
        with settings.at(role):
            if len(own) > 1:
                raise OmkgError(f"both {own[0].name} and {own[1].name} match for the case {case['test']}")
            if not own and role in ("source", "target"):
                raise OmkgError(f"no file matches for the case {case['test']}")
        files |= {role: own[0]} if own else {}
    return TestCase(case["test"], **files)
