"""Why a score is low, when the cause is the IRIs and not the matching."""

from collections import Counter
from collections.abc import Iterable, Iterator
from unicodedata import normalize
from urllib.parse import unquote

from omkg.measures.comparison import Comparison
from omkg.measures.direction import sample
from omkg.measures.task import MatchingTask
from omkg.model.alignment import NO_MATCH, Cell, is_expression, namespace, turn
from omkg.model.excerpts import excerpt

# The share of cells that must be affected before it is worth saying.
_NOTABLE = 0.2


def diagnose(comparison: Comparison) -> Iterator[str]:
    yield from comparison.notes
    task, cells = comparison.task, sample(comparison.alignment.cells)
    if not cells or any("backwards, which" in remark for remark in comparison.alignment.remarks):
        return
    expected = comparison.expected
    if any(cell not in expected and cell[0] != cell[1] and turn(cell) in expected for cell in cells):
        yield "some cells are written backwards and count as wrong"
    if twin := _differently_encoded(cells, comparison):
        yield f"a wrong and a missed cell differ only in percent-encoding or Unicode form (such as {excerpt(twin)})"
    # A partial reference leaves out much that is right, so few hits say nothing against the IRIs.
    if 2 * comparison.tp >= len(comparison.alignment) or (
        comparison.tp and task.profile.completeness != "complete"
    ):
        return
    reference = sample(task.reference.cells) if task.reference else []
    for index, (side, ontology) in enumerate((("source", task.source), ("target", task.target))):
        entities, listed = _named(cells, index), _named(reference, index)
        if ontology:
            known, owner = set(listed), f"the {side} ontology"
            foreign = [entity for entity in entities if entity not in ontology.kinds and entity not in known]
            listed = listed or list(ontology.kinds)[:5000]
        else:
            known, owner = set(map(namespace, listed)), "the reference's namespaces"
            foreign = [entity for entity in entities if known and namespace(entity) not in known]
        if len(foreign) > _NOTABLE * len(cells):
            theirs, ours = _namespaces(foreign), _namespaces(listed)
            detail = (
                f"such as {excerpt(foreign[0])}"
                if theirs == ours
                else f"it uses {theirs} where {ours} is expected"
            )
            yield f"{len(foreign) / len(cells):.0%} of its {side} IRIs are not in {owner} ({detail})"
            if comparison.alignment.mapping_set and side == "target":
                yield "`prefixes=` picks one pair of prefixes, and `same_namespaces=` takes two as one"


def _differently_encoded(cells: Iterable[Cell], comparison: Comparison) -> str:
    """An entity of a wrong cell that is a missed cell's but for its encoding. In RDF the two are different."""
    expected, encoded = comparison.expected, comparison.task.shared(_encoded_cells)
    for cell in cells:
        if cell not in expected and (encoded or _may_be_encoded(cell)):
            twin = encoded.get(_decoded(cell), _decoded(cell))
            if twin in expected and twin not in comparison.found and cell in comparison.found:
                return cell[0] if cell[0] != twin[0] else cell[1]
    return ""


def _encoded_cells(task: MatchingTask) -> dict[Cell, Cell]:
    return {_decoded(cell): cell for cell in sample(task.expected) if _may_be_encoded(cell)}


def _may_be_encoded(cell: Cell) -> bool:
    return "%" in cell[0] or "%" in cell[1] or not (cell[0].isascii() and cell[1].isascii())


def _decoded(cell: Cell) -> Cell:
    return normalize("NFC", unquote(cell[0])), normalize("NFC", unquote(cell[1])), cell[2]


def _named(cells: Iterable[Cell], index: int) -> list[str]:
    return [cell[index] for cell in cells if cell[index] != NO_MATCH and not is_expression(cell[index])]


def _namespaces(entities: Iterable[str]) -> str:
    return ", ".join(f"<{excerpt(name, 80)}>" for name, _ in Counter(map(namespace, entities)).most_common(3))
