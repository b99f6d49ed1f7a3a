"""Installed outside the checkout, the demo runs. Dependencies come from the test's own environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, program

SHIPPED = ("omkg", "ontology", "queries", "shapes", "web", "pyproject.toml", "README.md", "LICENSE")


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_installed_demo_runs(tmp_path, way):
    def run(*command, **options):
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    source, site, pip = tmp_path / "source", tmp_path / "site", (sys.executable, "-m", "pip")
    source.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    if way == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        shutil.copy(ROOT / ".gitignore", source)
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "test"],
        ):
            run(program("git"), *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--no-compile", "--target", site, package)
    shutil.rmtree(source)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.*") if path.suffix != ".pyc"}

    assert all(files(site / "omkg" / name) == files(ROOT / name) for name in SHIPPED[1:5])
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert run(sys.executable, "-c", "import omkg.shapes; print(omkg.shapes.__file__)", **outside).startswith(
        str(site)
    )
    # Both ways install the same files, so one is run.
    if way == "wheel":
        assert (
            json.loads(run(site / "bin" / "omkg", "demo", "--format", "json", **outside))[0]["system"]
            == "Eager"
        )
