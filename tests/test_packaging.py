"""Installed outside the checkout, the demo runs. Dependencies come from the test's own environment."""

import json
import os
import shutil
import subprocess
import sys

from support import ROOT, program

SHIPPED = ("omkg", "ontology", "queries", "shapes", "web", "pyproject.toml", "README.md", "LICENSE")


def test_the_installed_demo_runs(tmp_path):
    """From a Git repository, of which pip builds the wheel, so what Git ignores is missed too."""

    def run(*command, **options):
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    source, site, pip = tmp_path / "source", tmp_path / "site", (sys.executable, "-m", "pip")
    source.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    shutil.copy(ROOT / ".gitignore", source)
    commit = ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "test"]
    for step in (["init"], ["add", "."], commit):
        run(program("git"), *step, cwd=source)
    run(*pip, "install", *offline, "--no-compile", "--target", site, f"git+{source.as_uri()}")
    shutil.rmtree(source)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.*") if path.suffix != ".pyc"}

    assert all(files(site / "omkg" / name) == files(ROOT / name) for name in SHIPPED[1:5])
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert run(sys.executable, "-c", "import omkg.shapes; print(omkg.shapes.__file__)", **outside).startswith(
        str(site)
    )
    assert (
        json.loads(run(site / "bin" / "omkg", "demo", "--format", "json", **outside))[0]["system"] == "Eager"
    )
