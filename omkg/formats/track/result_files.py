"""The files among a campaign's results that may be alignments, and what is known of each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from omkg.formats.alignment.catalogue import EXTENSIONS
from omkg.formats.files import split_name
from omkg.formats.folders import Folder
from omkg.formats.tabular.sheets import heading, number, read_sheets
from omkg.model.track import Document

_BYSTANDER = re.compile(
    r"readme.*|licen[cs]e|.*[-_.](log|error|stats)|.*performance\w*|alignmentCube|rank\.result|source|target|reference",
    re.IGNORECASE,
)
# Names that say nothing about the system, so a folder above must.
_ANONYMOUS = frozenset(("systemalignment", "alignment", "match.result", "result", "output", "predict"))
_JSON_ENTITY = re.compile(rb'"[A-Za-z][\w+.-]*:[^\s"]+"')
_JSON_CELLS = re.compile(
    rb'(?i)\A\s*\{\s*\}|"(?:source|mappings|mapping_set_id|alignments?|matches|cells)"\s*:'
)
_FINISHED = re.compile(rb"MELT: Matcher finished within (\d+(?:\.\d+)?) seconds")


@dataclass(frozen=True)
class ResultFile:
    document: Document
    # The name of the folder of results, and the file's path within that.
    root: str
    path: str

    @property
    def steps(self) -> tuple[str, ...]:
        """The folders that lead to it and then its stem, as far as they may name a system or a case."""
        *folders, stem = map(unquote, [*self.path.split("/")[:-1], split_name(self.path)[0]])
        named = (folder for folder in folders if folder != "component")
        return self.root, *named, *([] if stem.lower() in _ANONYMOUS else [stem])

    @property
    def is_alignment(self) -> bool:
        """By its name, and by the start of a JSON file."""
        stem, extension = split_name(self.path)
        is_beside = _BYSTANDER.fullmatch(stem) or "aggregated" in self.path.split("/")[:-1]
        return extension in EXTENSIONS and not is_beside and not _is_other_json(self.document)


@dataclass(frozen=True)
class Placement:
    """Whose result a file is, and for what. What is not known yet is empty."""

    file: ResultFile
    system: str = ""
    test: str = ""
    repeat: str = ""
    factors: Mapping[str, str] = field(default_factory=dict)
    recorded: Mapping[str, float] = field(default_factory=dict)


def names_itself(name: str) -> bool:
    """False for a file that only its folders can tell anything of."""
    return split_name(name)[0].lower() not in (*_ANONYMOUS, "reference")


def files_in(folder: Folder) -> Iterator[ResultFile]:
    return (ResultFile(document, folder.name, path) for path, document in folder.walk())


def _is_other_json(document: Document) -> bool:
    """Settings and scores lie beside alignments as JSON too, but name no two entities."""
    if document.path.suffix.lower() != ".json":
        return False
    with document.path.open("rb") as stream:
        start = stream.read(2**16)
    return (
        start.lstrip()[:1] == b"{" and len(_JSON_ENTITY.findall(start)) < 2 and not _JSON_CELLS.search(start)
    )


def runtime_beside(file: ResultFile) -> dict[str, float]:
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
