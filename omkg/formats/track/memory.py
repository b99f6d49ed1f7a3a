"""Results that are in memory. They are saved as files, so that a store can keep them and score them again."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from omkg.formats.alignment import sssom_writing, values
from omkg.formats.alignment.candidates import UNMATCHED
from omkg.formats.alignment.memory import as_alignment
from omkg.formats.tabular.writing import delimited_lines
from omkg.formats.track.case_names import CaseNames
from omkg.formats.track.placing import with_tests
from omkg.formats.track.result_files import Placement, ResultFile
from omkg.model.alignment import NO_MATCH, Alignment
from omkg.model.candidates import Candidates, Question
from omkg.model.errors import OmkgError, unknown
from omkg.model.roles import NamedRoles
from omkg.model.track import Document, Track


def in_memory(
    given: Any, track: Track, system: str | None, columns: NamedRoles, scratch: ExitStack
) -> list[Placement]:
    """An alignment, or a dict of them whose keys are systems or cases, or a dict of such dicts."""
    folder = Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix="omkg-")))
    names, placed = CaseNames(track, loose=True), []
    for number, (keys, alignment) in enumerate(_leaves(given, (), columns)):
        tests = [test for key in keys if (test := names.whole(key))]
        systems = [*([system] if system else []), *(key for key in keys if not names.whole(key))]
        if len(systems) > 1:
            raise unknown("test case", systems[-1], names.exact)
        if not systems:
            raise OmkgError("say whose results these are, with `system=` or as the key of a dict")
        name = " on ".join([*systems, *tests])
        if isinstance(alignment, str | Path):
            document = Document.at(alignment)
        else:
            document = saved(as_alignment(alignment, name, columns), folder / f"{number}.tsv", name)
        placed.append(Placement(ResultFile(document, "", document.path.name), systems[0], "".join(tests[:1])))
    runs = list(with_tests(placed, track, columns))
    if len({(each.system, each.test) for each in runs}) < len(runs):
        raise OmkgError("two of these alignments are from one system for one case")
    return runs


def _leaves(given: Any, keys: tuple[str, ...], columns: NamedRoles) -> Iterator[tuple[tuple[str, ...], Any]]:
    if len(keys) < 2 and values.is_several(given, columns):
        for key, inner in given.items():
            yield from _leaves(inner, (*keys, key), columns)
    else:
        yield keys, given


def saved(alignment: Alignment, path: Path, name: str) -> Document:
    """A file that reads as the same alignment, with its repeated rows, rankings and lack of confidences."""
    with path.open("w", encoding="utf-8", newline="") as file:
        if alignment.mapping_set:
            file.writelines(sssom_writing.write(alignment))
        else:
            rows = _questions(alignment) if isinstance(alignment, Candidates) else _cells(alignment)
            file.writelines(delimited_lines(rows, "\t", comments=True))
    return Document(path, name)


def _cells(alignment: Alignment) -> Iterator[tuple[object, ...]]:
    width = 4 if alignment.graded else 3
    yield ("entity1", "entity2", "relation", "measure")[:width]
    yield from ((*cell, confidence)[:width] for cell, confidence in alignment.rows())


def _questions(candidates: Candidates) -> Iterator[tuple[object, ...]]:
    records = [_record(question) for question in candidates.questions]
    headings = [key for key in ("qid", "entity1", "entity2", "ranking") if any(each[key] for each in records)]
    yield tuple(headings or ("entity1", "entity2"))
    yield from (tuple(record[key] for key in headings) for record in records)


def _record(question: Question) -> Mapping[str, str]:
    details = filter(None, (question.candidates, question.scores, question.decisions))
    entries = [[part for part in entry if part is not None] for entry in zip(*details, strict=True)]
    return {
        "qid": question.id,
        "entity1": question.source,
        "entity2": UNMATCHED if question.answer == NO_MATCH else question.answer,
        "ranking": json.dumps(entries if question.scores else question.candidates, ensure_ascii=False),
    }
