"""The folder in which one run takes place. It holds copies of the inputs, and never the reference."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from omkg.matchers.environment import Environment
from omkg.model.limits import RUN_LOG_BYTES
from omkg.model.plan import FIRST_SEED
from omkg.model.tool import RunOutcome
from omkg.model.track import Document

# The environment variables that tell a matcher about its run.
VARIABLES = {name: f"MATCHER_{name.upper()}" for name in ("repeat", "seed", "usage", "oracle", "parameters")}


@dataclass(frozen=True)
class Scratch:
    folder: Path
    # By MELT's names: source, target and, where there are any, inputAlignment and parameters.
    inputs: Mapping[str, Path]
    timeout: float
    memory: int
    passed: Environment = field(default_factory=Environment)
    columns: Mapping[str, str] = field(default_factory=dict)
    repeat: int = 1
    seed: int = FIRST_SEED
    # The oracle's address, while there is one.
    oracle: str = ""

    @property
    def work(self) -> Path:
        return self.folder / "work"

    @property
    def temporary(self) -> Path:
        return self.folder / "tmp"

    @property
    def output(self) -> Path:
        return self.folder / "alignment.rdf"

    @property
    def usage(self) -> Path:
        return self.folder / "usage.jsonl"

    @property
    def stdout(self) -> Path:
        return self.folder / "stdout"

    @property
    def stderr(self) -> Path:
        return self.folder / "stderr"

    @property
    def lateness(self) -> str:
        return f"it took more than {self.timeout:g} s"

    @property
    def told(self) -> dict[str, str]:
        """What a matcher of any kind is told about its run."""
        told = {"repeat": str(self.repeat), "seed": str(self.seed)}
        return told | ({"oracle": self.oracle} if self.oracle else {})

    def environment(self) -> dict[str, str]:
        told = self.told | {"usage": str(self.usage), "parameters": str(self.inputs.get("parameters", ""))}
        return self.passed.variables(str(self.work)) | {
            **{VARIABLES[name]: value for name, value in told.items() if value},
            "PWD": str(self.work),
            "TMPDIR": str(self.temporary),
        }

    def log(self) -> str:
        streams = [self.stderr] if is_alignment(self.stdout) else [self.stdout, self.stderr]
        return "".join(excerpt(path, RUN_LOG_BYTES // 2) for path in streams)

    def last_words(self) -> str:
        """The last line on standard error that is not part of a stack trace, as the end of a sentence."""
        lines = [line for line in excerpt(self.stderr).splitlines() if line[:1].strip()]
        return f": {lines[-1][:300]}" if lines else ""


def excerpt(path: Path, size: int = RUN_LOG_BYTES) -> str:
    """A file's text, or its beginning and its end."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        text = file.read(size // 2)
        if (skipped := path.stat().st_size - size) > 0:
            file.seek(skipped, os.SEEK_CUR)
            text += f"\n[{skipped:,} bytes left out]\n".encode()
        return (text + file.read(size // 2)).decode(errors="replace")


def is_alignment(stdout: Path) -> bool:
    """MELT's test is the XML declaration; a bare root element is as clear."""
    return excerpt(stdout, 512).lstrip("\ufeff \t\r\n").startswith(("<?xml", "<rdf:RDF"))


def delivered(outcome: RunOutcome, path: Path | None, lack: str) -> RunOutcome:
    """The outcome of a run that ended well, with the file that should hold its alignment."""
    if path and os.path.isfile(path) and excerpt(path, 512).strip():
        return replace(outcome, alignment=Document.at(path))
    return replace(outcome, status="no_output", cause=lack)
