"""Why an alignment is incoherent, and what to take out of it."""

from dataclasses import dataclass

from omkg.model.alignment import Cell


@dataclass(frozen=True)
class Conflict:
    """Cells that together make a class unsatisfiable. If it is owl:Thing, the merge is inconsistent."""

    cells: tuple[Cell, ...]
    unsatisfiable: str


@dataclass(frozen=True)
class Repair:
    # Enough conflicts to prove that no repair removes fewer than `at_least` cells.
    conflicts: tuple[Conflict, ...] = ()
    removed: tuple[Cell, ...] = ()
    at_least: int = 0
    # Whether what is left is known to be coherent.
    verified: bool = True
    # Why the search stopped early, if it did.
    limit: str = ""

    @property
    def minimum(self) -> bool:
        return self.verified and len(self.removed) == self.at_least
