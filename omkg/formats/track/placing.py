"""Which system each result file is from and which case it is for: by a pattern, by its name, or by its entities."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING
from urllib.parse import unquote

from omkg.formats.patterns import Pattern
from omkg.formats.track.case_names import CaseNames, words
from omkg.formats.track.result_files import Placement, ResultFile
from omkg.model.errors import FormatError
from omkg.model.names import shared_start
from omkg.model.roles import NamedRoles
from omkg.model.track import Track

if TYPE_CHECKING:
    from omkg.formats.track.entities import CaseEntities


def by_pattern(files: Sequence[ResultFile], pattern: Pattern, track: Track) -> list[Placement]:
    """Where no `{test}` is a case's name, the tests stay open."""
    names = CaseNames(track, loose=True)
    # As in an archive, or in the paths of single files.
    wrappers = shared_start(file.path.split("/")[:-1] for file in files)
    for regex in (pattern.regex({"test": names.regex()}), pattern.regex()):
        for skipped in range(len(wrappers) + 1):
            found = ((file, regex.fullmatch(file.path.split("/", skipped)[-1])) for file in files)
            if placed := [_of_match(file, match.groupdict(), names) for file, match in found if match]:
                return placed
    return []


def _of_match(file: ResultFile, values: dict[str, str], names: CaseNames) -> Placement:
    system, test, repeat = (values.pop(name, "") for name in ("system", "test", "repeat"))
    return Placement(file, unquote(system), names.whole(test) or "", repeat, values)


def by_name(files: Sequence[ResultFile], track: Track) -> list[Placement]:
    exact, loose = CaseNames(track), CaseNames(track, loose=True)
    found = {file: place for file in files if (place := exact.place(_steps(file, track)))}
    # Beside a system's file under the case's own name, one under a looser name is for something else.
    taken = set(found.values())
    for file in (file for file in files if file not in found):
        if (place := loose.place(_steps(file, track))) and place not in taken:
            found[file] = place
    placed = [Placement(file, *place) for file, place in found.items()]
    return placed + (_for_the_only_case(files, placed, track.cases[0].name) if len(track.cases) == 1 else [])


def _steps(file: ResultFile, track: Track) -> tuple[str, ...]:
    """A folder that is named for the track, above one for the case, is not named for a system."""
    root, *below = file.steps
    is_padding = len(below) > 1 and below[0].casefold() == track.name.casefold()
    return root, *below[is_padding:]


def _for_the_only_case(
    files: Sequence[ResultFile], placed: Sequence[Placement], case: str
) -> list[Placement]:
    """A file need not name the only case; but beside files that do, one like them is for another case."""
    depth = min((len(file.steps) for file in files), default=0)
    foldered = any(words(folder) == words(case) for each in placed for folder in each.file.steps[-2:-1])
    named, known = (
        tuple(each.system + mark for each in placed for mark in "-_"),
        {each.file for each in placed},
    )
    return [
        Placement(file, file.steps[-1], case)
        for file in files
        if file not in known
        and not (placed and (foldered or len(file.steps) > depth or file.steps[-1].startswith(named)))
    ]


def by_entities(files: Sequence[ResultFile], track: Track, columns: NamedRoles) -> list[Placement]:
    """The files that fit one case alone. Their systems stay open."""
    entities, placed = _entities(track, columns), []
    for file in files:
        with suppress(FormatError):
            if len(cases := entities.fitting(file.document)) == 1:
                placed.append(Placement(file, test=cases[0]))
    return placed


def with_tests(placed: Sequence[Placement], track: Track, columns: NamedRoles) -> Iterator[Placement]:
    """Each file that the user has pointed to must be for a case."""
    entities = _entities(track, columns)
    for each in placed:
        cases = [each.test] if each.test else [case.name for case in track.cases]
        if len(cases) > 1:
            cases = entities.fitting(each.file.document)
        if len(cases) != 1:
            fit = f"fit both {cases[0]} and {cases[1]}" if cases else "fit none"
            cause = f"it is not named for a case of {track.name}, such as {track.cases[0].name}, and its entities {fit}"
            raise FormatError(each.file.document.name, cause)
        yield replace(each, test=cases[0])


def _entities(track: Track, columns: NamedRoles) -> "CaseEntities":
    from omkg.formats.track.entities import CaseEntities

    return CaseEntities(track, columns)


def with_systems(placed: Sequence[Placement]) -> list[Placement]:
    """By the part of the paths that gives each system one file for a case. Empty if that is in doubt."""
    if len(placed) == 1:
        return [replace(placed[0], system=placed[0].file.steps[-1])]
    depth = min((len(each.file.steps) for each in placed), default=0)
    namings: list[Callable[[tuple[str, ...]], str]] = [
        *map(itemgetter, range(1, depth - 1)),
        lambda steps: re.sub(r"[-_ .][^-_ .]*$", "", steps[-1]),
        lambda steps: steps[-1],
        lambda steps: steps[0] if len(steps) < 3 else "",
    ]
    for naming in namings:
        runs = [(naming(each.file.steps), each.test) for each in placed]
        systems = {system for system, _ in runs}
        if all(systems) and len(set(runs)) == len(runs) and (len(systems) < len(runs) or _is_one_case(runs)):
            return [replace(each, system=system) for each, (system, _) in zip(placed, runs, strict=True)]
    return []


def _is_one_case(runs: Sequence[tuple[str, str]]) -> bool:
    return len({test for _, test in runs}) == 1
