"""What is to be run, as a campaign file or the command line says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from omkg.model.budget import Budget
from omkg.model.errors import OmkgError
from omkg.model.generation import Generation
from omkg.model.limits import PARALLEL_RUNS, RUN_REPEATS
from omkg.model.profile import Profile
from omkg.model.tool import Matcher, RunLimits

CLASSIFICATIONS = ("run", "evaluation", "campaign")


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

    def __post_init__(self) -> None:
        for name, most in (("repeat", RUN_REPEATS), ("parallel", PARALLEL_RUNS)):
            if not 1 <= getattr(self, name) <= most:
                raise OmkgError(f"{name} must lie between 1 and {most:,}")
