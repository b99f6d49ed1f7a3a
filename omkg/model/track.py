"""Test data, and what systems submit for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path

from omkg.model.profile import Completeness

OK, MISSING, UNREADABLE = "ok", "missing", "unreadable"
FAILURES = ("timeout", "out_of_memory", "crashed", "no_output")
STATUSES = (OK, MISSING, UNREADABLE, *FAILURES)
# The columns that count runs which gave no alignment, each with its statuses.
TALLIES = {MISSING: (MISSING,), "failed": FAILURES, UNREADABLE: (UNREADABLE,)}
# A system, a test case, and the number of the repeat.
RunKey = tuple[str, str, int]


@dataclass(frozen=True)
class Document:
    """A file, and what to call it in messages (an unpacked one is not where the user thinks)."""

    path: Path
    name: str

    @classmethod
    def at(cls, path: str | Path) -> "Document":
        return cls(Path(path), str(path))


@dataclass(frozen=True)
class TestCase:
    """Two ontologies and their reference. Any of the files may be absent."""

    __test__ = False

    name: str
    source: Document | None = None
    target: Document | None = None
    reference: Document | None = None
    # A partial alignment that matchers are given: MELT's input, Bio-ML's training split.
    input: Document | None = None
    # Cells that count neither for nor against.
    exclusion: Document | None = None
    parameters: Document | None = None
    # The candidates that a ranking task gives for each question.
    pool: Document | None = None

    def documents(self) -> dict[str, Document]:
        """The files that the case has, by role."""
        present = ((role.name, getattr(self, role.name)) for role in fields(self))
        return {role: document for role, document in present if isinstance(document, Document)}


@dataclass(frozen=True)
class Track:
    name: str
    cases: tuple[TestCase, ...]
    # What its manifest, or the catalogue of tracks, says of its rules.
    profile: str | Path | None = None
    completeness: Completeness = "complete"


@dataclass(frozen=True)
class SystemFacts:
    """What a system's name stands for, where the results say more than the name."""

    tool: str = ""
    version: str = ""
    factors: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    """What one system gave for one test case, in one of its repeated runs."""

    system: str
    test: str
    alignment: Document | None = None
    status: str = OK
    repeat: int = 1
    # Measures that were taken while it ran, such as `runtime`.
    recorded: Mapping[str, float] = field(default_factory=dict)
    facts: SystemFacts = SystemFacts()
    # What the results call the repeat, such as its seed.
    repeat_name: str = ""

    @property
    def key(self) -> RunKey:
        return self.system, self.test, self.repeat
