"""Making a write last, and writing beside a folder that is read-only."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@cache
def stand_in(_folder: Path, _purpose: str) -> Path:
    """A folder that stands in for part of a read-only store while this process lives."""
    folder = Path(tempfile.mkdtemp(prefix="omkg-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
