"""Matching tools, how to start them, and what is recorded when one runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from omkg.model.errors import OmkgError
from omkg.model.grid import FactorGrid
from omkg.model.limits import RUN_MEMORY_SHARE, RUN_SECONDS, RUN_SECONDS_DEFAULT
from omkg.model.oracle import Dialogue
from omkg.model.track import Document, SystemFacts
from omkg.model.usage import Usage

ANY_SYSTEM = "any"
OPERATING_SYSTEMS = (ANY_SYSTEM, "linux", "macos", "windows", "freebsd")
RELATIONS = ("equivalence", "subsumption")
SHORT_NAME = 8


@dataclass(frozen=True)
class Matcher:
    """All that it takes to start one system. docs/running.md explains `spec`."""

    name: str
    spec: str
    # Unpacked into the working folder of each run.
    package: Document | None = None
    # Run in the working folder before the clock starts.
    install: str = ""
    # Where in the working folder a program leaves its alignment, if it cannot be told.
    output: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    # Of a registered tool.
    tool: str = ""
    version: str = ""
    # Where the spec was given: what its relative paths count from.
    folder: str = ""
    # The files that `spec` names, by the word that names each.
    files: Mapping[str, Document] = field(default_factory=dict)
    # A pickled Python function, and the folders in which its imports are found.
    function: bytes = field(default=b"", repr=False)
    import_path: tuple[str, ...] = field(default=(), repr=False)
    grid: FactorGrid = field(default_factory=dict)
    # Of one combination of a grid: its levels' names, and the name of the matcher that has the grid.
    factors: Mapping[str, str] = field(default_factory=dict)
    stem: str = ""

    @property
    def facts(self) -> SystemFacts:
        return SystemFacts(self.tool or self.stem, self.version, self.factors)


@dataclass(frozen=True)
class RunLimits:
    """What one run may take. Without a figure for memory, most of the machine's."""

    timeout: float = RUN_SECONDS_DEFAULT
    memory: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= RUN_SECONDS:
            raise OmkgError(f"the time limit must be above 0 and at most {RUN_SECONDS:,} seconds")
        if self.memory is not None and self.memory < 10**6:
            raise OmkgError(f"a memory limit of {self.memory} bytes is too small. Give a unit, as in 8GB")

    def on(self, machine_memory: int) -> "RunLimits":
        return RunLimits(self.timeout, self.memory or int(machine_memory * RUN_MEMORY_SHARE))


@dataclass(frozen=True)
class Machine:
    host: str
    system: str
    processor: str
    cores: int
    memory: int


@dataclass(frozen=True)
class RunOutcome:
    """How a run ended. What could not be measured is None."""

    status: str
    runtime: float
    cpu_time: float | None = None
    peak_memory: int | None = None
    alignment: Document | None = None
    # Why it failed. Like the command and the log, it may hold local paths.
    cause: str = ""
    command: str = ""
    log: str = ""
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class Execution:
    """One run of one matcher on one test case."""

    system: str
    test: str
    repeat: int
    # A digest of all that the run was given, by which a resumed campaign knows it.
    fingerprint: str
    outcome: RunOutcome
    limits: RunLimits
    machine: Machine
    started: str
    parameters: str = ""
    with_input: bool = False
    shared_cores: bool = False
    # None for a run from before repeats had seeds.
    seed: int | None = None
    dialogue: Dialogue | None = None

    @property
    def key(self) -> tuple[str, str, int]:
        return self.system, self.test, self.repeat


@dataclass(frozen=True)
class Tool:
    """One version of a tool, with the metadata of section 5.6 of the SEALS report."""

    name: str
    version: str = ""
    short_name: str = ""
    long_name: str = ""
    aliases: tuple[str, ...] = ()
    description: str = ""
    developer: str = ""
    homepage: str = ""
    license: str = ""
    classification: str = ""
    languages: tuple[str, ...] = ()
    published: bool = True
    entities: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    output_formats: tuple[str, ...] = ()
    hardware: str = ""
    memory: int | None = None
    operating_systems: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    # None where nobody has said; empty where it is known that none is needed.
    programs: tuple[str, ...] | None = None
    servers: tuple[str, ...] | None = None
    matcher: Matcher | None = None
