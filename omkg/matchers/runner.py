"""One run: a matcher on a test case, in a scratch folder and under limits."""

import os
import platform
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import psutil

from omkg.formats.alignment import xml as alignment_xml
from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.files import read_bytes, split_name
from omkg.matchers import command
from omkg.matchers.environment import Environment
from omkg.matchers.kinds import about, kind_of
from omkg.matchers.loopback import served
from omkg.matchers.oracle import Oracle
from omkg.matchers.packages import unpack_package
from omkg.matchers.process import supervise
from omkg.matchers.scratch import Scratch
from omkg.matchers.usage import read_usage
from omkg.model.errors import FormatError, OmkgError
from omkg.model.oracle import Dialogue, OracleKnowledge
from omkg.model.plan import FIRST_SEED
from omkg.model.tool import Execution, Machine, Matcher, RunLimits, RunOutcome
from omkg.model.track import OK, UNREADABLE, Document


@dataclass(frozen=True)
class MatcherJob:
    """All that a run is given. What the oracle knows stays in the process that supervises it."""

    matcher: Matcher
    test: str
    source: Document
    target: Document
    input: Document | None = None
    # The ontologies' imports, by their path from the scratch folder.
    imports: Mapping[str, Document] = field(default_factory=dict)
    # JSON, or nothing.
    parameters: str = ""
    limits: RunLimits = field(default_factory=RunLimits)
    repeat: int = 1
    shared_cores: bool = False
    fingerprint: str = ""
    environment: Environment = field(default_factory=Environment)
    # The roles of columns, in the input alignment and in what a function returns.
    columns: Mapping[str, str] = field(default_factory=dict)
    seed: int = FIRST_SEED
    oracle: OracleKnowledge | None = None

    @property
    def key(self) -> tuple[str, str, int]:
        return self.matcher.name, self.test, self.repeat


def perform(job: MatcherJob) -> tuple[Execution, bytes]:
    """The record of the run, and the alignment's contents, since its file goes with the scratch folder."""
    limits = job.limits.on(machine().memory)
    with tempfile.TemporaryDirectory(prefix="omkg-run-", ignore_cleanup_errors=True) as made:
        # Without links, as on macOS: programs compare the paths that they are given with their working folder.
        folder = Path(made).resolve()
        inputs = _inputs(job, folder)
        scratch = Scratch(folder, inputs, limits.timeout, limits.memory or 0, job.environment, job.columns)
        scratch = replace(scratch, repeat=job.repeat, seed=job.seed)
        with about(job.matcher):
            _install(job.matcher, scratch)
            started = datetime.now(UTC).isoformat(timespec="milliseconds")
            outcome, dialogue = _matched(job, scratch)
            outcome, data = _collected(_with_usage(outcome, scratch))
    given = job.parameters, job.input is not None, job.shared_cores, job.seed, dialogue
    name = job.matcher.name
    return Execution(
        name, job.test, job.repeat, job.fingerprint, outcome, limits, machine(), started, *given
    ), data


@cache
def machine() -> Machine:
    processor, described = platform.machine(), Path("/proc/cpuinfo")
    for line in described.read_text().splitlines() if described.exists() else ():
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    system = f"{platform.system()} {platform.release()}"
    return Machine(platform.node(), system, processor, os.cpu_count() or 1, psutil.virtual_memory().total)


def _inputs(job: MatcherJob, folder: Path) -> dict[str, Path]:
    """Copies, because a link would show where the reference lies and let a matcher spoil the track."""
    for name in ("work", "tmp", "source", "target"):
        (folder / name).mkdir()
    for name, imported in job.imports.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(imported.path, folder / name)
    inputs = {}
    for side, ontology in (("source", job.source), ("target", job.target)):
        inputs[side] = folder / side / f"{side}.{split_name(ontology.path.name)[1]}"
        inputs[side].write_bytes(read_bytes(ontology))
    if job.input:
        inputs["inputAlignment"] = folder / "input.rdf"
        given = read_alignment(job.input, job.columns)
        inputs["inputAlignment"].write_text("".join(alignment_xml.write(given)), "utf-8")
    if job.parameters:
        inputs["parameters"] = folder / "parameters.json"
        inputs["parameters"].write_text(job.parameters, "utf-8")
    return inputs


def _install(matcher: Matcher, scratch: Scratch) -> None:
    if matcher.package and kind_of(matcher).name != "docker":
        unpack_package(matcher.package, scratch.work)
    if matcher.install:
        # The matcher's limits are for matching.
        unhurried = replace(scratch, timeout=RunLimits().timeout, memory=machine().memory)
        outcome = supervise(command.expand(matcher.install, matcher, scratch), unhurried)
        if outcome.status != OK:
            raise OmkgError(f"its installation failed: {outcome.cause}")


def _matched(job: MatcherJob, scratch: Scratch) -> tuple[RunOutcome, Dialogue | None]:
    run = kind_of(job.matcher).run
    if job.oracle is None:
        return run(job.matcher, scratch), None
    oracle = Oracle(job.oracle, job.seed)
    with served(oracle.respond) as address:
        outcome = run(job.matcher, replace(scratch, oracle=address))
    return outcome, oracle.dialogue()


def _with_usage(outcome: RunOutcome, scratch: Scratch) -> RunOutcome:
    usage = read_usage(scratch.usage)
    remark = f"\n[omkg could not read its usage: {usage.fault}]\n" if usage.fault else ""
    return replace(outcome, usage=usage, log=outcome.log + remark)


def _collected(outcome: RunOutcome) -> tuple[RunOutcome, bytes]:
    try:
        return outcome, read_bytes(outcome.alignment) if outcome.alignment else b""
    except FormatError as error:
        return replace(outcome, status=UNREADABLE, cause=error.cause, alignment=None), b""
