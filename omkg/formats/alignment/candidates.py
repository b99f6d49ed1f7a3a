"""Candidates listed in one field: Bio-ML's and DISO's rankings, and OntoAligner's targets with their scores."""

import ast
import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from omkg.formats.alignment.columns import Body, SpreadBody
from omkg.model.alignment import NO_MATCH
from omkg.model.candidates import Candidates, Question
from omkg.model.roles import Role

# Bio-LLM's answer for a source that has no target.
UNMATCHED = "UnMatched"
_NAMING: tuple[Role, ...] = ("source", "target", "question")
_AS_JSON = str.maketrans("'()", '"[]')
_FORMS = "a list of IRIs, of (IRI, score) or of (IRI, score, True or False)"
_FAULTS = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError)


def read(body: Body, columns: Mapping[Role, int]) -> Candidates:
    """Each row is a question: a source or an id, perhaps its right target, and the candidates."""
    if (index := columns.get("decision", columns.get("rejection"))) is not None:
        raise body.error("a yes or no belongs to each candidate, as in (IRI, score, True)", 0, index)
    sources, answers, ids = (
        body.entities(columns[role], role) if role in columns else body.column(None) for role in _NAMING
    )
    questions = tuple(
        Question(source, NO_MATCH if answer == UNMATCHED else answer, name, *_candidates(body, at, columns))
        for at, (source, answer, name) in enumerate(zip(sources, answers, ids, strict=True))
    )
    read = Candidates({}, body.sheet.file, questions=questions)
    return replace(read, cells=(read.answers() if read.has_answers else read.proposed()).cells)


def _candidates(body: Body, position: int, columns: Mapping[Role, int]) -> tuple[tuple[Any, ...], ...]:
    """One row's candidates, and their scores and decisions if it has any."""
    if (index := columns.get("candidates")) is None:
        return ()
    row, scores = body.rows[position], columns.get("confidence")
    try:
        items = _literal(row[index].strip())
        if scores is not None and row[scores].lstrip().startswith("["):
            items = list(zip(items, _literal(row[scores].strip()), strict=True))
        return _entries(items)
    except (IndexError, *_FAULTS):
        raise body.error(f"the candidates are not {_FORMS}", position, index) from None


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


def _entries(items: Any) -> tuple[tuple[Any, ...], ...]:
    if not isinstance(items, list | tuple):
        raise TypeError
    if all(type(item) is str for item in items):
        return (tuple(items),)
    iris, scores, said = zip(*((iri, float(score), rest) for iri, score, *rest in items), strict=True)
    if not all(type(iri) is str for iri in iris) or not all(map(math.isfinite, scores)):
        raise ValueError
    if any(rest not in ([], [True], [False]) for rest in said):
        raise ValueError
    return iris, scores, tuple(bool(rest[0]) if rest else None for rest in said) if any(said) else ()
