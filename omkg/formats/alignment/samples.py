"""Sample sheets: what `omkg sample` writes and a person fills in."""

from collections import defaultdict

from omkg.formats.alignment.columns import Body
from omkg.formats.alignment.relations import relation
from omkg.formats.tabular.sheets import heading, number, read_sheets
from omkg.model.alignment import Cell
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted
from omkg.model.sample import Sample
from omkg.model.track import Document

COLUMNS = ("task", "verdict", "source_label", "relation", "target_label", "source", "target", "test", "seed")
JUDGE, FIND = "judge", "find"

_NEEDED = ("task", "verdict", "source", "relation", "target", "seed")
_VERDICTS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "1", "true", "right", "correct", "✓", "✔"), True),
    **dict.fromkeys(("no", "n", "0", "false", "wrong", "incorrect", "✗", "✘"), False),
    **dict.fromkeys(("", "?", "-", "unsure", "n/a"), None),
}
_NO_TARGET = ("none", "null", "no", "-")


def read_sample(document: Document) -> Sample:
    body, columns = _layout(document)
    tasks, answers, relations, targets, tests = (
        body.column(columns.get(name)) for name in ("task", "verdict", "relation", "target", "test")
    )
    verdicts: dict[Cell, bool | None] = {}
    true_cells: dict[str, set[Cell]] = defaultdict(set)
    for row, source in enumerate(body.entities(columns["source"], "source")):
        symbol = relation(relations[row].removeprefix("'"))
        if tasks[row].casefold() == FIND:
            named = [] if targets[row].casefold() in _NO_TARGET else targets[row].split()
            if stray := [target for target in named if ":" not in target]:
                raise body.error(f"the target {quoted(stray[0])} is not an IRI", row, columns["target"])
            true_cells[tests[row]].update((source, target.strip("<>,;"), symbol) for target in named)
        elif tasks[row].casefold() != JUDGE:
            raise body.error(f"the task is {JUDGE} or {FIND}, not {quoted(tasks[row])}", row, columns["task"])
        else:
            cell, verdict = (
                (source, targets[row], symbol),
                _verdict(answers[row], body, row, columns["verdict"]),
            )
            if verdicts.get(cell) is None:
                verdicts[cell] = verdict
            elif verdict not in (None, verdicts[cell]):
                raise body.error(
                    "an earlier row gives this cell the opposite verdict", row, columns["verdict"]
                )
    if all(verdict is None for verdict in verdicts.values()) and not any(true_cells.values()):
        raise FormatError(document.name, "nothing is judged yet; write yes or no in the column `verdict`")
    known = {test: frozenset(cells) for test, cells in true_cells.items()}
    return Sample(document.name, _seed(body, columns["seed"]), verdicts, known)


def _layout(document: Document) -> tuple[Body, dict[str, int]]:
    for sheet in read_sheets(document):
        for index, row in enumerate(sheet.rows[:1000]):
            columns = {heading(text): column for column, text in enumerate(row)}
            if all(name in columns for name in _NEEDED):
                return Body.below(sheet, index + 1), columns
    raise FormatError(
        document.name, f"not a sheet from `omkg sample`: it needs the columns {', '.join(_NEEDED)}"
    )


def _verdict(text: str, body: Body, row: int, column: int) -> bool | None:
    value = number(text)
    word = text.casefold() if value is None else f"{value:g}"
    if word not in _VERDICTS:
        raise body.error(f"the verdict {quoted(text)} is not yes, no or blank", row, column)
    return _VERDICTS[word]


def _seed(body: Body, column: int) -> int:
    """Rows that a judge has added may lack it."""
    seeds = {row: number(text) for row, text in enumerate(body.column(column)) if text}
    first = next(iter(seeds.values()), None)
    for row, seed in seeds.items():
        if seed is None or seed % 1 or seed != first:
            raise body.error("a sheet has one seed, the whole number that it was drawn with", row, column)
    if first is None:
        raise FormatError(body.sheet.file, "the column `seed` is empty")
    return int(first)
