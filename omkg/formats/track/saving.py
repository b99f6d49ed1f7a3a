"""Saving an alignment as a file, so that a store can keep it and score it again."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from pathlib import Path

from omkg.formats.alignment import sssom_writing
from omkg.formats.alignment.candidates import UNMATCHED
from omkg.formats.tabular.writing import delimited_lines
from omkg.model.alignment import DENIED, NO_MATCH, Alignment
from omkg.model.candidates import Candidates, Question
from omkg.model.track import Document


def saved(alignment: Alignment, folder: Path, name: str) -> Document:
    """A file that reads as the same alignment, with its repeated rows, rankings and lack of confidences."""
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", newline="", suffix=".tsv", dir=folder, delete=False
    ) as file:
        if alignment.mapping_set:
            file.writelines(sssom_writing.write(alignment))
        else:
            rows = _questions(alignment) if isinstance(alignment, Candidates) else _cells(alignment)
            file.writelines(delimited_lines(rows, "\t", comments=True))
    return Document(Path(file.name), name)


def _cells(alignment: Alignment) -> Iterator[Iterable[object]]:
    kept = (True, True, True, alignment.graded, alignment.decided)
    yield compress(("entity1", "entity2", "relation", "measure", "decision"), kept)
    for cell, confidence in alignment.rows():
        yield compress((*cell, confidence, "no" if cell[2].startswith(DENIED) else "yes"), kept)


def _questions(candidates: Candidates) -> Iterator[Iterable[object]]:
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
