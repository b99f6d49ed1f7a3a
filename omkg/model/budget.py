"""How much time and memory the reasoner may take."""

from dataclasses import dataclass

from omkg.model.errors import OmkgError

LEAST_MEGABYTES = 16


@dataclass(frozen=True)
class Budget:
    # For each stage of reasoning on one merge, and for each search for a minimum repair.
    seconds: float = 300
    # HermiT's heap.
    megabytes: int = 4000

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise OmkgError(f"the reasoner's time limit must be above 0 seconds, not {self.seconds}")
        if self.megabytes < LEAST_MEGABYTES:
            raise OmkgError(
                f"the reasoner needs at least {LEAST_MEGABYTES} MB of memory. Give a unit, as in 8GB"
            )
