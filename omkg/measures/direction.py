"""Alignments that are written from the target to the source."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from itertools import islice

from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment, Cell, Cells, id_space, turn
from omkg.model.notices import plural

_SAMPLE = 5000


def sample(cells: Cells) -> list[Cell]:
    """All the cells of a usual alignment; an even spread of a large one."""
    return list(islice(cells, 0, None, len(cells) // _SAMPLE + 1))


def orient(alignment: Alignment, task: MatchingTask) -> Alignment:
    """The alignment in the direction that the profile scores it."""
    rule = task.profile.direction_rule
    is_directed = alignment.directed and (task.reference is None or task.reference.directed)
    if rule != "as-written" and not is_directed:
        alignment = _with_single_cells_turned(alignment, task)
    elif is_backwards(alignment, task):
        if rule == "as-written":
            return _noting(
                alignment, f"written backwards, which the profile {task.profile.name} does not forgive"
            )
        alignment = _noting(alignment.turned(), "written backwards, so turned round")
    if rule != "either":
        return alignment
    pairs = task.shared(_reference_pairs)
    oriented = (
        (*(turn(cell) if cell[1::-1] in pairs and cell[:2] not in pairs else cell), confidence)
        for cell, confidence in alignment.cells.items()
    )
    return replace(alignment, cells=Alignment.of(oriented).cells)


def _with_single_cells_turned(alignment: Alignment, task: MatchingTask) -> Alignment:
    """A mapping set may state each mapping from either end."""
    known = task.anchor.cells if task.anchor else {}
    others = [cell for cell in alignment.cells if cell not in known or cell in task.mirrored]
    if not others or not (backwards := set(filter(task.shared(_backwards_test), others))):
        return alignment
    cells = ((*(turn(cell) if cell in backwards else cell), value) for cell, value in alignment.cells.items())
    turned = replace(alignment, cells=Alignment.of(cells).cells)
    which = "" if len(backwards) == len(alignment) else f"{plural(len(backwards), 'cell')} "
    return _noting(turned, f"{which}written backwards, so turned round")


def _backwards_test(task: MatchingTask) -> Callable[[Cell], bool]:
    """By the anchor's cell on the same pair, the way that its cells go between namespaces, or the ontologies."""
    cells = task.anchor.cells if task.anchor else {}
    pairs = {cell[:2] for cell in cells if cell not in task.mirrored}
    ways = Counter((id_space(source), id_space(target)) for source, target, _ in sample(cells))

    def goes_back(cell: Cell) -> bool:
        if cell[:2] in pairs or cell[1::-1] in pairs:
            return cell[:2] not in pairs
        way = id_space(cell[0]), id_space(cell[1])
        forward, backward = ways[way], ways[way[::-1]]
        if forward == backward:
            forward, backward = _sides([cell], *_ontology_entities(task))
        return backward > forward

    return goes_back


def _ontology_entities(task: MatchingTask) -> list[Container[str]]:
    return [ontology.kinds if ontology else {} for ontology in (task.source, task.target)]


def is_backwards(alignment: Alignment, task: MatchingTask) -> bool:
    """Whether most entities stand on the wrong side, by the reference or, if it is silent, the ontologies."""
    cells = sample(alignment.cells)
    reference = task.reference.cells if task.reference else {}
    if 3 * sum(map(reference.__contains__, cells)) >= len(cells):
        return False
    forward, backward = _sides(cells, *task.shared(reference_entities))
    if forward == backward == 0:
        forward, backward = _sides(cells, *_ontology_entities(task))
    # Where both ontologies share IRIs the two counts are close, and the file stands as written.
    return backward > 2 * forward


def _sides(cells: Iterable[Cell], sources: Container[str], targets: Container[str]) -> tuple[int, int]:
    forward = backward = 0
    for source, target, _ in cells:
        forward += (source in sources) + (target in targets)
        backward += (source in targets) + (target in sources)
    return forward, backward


def reference_entities(task: MatchingTask) -> tuple[set[str], set[str]]:
    cells = task.reference.cells if task.reference else {}
    return {cell[0] for cell in cells}, {cell[1] for cell in cells}


def _reference_pairs(task: MatchingTask) -> set[tuple[str, ...]]:
    return {cell[:2] for cell in task.reference.cells} if task.reference else set()


def _noting(alignment: Alignment, remark: str) -> Alignment:
    return replace(alignment, remarks=(*alignment.remarks, remark))
