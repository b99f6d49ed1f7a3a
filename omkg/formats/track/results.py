"""Folders of submitted alignments: which system each file is from, and which test case it is for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from omkg.formats.alignment.catalogue import EXTENSIONS
from omkg.formats.files import split_name
from omkg.formats.folders import Folder
from omkg.formats.tabular.sheets import heading, number, read_sheets
from omkg.model.errors import FormatError
from omkg.model.notices import notify, plural
from omkg.model.track import Document, Submission, Track

_DEPTH = 8
_BYSTANDER = re.compile(
    r"readme.*|licen[cs]e|.*[-_.](log|error)|.*performance\w*|alignmentCube|rank\.result|source|target|reference",
    re.IGNORECASE,
)
# File names that say nothing about the system, so its folder must.
_ANONYMOUS = frozenset(("systemalignment", "alignment", "match.result", "result", "output"))
_JSON_ENTITY = re.compile(rb'"[A-Za-z][\w+.-]*:[^\s"]+"')
_JSON_CELLS = re.compile(
    rb'(?i)\A\s*\{\s*\}|"(?:source|mappings|mapping_set_id|alignments?|matches|cells)"\s*:'
)
_FINISHED = re.compile(rb"MELT: Matcher finished within (\d+(?:\.\d+)?) seconds")


@dataclass(frozen=True)
class _File:
    document: Document
    # The folders that lead to it, then its stem.
    steps: tuple[str, ...]


def read_results(folder: Folder, track: Track) -> tuple[Submission, ...]:
    """One submission for each file that can be placed. No alignment is read yet."""
    files = list(_files(folder, (folder.name,)))
    names = _CaseNames(track)
    placed = {file: place for file in files if (place := names.place(file.steps))}
    if len(track.cases) == 1:
        placed |= _for_the_only_case(files, placed, track.cases[0].name)
    if not placed:
        example = f"SYSTEM-{track.cases[0].name}.rdf or {track.cases[0].name}/SYSTEM.rdf"
        raise FormatError(
            folder.shown, f"no alignment here is named for a case of {track.name}, such as {example}"
        )
    if strays := [file.document.name for file in files if file not in placed]:
        notify(f"{plural(len(strays), 'file')} for no case of {track.name} left out, such as {strays[0]}")
    return tuple(
        Submission(system, case, file.document, recorded=_runtime(file))
        for (system, case), file in sorted(_one_each(placed).items())
    )


def _files(folder: Folder, steps: tuple[str, ...]) -> Iterator[_File]:
    for document in folder.files():
        stem, extension = split_name(document.path.name)
        if extension in EXTENSIONS and not _BYSTANDER.fullmatch(stem) and not _is_other_json(document):
            yield _File(document, steps if stem.lower() in _ANONYMOUS else (*steps, unquote(stem)))
    for inner in folder.folders():
        if inner.name != "aggregated" and len(steps) < _DEPTH:
            yield from _files(inner, (*steps, unquote(inner.name)))


def _is_other_json(document: Document) -> bool:
    """Settings and scores lie beside alignments as JSON too, but name no two entities."""
    if document.path.suffix.lower() != ".json":
        return False
    with document.path.open("rb") as stream:
        start = stream.read(2**16)
    return (
        start.lstrip()[:1] == b"{" and len(_JSON_ENTITY.findall(start)) < 2 and not _JSON_CELLS.search(start)
    )


class _CaseNames:
    """Finds a case's name in a path, whatever its letter case and separators."""

    def __init__(self, track: Track) -> None:
        self.exact = {case.name for case in track.cases}
        self.cases = {_words(case.name): case.name for case in track.cases}
        self.lengths = sorted({len(words) for words in self.cases if words}, reverse=True)
        self.padding = re.compile(rf"[-_ ]+({re.escape(track.name)}|largebio)$", re.IGNORECASE)

    def place(self, steps: tuple[str, ...]) -> tuple[str, str] | None:
        """The system and the case."""
        *folders, stem = steps
        if folders and (case := self._whole(folders[-1])):
            system, named = self._within(stem) or (stem, case)
            return system or stem, named
        if case := self._whole(stem):
            return (folders[-1], case) if folders else None
        if found := self._within(stem):
            return found[0] or steps[max(0, len(steps) - 2)], found[1]
        if len(folders) > 1 and (case := self._whole(folders[-2])):
            return folders[-1], case
        return None

    def _whole(self, name: str) -> str | None:
        return name if name in self.exact else self.cases.get(_words(name))

    def _within(self, stem: str) -> tuple[str, str] | None:
        spans = list(re.finditer(r"[^-_ ]+", stem))
        words = tuple(span[0].casefold() for span in spans)
        for length in self.lengths:
            for start in range(len(words) - length, -1, -1):
                if case := self.cases.get(words[start : start + length]):
                    before = self.padding.sub("", stem[: spans[start].start()].rstrip("-_ "))
                    after = re.sub(r"^[-_ ]+((19|20)\d\d$)?", "", stem[spans[start + length - 1].end() :])
                    return "-".join(filter(None, (before, after))), case
        return None


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^-_ ]+", name.casefold()))


def _for_the_only_case(
    files: list[_File], placed: Mapping[_File, tuple[str, str]], case: str
) -> dict[_File, tuple[str, str]]:
    """A file need not name the only case; but beside files that do, one like them is for another case."""
    depth = min(len(file.steps) for file in files) if files else 0
    foldered = any(len(file.steps) > 1 and _words(file.steps[-2]) == _words(case) for file in placed)
    named = tuple(system + mark for system, _ in placed.values() for mark in "-_")
    return {
        file: (file.steps[-1], case)
        for file in files
        if file not in placed
        and not (placed and (foldered or len(file.steps) > depth or file.steps[-1].startswith(named)))
    }


def _one_each(placed: Mapping[_File, tuple[str, str]]) -> dict[tuple[str, str], _File]:
    """One file saved in several formats counts once. Two different files for one run are an error."""
    chosen: dict[tuple[str, str], _File] = {}
    for file in sorted(placed, key=lambda file: EXTENSIONS.index(split_name(file.document.path.name)[1])):
        first = chosen.setdefault(placed[file], file)
        if first.steps != file.steps:
            system, case = placed[file]
            raise FormatError(file.document.name, f"{first.document.name} is also from {system} for {case}")
    return chosen


def _runtime(file: _File) -> dict[str, float]:
    """The time that MELT left beside the alignment."""
    path = file.document.path
    stem = split_name(path.name)[0]
    performance, log = path.with_name("performance.csv"), path.with_name(f"{stem}_log.txt")
    if stem.lower() in _ANONYMOUS and performance.is_file():
        header, *rows = read_sheets(Document.at(performance))[0].rows
        times = (
            number(text)
            for row in rows
            for name, text in zip(header, row, strict=False)
            if heading(name) == "time"
        )
        nanoseconds = next((time for time in times if time and time > 0), None)
        return {"runtime": nanoseconds / 1e9} if nanoseconds else {}
    found = _FINISHED.search(log.read_bytes()) if log.is_file() else None
    return {"runtime": float(found[1])} if found else {}
