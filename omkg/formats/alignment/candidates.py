"""Bio-ML candidate files: a source, its right target, and a Python literal that lists candidates."""

import ast
import json
import math
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from omkg.formats.alignment.columns import Body
from omkg.model.alignment import EQUIVALENT, Alignment
from omkg.model.candidates import Candidates, Question

# Bio-LLM's answer for a source that has no target.
UNMATCHED = "UnMatched"
_AS_JSON = str.maketrans("'()", '"[]')
_FORMS = "a list of IRIs, of (IRI, score) or of (IRI, score, True or False)"


def read(body: Body, columns: Mapping[str, int]) -> Candidates:
    sources, answers = (body.entities(columns[role], role) for role in ("source", "target"))
    questions, chosen = [], []
    for position, text in enumerate(body.column(columns["candidates"])):
        try:
            ranked = _ranked(_literal(text))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError):
            raise body.error(f"the candidates are not {_FORMS}", position, columns["candidates"]) from None
        source = sources[position]
        chosen += [(source, iri, EQUIVALENT, score) for iri, score, taken in ranked if taken]
        if answers[position] != UNMATCHED:
            questions.append(
                Question(source, answers[position], tuple(dict.fromkeys(iri for iri, _, _ in ranked)))
            )
    cells = {(question.source, question.answer, EQUIVALENT): 1.0 for question in questions}
    return Candidates(cells, body.sheet.file, questions=tuple(questions), chosen=Alignment.of(chosen))


def _literal(text: str) -> Any:
    """Nearly every list is JSON but for its quotes and brackets, and JSON parses ten times faster."""
    try:
        items = json.loads(text.translate(_AS_JSON))
        names = "".join(item if type(item) is str else item[0] for item in items)
        # The translation must not have changed an IRI.
        if '"' not in text and "\\" not in text and "[" not in names and "]" not in names:
            return items
    except (ValueError, TypeError, LookupError):
        pass
    return ast.literal_eval(text)


def _ranked(items: Any) -> list[tuple[str, float, bool]]:
    """Each candidate, its score and whether the system proposes it. Ties stay in the file's order."""
    if not isinstance(items, list | tuple):
        raise TypeError
    if all(type(item) is str for item in items):
        return [(iri, 1.0, place == 0) for place, iri in enumerate(items)]
    entries = [(iri, float(score), answer) for iri, score, *answer in items]
    if not all(
        type(iri) is str and math.isfinite(score) and answer in ([], [True], [False])
        for iri, score, answer in entries
    ):
        raise ValueError
    entries.sort(key=itemgetter(1), reverse=True)
    return [
        (iri, score, answer[0] if answer else place == 0)
        for place, (iri, score, answer) in enumerate(entries)
    ]
