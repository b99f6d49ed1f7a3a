"""Candidates listed in one field: Bio-ML's rankings, and OntoAligner's targets with their scores."""

import ast
import json
import math
import re
from contextlib import suppress
from operator import itemgetter
from typing import Any

from omkg.formats.alignment.columns import Body, SpreadBody
from omkg.model.alignment import EQUIVALENT, Alignment
from omkg.model.candidates import Candidates, Question

# Bio-LLM's answer for a source that has no target.
UNMATCHED = "UnMatched"
_AS_JSON = str.maketrans("'()", '"[]')
_FORMS = "a list of IRIs, of (IRI, score) or of (IRI, score, True or False)"
_FAULTS = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError)


def read(body: Body, source_column: int, answer_column: int, column: int) -> Candidates:
    """Each row has a source, its right target, and the candidates."""
    sources, answers = body.entities(source_column, "source"), body.entities(answer_column, "target")
    questions, chosen = [], []
    for position, text in enumerate(body.column(column)):
        try:
            ranked = _ranked(_literal(text))
        except _FAULTS:
            raise body.error(f"the candidates are not {_FORMS}", position, column) from None
        source = sources[position]
        chosen += [(source, iri, EQUIVALENT, score) for iri, score, taken in ranked if taken]
        if answers[position] != UNMATCHED:
            questions.append(
                Question(source, answers[position], tuple(dict.fromkeys(iri for iri, _, _ in ranked)))
            )
    cells = {(question.source, question.answer, EQUIVALENT): 1.0 for question in questions}
    return Candidates(cells, body.sheet.file, questions=tuple(questions), chosen=Alignment.of(chosen))


def one_per_row(body: Body, targets: int, scores: int | None) -> Body:
    """A row for each listed target. Like OntoAligner, omkg takes every one as proposed."""
    if scores is None:
        raise body.error("these candidates have no scores, so they may be a pool and not matches", 0, targets)
    rows, origins = [], []
    for position, row in enumerate(body.rows):
        listed, scored = (_listed(body, position, index) for index in (targets, scores))
        if len(listed) != len(scored):
            raise body.error(f"{len(listed)} candidates have {len(scored)} scores", position, scores)
        for target, score in zip(listed, scored, strict=True):
            rows.append([{targets: target, scores: score}.get(at, text) for at, text in enumerate(row)])
            origins.append(row)
    return SpreadBody(body.sheet, rows, origins)


def _listed(body: Body, position: int, index: int) -> list[str]:
    with suppress(IndexError, *_FAULTS):
        items = _literal(body.rows[position][index].strip())
        if isinstance(items, list) and all(isinstance(item, str | int | float) for item in items):
            return list(map(str, items))
    raise body.error("expected a list of candidates, and a list of their scores", position, index)


class _WithoutWrappers(ast.NodeTransformer):
    """NumPy and PyTorch print their values as np.float64(0.9), np.True_ and tensor(0.9)."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_wrapper = re.fullmatch(r"(np|numpy)\.(float|int|str_)\d*|tensor", ast.unparse(node.func))
        return node.args[0] if is_wrapper and len(node.args) == 1 else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        truth = {"np.True_": True, "np.False_": False}.get(ast.unparse(node))
        return node if truth is None else ast.Constant(truth)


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
    if text.startswith(('["', '[["')):
        with suppress(ValueError):
            return json.loads(text)
    tree = ast.parse(text, mode="eval")
    return ast.literal_eval(
        _WithoutWrappers().visit(tree) if re.search(r"np\.|numpy\.|tensor", text) else tree
    )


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
