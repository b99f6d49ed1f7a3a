"""A campaign's results, from folders, archives, files or memory, as submissions. No file is scored yet."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from omkg.formats.alignment.catalogue import EXTENSIONS
from omkg.formats.files import split_name
from omkg.formats.folders import opened
from omkg.formats.track import placing
from omkg.formats.track.patterns import Pattern
from omkg.formats.track.result_files import Placement, ResultFile, files_in, runtime_beside
from omkg.model.errors import FormatError, OmkgError
from omkg.model.factors import check_factors, system_name
from omkg.model.names import check_name, tool_and_version
from omkg.model.notices import notify, plural
from omkg.model.roles import NamedRoles
from omkg.model.track import Document, Submission, SystemFacts, Track

# A folder, an archive or a file; several of these; an alignment in memory; or a dict by system and by case.
ResultsLike = str | Path | Iterable[Any]


@dataclass(frozen=True)
class Naming:
    """What the caller says of the results."""

    pattern: str | None = None
    system: str | None = None
    columns: NamedRoles = field(default_factory=dict)


@contextmanager
def open_results(given: ResultsLike, track: Track, naming: Naming = Naming()) -> Iterator[list[Submission]]:
    """One submission for each run. Its file lasts as long as the block runs."""
    paths = [given] if isinstance(given, str | Path) else given
    with ExitStack() as scratch:
        if isinstance(paths, list | tuple) and paths and all(isinstance(path, str | Path) for path in paths):
            placed = _on_disk(paths, track, naming, scratch)
        else:
            from omkg.formats.track.memory import in_memory

            placed = in_memory(given, track, naming.system, naming.columns, scratch)
        yield _submissions(placed, naming)


def _on_disk(
    paths: Sequence[str | Path], track: Track, naming: Naming, scratch: ExitStack
) -> list[Placement]:
    single = [path for path in paths if os.path.isfile(path) and Path(path).suffix.lower() != ".zip"]
    folders = [scratch.enter_context(opened(path)) for path in paths if path not in single]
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
    folders = parts[:-1] if whole_path else parts[-4:-1] if _is_in_a_layout(path) else ()
    return ResultFile(
        Document.at(path), Path(os.path.abspath(path)).parent.name, "/".join((*folders, path.name))
    )


def _is_in_a_layout(path: Path) -> bool:
    """Whether only its folders can name it."""
    return len(ResultFile(Document.at(path), "", path.name).steps) == 1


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
    """One file saved in several formats counts once. Two different files for one run are a fault."""
    if not placed and naming.pattern:
        return f"no file matches the pattern {naming.pattern}"
    if not placed:
        example = f"SYSTEM-{track.cases[0].name}.rdf or {track.cases[0].name}/SYSTEM.rdf"
        return f"no alignment here is named for a case of {track.name}, such as {example}"
    firsts: dict[object, Placement] = {}
    for each in placed:
        first = firsts.setdefault(_run_of(each, naming), each)
        if _bare_path(first.file) != _bare_path(each.file):
            files = f"{first.file.document.name} and {each.file.document.name}"
            return f"{files} are both from {_run_of(each, naming)[0]} for {each.test}"
    return ""


def _bare_path(file: ResultFile) -> tuple[Path, str]:
    return file.document.path.parent, split_name(file.path)[0]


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


def _run_of(each: Placement, naming: Naming) -> tuple[str, str, str]:
    return system_name(naming.system or each.system or each.file.root, each.factors), each.test, each.repeat


def _submissions(placed: Sequence[Placement], naming: Naming) -> list[Submission]:
    """Of one file in several formats, the most faithful. Two versions of a tool keep their versions in their names."""
    by_format = sorted(
        placed, key=lambda each: [*EXTENSIONS, (own := split_name(each.file.path)[1])].index(own)
    )
    chosen = {_run_of(each, naming): each for each in reversed(by_format)}
    stated = {run: naming.system or each.system or each.file.root for run, each in chosen.items()}
    names = _short_names(set(stated.values()))
    submissions = []
    for run, each in sorted(chosen.items()):
        check_factors(each.factors)
        check_name("system", name := system_name(names[stated[run]], each.factors))
        facts = SystemFacts(*tool_and_version(stated[run]), each.factors)
        recorded = {**runtime_beside(each.file), **each.recorded}
        submissions.append(
            Submission(
                name, each.test, each.file.document, recorded=recorded, facts=facts, repeat_name=each.repeat
            )
        )
    return submissions


def _short_names(stated: set[str]) -> Mapping[str, str]:
    by_tool = defaultdict(list)
    for name in stated:
        by_tool[tool_and_version(name)[0]].append(name)
    short: dict[str, str] = {}
    for tool, names in by_tool.items():
        versioned = ["@".join(filter(None, tool_and_version(name))) for name in names]
        apart = [tool] if len(names) == 1 else versioned if len(set(versioned)) == len(names) else names
        short |= dict(zip(names, apart, strict=True))
    return short
