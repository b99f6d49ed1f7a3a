"""Matchers in the SEALS packaging, run through the user's SEALS client."""

import os
import shutil
from pathlib import Path

from omkg.matchers.command import installed
from omkg.matchers.process import supervise
from omkg.matchers.scratch import Scratch, delivered
from omkg.model.errors import OmkgError
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK

PREFIX = "seals:"
# The key of the client's jar among a matcher's files.
CLIENT = "SEALS client"


def check(matcher: Matcher) -> None:
    if not shutil.which(_java()):
        raise OmkgError(f"the program {_java()} was not found. OMKG_SEALS_JAVA can name a Java 8")


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    """The client empties SEALS_HOME and must be started in it, so the package lies outside."""
    package = _bundle(scratch.work.rename(scratch.folder / "package"), matcher)
    scratch.work.mkdir()
    urls = [path.as_uri() for name, path in scratch.inputs.items() if name != "parameters"]
    command = [_java(), "-jar", str(installed(matcher.files[CLIENT])), str(package)]
    command += ["-oi" if "inputAlignment" in scratch.inputs else "-o", *urls, "-f", str(scratch.output), "-z"]
    outcome = supervise(command, scratch, {"SEALS_HOME": str(scratch.work)})
    if outcome.status != OK:
        return outcome
    return delivered(outcome, scratch.output, f"the SEALS client wrote no alignment{scratch.last_words()}")


def _java() -> str:
    return os.environ.get("OMKG_SEALS_JAVA", "java")


def _bundle(folder: Path, matcher: Matcher) -> Path:
    descriptors = sorted(folder.rglob("descriptor.xml"), key=lambda path: len(path.parts))
    if not descriptors:
        raise OmkgError(f"the package of {matcher.name} is no SEALS package: it has no descriptor.xml")
    return descriptors[0].parent
