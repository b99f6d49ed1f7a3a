"""The docs' examples run, their links lead somewhere, and the references are complete."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from forking import forked_omkg
from support import ROOT

import omkg
from omkg.cli import COMMANDS
from omkg.formats.alignment.writers import WRITERS
from omkg.formats.config.profiles import built_in_profiles
from omkg.model.measure import property_name
from omkg.views.cube.dimensions import DIMENSIONS
from omkg.views.cube.view import AGGREGATES, DERIVED
from omkg.views.tables.formats import FORMATS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def quick_programs(tmp_path_factory):
    with forked_omkg(folder := tmp_path_factory.mktemp("bin")):
        yield folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, filled_demo, quick_programs, tmp_path, monkeypatch):
    monkeypatch.delenv("OMKG_STORE")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    # The README's commands start as a user's do.
    if page.name != "README.md":
        monkeypatch.setenv("PATH", str(quick_programs), prepend=os.pathsep)
    blocks = BLOCK.findall(page.read_text())
    script = "".join(
        code if kind == "sh" else f"python - <<'END-OF-PYTHON'\n{code}END-OF-PYTHON\n"
        for kind, code in blocks
    )
    folder = shutil.copytree(filled_demo, tmp_path / "page")
    ran = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr[-2000:]


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE) if anchor else []
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ]
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("commands.md", [*(f"omkg {name}" for name in COMMANDS), *omkg.__all__]),
        ("formats.md", WRITERS),
        (
            "profiles.md",
            [*built_in_profiles(), *(property_name(rule.name) for rule in fields(omkg.Profile)[1:])],
        ),
        ("views.md", [*DIMENSIONS, *AGGREGATES, *DERIVED, *FORMATS]),
    ],
)
def test_the_references_name_everything(page, names):
    text = (ROOT / "docs" / page).read_text()
    assert [name for name in names if f"`{name}`" not in text] == []
