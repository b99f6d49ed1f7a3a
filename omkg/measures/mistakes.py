"""Why each wrong or missed cell is an error: the one definition of the kinds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain

from omkg.measures.kinship import Kinship
from omkg.measures.task import MatchingTask, is_denial
from omkg.model.alignment import INCOMPATIBLE, NO_MATCH, UNKNOWN, Cell, Cells
from omkg.model.run import (
    ERROR_KINDS,
    OTHER_PARTNER,
    SIBLING,
    TOO_GENERAL,
    TOO_SPECIFIC,
    UNDETERMINED,
    UNMATCHED,
    WRONG_RELATION,
    Mistake,
)

_PRECEDENCE = {kind: place for place, kind in enumerate(ERROR_KINDS)}
_NO_COUNTERPART = Mistake(UNMATCHED)
# An error, a kind that fits it, and the cell of the other alignment that shows this.
_Fit = tuple[Cell, str, Cell]


def sort_errors(verdicts: Mapping[str, Cells], task: MatchingTask) -> dict[Cell, Mistake]:
    """Each wrong cell set against the reference, and each missed one against the submitted cells."""
    right, wrong, missed = verdicts["right"], verdicts["wrong"], verdicts["missed"]
    counted = {cell[:2] for cell in chain(right, missed, wrong)}
    # Pairs that the profile leaves out altogether, such as those with a third ontology, make no partners.
    reference = (cell for cell in task.reference.cells if cell[:2] in counted) if task.reference else ()
    submitted = chain(right, wrong, verdicts["ignored"])
    return {
        **_sorted(wrong, reference, missed, task, (TOO_GENERAL, TOO_SPECIFIC)),
        # The kind always speaks of the submitted cell, which is here the counterpart.
        **_sorted(missed, submitted, wrong, task, (TOO_SPECIFIC, TOO_GENERAL)),
    }


def _sorted(
    errors: Cells, others: Iterable[Cell], preferred: Cells, task: MatchingTask, kinds: tuple[str, str]
) -> dict[Cell, Mistake]:
    """The first kind that fits from either side. `kinds` are for an error above its counterpart, and below it."""
    near = sorted(_touching(errors, others), key=lambda cell: (cell not in preferred, cell))
    same_pair = {cell[:2]: cell for cell in reversed(near)}
    found = {cell: Mistake(WRONG_RELATION, same_pair[cell[:2]]) for cell in errors if cell[:2] in same_pair}
    rest = [cell for cell in errors if cell not in found]
    partners = [cell for cell in near if cell[2] != INCOMPATIBLE and NO_MATCH not in cell[:2]]

    def rank(kind: str, counterpart: Cell | None) -> tuple[int, bool]:
        return _PRECEDENCE[kind], counterpart not in preferred

    for shared in (0, 1):
        for cell, kind, other in _fits(rest, partners, shared, task, kinds):
            if cell not in found or rank(kind, other) < rank(*found[cell]):
                found[cell] = Mistake(kind, other)
    return {cell: found.get(cell, _NO_COUNTERPART) for cell in errors}


def _touching(errors: Cells, others: Iterable[Cell]) -> Iterator[Cell]:
    """The cells that share an entity with some error, and assert something."""
    sources, targets = ({cell[side] for cell in errors} for side in (0, 1))
    near = (cell for cell in others if cell[0] in sources or cell[1] in targets)
    return (cell for cell in near if cell not in errors and cell[2] != UNKNOWN and not is_denial(cell))


def _fits(
    errors: Collection[Cell], others: Iterable[Cell], shared: int, task: MatchingTask, kinds: tuple[str, str]
) -> Iterator[_Fit]:
    """Seen from the entity on the side `shared`, whose partners on the other side are compared."""
    side = 1 - shared
    rivals = _by_entity(others, shared)
    own = _by_entity((cell for cell in errors if cell[shared] in rivals), shared)
    if not own:
        return
    kinship = task.shared(_target_kinship if side else _source_kinship)
    groups = [
        ([cell[side] for cell in cells], [cell[side] for cell in rivals[key]]) for key, cells in own.items()
    ]
    names = (*kinds, SIBLING, UNDETERMINED)
    for cell, relatives in zip(chain.from_iterable(own.values()), kinship.relatives(groups), strict=True):
        partners = rivals[cell[shared]]
        for kind, place in zip(names, relatives, strict=True):
            if place is not None:
                yield cell, kind, partners[place]
        yield cell, OTHER_PARTNER, partners[0]


def _by_entity(cells: Iterable[Cell], side: int) -> Mapping[str, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[cell[side]].append(cell)
    return groups


def _source_kinship(task: MatchingTask) -> Kinship:
    return Kinship(task.source)


def _target_kinship(task: MatchingTask) -> Kinship:
    return Kinship(task.target)
