"""What tests of several packages share."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
OAEI = ROOT.parent / "shared" / "oaei"


def require(present, reason):
    """Skip where something outside the project is absent; CI has it all, so fail there."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    path = shutil.which(name)
    require(path, f"{name} is not installed")
    return path


def expected(name):
    """The rows of one of the corpus's tables of published figures."""
    with (OAEI / "expected" / name).open(encoding="utf-8") as table:
        return list(csv.DictReader(table))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def pairs(names):
    """Made-up TSV rows: "a b=c" joins s#a to t#a, and s#b to t#c."""
    cells = (name.partition("=") for name in names.split())
    return "source\ttarget\n" + "".join(f"http://s#{a}\thttp://t#{b or a}\n" for a, _, b in cells)


def small_track(folder, references, **systems):
    """A made-up track and its results, each given as {case: "a b=c"}."""
    for case, names in references.items():
        write(folder / "track" / case / "reference.tsv", pairs(names))
    for system, results in systems.items():
        for case, names in results.items():
            write(folder / "results" / case / f"{system}.tsv", pairs(names))
    return folder / "track", folder / "results"


def as_reader(store, *arguments):
    """Run a command for which the store's folder is read-only, even as root."""
    script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" || exit 99; exec "$@"'
    command = [sys.executable, "-m", "omkg", "--store", store, *arguments]
    ran = subprocess.run(
        [program("unshare"), "-m", "sh", "-c", script, store, *command], capture_output=True, text=True
    )
    require(
        ran.returncode != 99 and not ran.stderr.startswith("unshare:"),
        "a folder cannot be mounted read-only here",
    )
    assert ran.returncode == 0, ran.stderr
    return ran
