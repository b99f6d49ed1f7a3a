"""What tests of several packages share."""

import os
import shutil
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
