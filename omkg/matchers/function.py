"""Matchers that are Python functions, the baselines among them."""

import json
import os
import shutil
import sys

from omkg.matchers.command import installed
from omkg.matchers.process import supervise
from omkg.matchers.scratch import Scratch, delivered
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK

PREFIX, BASELINE_PREFIX = "python:", "baseline:"
# Starts the key of each file of a package, which its path from the package's parent ends.
IN_PACKAGE = "package:"
BASELINES = ("equal-names", "edit-distance")


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    inputs = [
        str(scratch.inputs.get(name, "")) for name in ("source", "target", "inputAlignment", "parameters")
    ]
    command = [sys.executable, "-m", "omkg.matchers.host", _reference(matcher, scratch), str(scratch.output)]
    folders = filter(
        None,
        [_copied_package(matcher, scratch), *matcher.import_path, scratch.environment().get("PYTHONPATH")],
    )
    columns = json.dumps(dict(scratch.columns))
    outcome = supervise([*command, columns, *inputs], scratch, {"PYTHONPATH": os.pathsep.join(folders)})
    return delivered(outcome, scratch.output, "it returned nothing") if outcome.status == OK else outcome


def _reference(matcher: Matcher, scratch: Scratch) -> str:
    if matcher.function:
        path = scratch.folder / "function.pickle"
        path.write_bytes(matcher.function)
        return str(path)
    if matcher.spec.startswith(BASELINE_PREFIX):
        return f"omkg.matchers.baselines:{matcher.spec.removeprefix(BASELINE_PREFIX).replace('-', '_')}"
    place, _, name = matcher.spec.removeprefix(PREFIX).rpartition(":")
    return f"{installed(matcher.files[place]) if place in matcher.files else place}:{name}"


def _copied_package(matcher: Matcher, scratch: Scratch) -> str | None:
    """The folder with a copy of the matcher's package. The original's folder may also hold the references."""
    files = {
        name.removeprefix(IN_PACKAGE): file
        for name, file in matcher.files.items()
        if name.startswith(IN_PACKAGE)
    }
    for name, file in files.items():
        copy = scratch.folder / "packages" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file.path, copy)
    return str(scratch.folder / "packages") if files else None
