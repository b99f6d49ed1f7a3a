"""What is to be run, as a campaign file or the command line says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from omkg.model.budget import Budget
from omkg.model.errors import OmkgError
from omkg.model.generation import Generation
from omkg.model.limits import PARALLEL_RUNS, RUN_REPEATS, RUN_SEED
from omkg.model.profile import Profile
from omkg.model.rows import is_number
from omkg.model.tool import Matcher, RunLimits

CLASSIFICATIONS = ("run", "evaluation", "campaign")
FIRST_SEED = 1


@dataclass(frozen=True)
class Workflow:
    """A campaign file as the evaluation description of section 3.3 of the SEALS report."""

    name: str
    text: str
    sha256: str
    description: str = ""
    creator: str = ""
    classification: str = "campaign"
    parts: tuple["Workflow", ...] = ()


@dataclass(frozen=True)
class CampaignPlan:
    name: str = ""
    tracks: tuple[Path, ...] = ()
    # Tracks to be generated, by name.
    generate: Mapping[str, Generation] = field(default_factory=dict)
    # Each with the folder from which the paths in its spec count.
    matchers: Mapping[str, tuple[Matcher, Path]] = field(default_factory=dict)
    # Without one, a stored campaign keeps its own.
    profile: str | Path | Profile | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    skip_unmet_rules: bool = False
    measures: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    limits: RunLimits = field(default_factory=RunLimits)
    budget: Budget = field(default_factory=Budget)
    repeat: int = 1
    parallel: int = 1
    blind: bool = False
    private: bool = False
    input: bool = True
    seals_client: Path | None = None
    workflow: Workflow | None = None
    # Environment variables that every matcher gets.
    env: Mapping[str, str] = field(default_factory=dict)
    # The tracks to be generated whose seed nobody chose.
    unseeded: frozenset[str] = frozenset()
    # The campaign that this one is the unaided twin of.
    serves: str = ""
    # Of the first repeat. Without one, a stored campaign keeps its own.
    seed: int | None = None
    # The error rate of the simulated user, if there is one.
    oracle: float | None = None

    def __post_init__(self) -> None:
        for name, most in (("repeat", RUN_REPEATS), ("parallel", PARALLEL_RUNS)):
            if not 1 <= getattr(self, name) <= most:
                raise OmkgError(f"{name} must lie between 1 and {most:,}")
        if self.seed is not None and not (type(self.seed) is int and 0 <= self.seed <= RUN_SEED):
            raise OmkgError(f"the seed must be a whole number from 0 to {RUN_SEED:,}")
        if self.oracle is not None and not (is_number(self.oracle) and 0 <= self.oracle <= 1):
            raise OmkgError("the oracle's error rate must be a number from 0 to 1, such as 0.1")
