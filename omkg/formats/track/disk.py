"""Results in folders, archives and files."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from omkg.formats.alignment.catalogue import EXTENSIONS
from omkg.formats.files import split_name
from omkg.formats.folders import opened
from omkg.formats.patterns import Pattern
from omkg.formats.track import placing
from omkg.formats.track.naming import Naming
from omkg.formats.track.result_files import Placement, ResultFile, files_in, names_itself
from omkg.formats.track.submissions import clash_among
from omkg.model.errors import FormatError, OmkgError
from omkg.model.notices import notify, plural
from omkg.model.track import Document, Track


def from_paths(
    paths: Sequence[str | Path], track: Track, naming: Naming, stack: ExitStack, scratch: Callable[[], Path]
) -> list[Placement]:
    """A file that is named by itself may hold several runs. One in a folder is looked into only if the user says."""
    single = [path for path in paths if os.path.isfile(path) and Path(path).suffix.lower() != ".zip"]
    files = {path: _single(Path(path), whole_path=False) for path in single if not naming.pattern}
    tables = {
        path: runs
        for path, file in files.items()
        if (runs := _divided(Placement(file, file.steps[-1]), track, naming, scratch, if_several=True))
    }
    rest = [path for path in paths if path not in tables]
    placed = _on_disk(rest, [path for path in single if path in rest], track, naming, stack) if rest else []
    if naming.needs_columns:
        placed = [run for each in placed for run in _divided(each, track, naming, scratch) or [each]]
    return [
        *placed,
        *placing.with_tests([run for runs in tables.values() for run in runs], track, naming.columns),
    ]


def _divided(
    whole: Placement, track: Track, naming: Naming, scratch: Callable[[], Path], *, if_several: bool = False
) -> list[Placement]:
    """Empty for a file that is no table. What cannot be read is reported with its run."""
    from omkg.formats.alignment.long_tables import long_table
    from omkg.formats.track.dividing import divided, holds_several

    try:
        table = long_table(whole.file.document, whole.file.document.name, naming.columns)
    except FormatError:
        return []
    if table is None or (if_several and not holds_several(table, track, naming)):
        return []
    return list(divided(table, whole, track, naming, scratch()))


def _on_disk(
    paths: Sequence[str | Path], single: Sequence[str | Path], track: Track, naming: Naming, stack: ExitStack
) -> list[Placement]:
    folders = [stack.enter_context(opened(path)) for path in paths if path not in single]
    named = [_single(Path(path), whole_path=bool(naming.pattern)) for path in single]
    files = [*named, *(file for folder in folders for file in files_in(folder))]
    alignments = [*named, *(file for file in files[len(named) :] if file.is_alignment)]
    shown = ", ".join(map(str, paths[:3]))
    if not (files if naming.pattern else alignments):
        raise FormatError(shown, "it holds no alignment")
    placed = _placed(files if naming.pattern else alignments, named, track, naming)
    if fault := _fault(placed, track, naming):
        raise FormatError(shown, fault + _advice(alignments, track, naming))
    taken = {each.file for each in placed}
    if strays := [file.document.name for file in alignments if file not in taken]:
        cause = "that the pattern does not place" if naming.pattern else f"for no case of {track.name}"
        notify(f"{plural(len(strays), 'file')} {cause} left out, such as {strays[0]}")
    _tell_pairing(placed, track)
    return placed


def _single(path: Path, whole_path: bool) -> ResultFile:
    """A pattern may speak of the folders that lead to a file."""
    parts = Path(os.path.abspath(path)).parts[1:]
    folders = parts[:-1] if whole_path else () if names_itself(path.name) else parts[-4:-1]
    return ResultFile(
        Document.at(path), Path(os.path.abspath(path)).parent.name, "/".join((*folders, path.name))
    )


def _placed(
    files: Sequence[ResultFile], named: Sequence[ResultFile], track: Track, naming: Naming
) -> list[Placement]:
    """A file that the user has `named` one by one is never left out."""
    if naming.pattern:
        pattern = Pattern(naming.pattern)
        if naming.system and "system" in pattern.names:
            raise OmkgError("the pattern says which system each file is from, so leave out `system=`")
        return list(placing.with_tests(placing.by_pattern(files, pattern, track), track, naming.columns))
    placed = placing.by_name(files, track)
    taken = {each.file for each in placed}
    unplaced = [Placement(file) for file in named if file not in taken]
    found = list(placing.with_tests(unplaced, track, naming.columns))
    if not placed and not named:
        found = placing.by_entities(files, track, naming.columns)
    if found and not naming.system and not (found := placing.with_systems(found)):
        return []
    return [*placed, *found]


def _fault(placed: Sequence[Placement], track: Track, naming: Naming) -> str:
    if not placed and naming.pattern:
        return f"no file matches the pattern {naming.pattern}"
    if not placed:
        example = f"SYSTEM-{track.cases[0].name}.rdf or {track.cases[0].name}/SYSTEM.rdf"
        return f"no alignment here is named for a case of {track.name}, such as {example}"
    return clash_among(placed, naming)


def _advice(files: Sequence[ResultFile], track: Track, naming: Naming) -> str:
    """Only a pattern that has been seen to work."""
    from omkg.formats.track.suggesting import suggested_pattern

    with suppress(OmkgError):
        known = [file for file in files if split_name(file.path)[1] in EXTENSIONS]
        trial = replace(naming, pattern=suggested_pattern(known, track) if known else None)
        if trial.pattern and not _fault(_placed(files, (), track, trial), track, trial):
            return f'. `pattern="{trial.pattern}"` would work'
    return ". Say where they are with `pattern=`, in which {system} and {test} stand for their names"


def _tell_pairing(placed: Sequence[Placement], track: Track) -> None:
    def is_named(each: Placement) -> bool:
        return _spaced(each.test) in _spaced(f"{each.file.root}/{each.file.path}")

    if len(track.cases) > 1 and (guessed := [each for each in placed if not is_named(each)]):
        example = f"{guessed[0].file.document.name} with {guessed[0].test}"
        notify(f"{plural(len(guessed), 'file')} paired with a case of another name, such as {example}")


def _spaced(name: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {name} ").casefold()
