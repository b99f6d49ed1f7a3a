"""What is to be run, as a campaign file or the command line says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from omkg.model.generation import Generation
from omkg.model.profile import Profile
from omkg.model.tool import Limits, Matcher
from omkg.model.track import Document

CLASSIFICATIONS = ("run", "evaluation", "campaign")


@dataclass(frozen=True)
class Workflow:
    """A campaign file as the evaluation description of section 3.3 of the SEALS report."""

    name: str
    document: Document
    description: str = ""
    creator: str = ""
    classification: str = "campaign"
    parts: tuple["Workflow", ...] = ()


@dataclass(frozen=True)
class Plan:
    name: str = ""
    tracks: tuple[Path, ...] = ()
    # Tracks to be generated, by name.
    generate: Mapping[str, Generation] = field(default_factory=dict)
    # Each with the folder from which the paths in its spec count.
    matchers: Mapping[str, tuple[Matcher, Path]] = field(default_factory=dict)
    profile: str | Path | Profile = "default"
    measures: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    repeat: int = 1
    parallel: int = 1
    blind: bool = False
    input: bool = True
    seals_client: Path | None = None
    workflow: Workflow | None = None
