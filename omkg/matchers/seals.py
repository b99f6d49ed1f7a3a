"""Matchers in the SEALS packaging, run through the user's SEALS client."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from omkg.matchers import java
from omkg.matchers.command import installed
from omkg.matchers.process import supervise
from omkg.matchers.scratch import Scratch, delivered, excerpt
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK

PREFIX = "seals:"
# The key of the client's jar among a matcher's files.
CLIENT = "SEALS client"
JAVA_VERSION = 8
# The client starts its own messages with `>>>`. These only say how far it is.
_PROGRESS = ("Preparing environment", "Cleaning up environment")


def check(matcher: Matcher) -> None:
    if not shutil.which(_java()):
        raise OmkgError(f"the program {_java()} was not found. OMKG_SEALS_JAVA can name a Java 8")
    if (version := java.version_of(_java())) not in (None, JAVA_VERSION):
        fault = f"the SEALS client needs Java {JAVA_VERSION}, and {_java()} is Java {version}"
        if "OMKG_SEALS_JAVA" not in os.environ:
            raise OmkgError(f"{fault}. Name the one to use with OMKG_SEALS_JAVA")
        notify(fault)


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    """The client empties SEALS_HOME and must be started in it, so the package lies outside."""
    package = _bundle(scratch.work.rename(scratch.folder / "package"), matcher)
    scratch.work.mkdir()
    urls = [path.as_uri() for name, path in scratch.inputs.items() if name != "parameters"]
    command = [_java(), java.heap_option(scratch), f"-Djava.io.tmpdir={scratch.temporary}"]
    command += ["-jar", str(installed(matcher.files[CLIENT])), str(package)]
    command += ["-oi" if "inputAlignment" in scratch.inputs else "-o", *urls, "-f", str(scratch.output), "-z"]
    outcome = supervise(command, scratch, {"SEALS_HOME": str(scratch.work)})
    if outcome.status == OK:
        outcome = delivered(
            outcome, scratch.output, f"the SEALS client wrote no alignment{scratch.last_words()}"
        )
    if outcome.status in ("crashed", "no_output") and (said := _complaints(scratch)):
        return replace(outcome, cause=f"{outcome.cause}. The client said: {said}")
    return outcome


def _complaints(scratch: Scratch) -> str:
    """The client prints what is wrong with its set-up on standard output."""
    lines = (line[3:].strip() for line in excerpt(scratch.stdout).splitlines() if line.startswith(">>>"))
    return " ".join(line for line in lines if not line.startswith(_PROGRESS))[:300]


def _java() -> str:
    return os.environ.get("OMKG_SEALS_JAVA", "java")


def _bundle(folder: Path, matcher: Matcher) -> Path:
    descriptors = sorted(folder.rglob("descriptor.xml"), key=lambda path: len(path.parts))
    if not descriptors:
        raise OmkgError(f"the package of {matcher.name} is no SEALS package: it has no descriptor.xml")
    return descriptors[0].parent
