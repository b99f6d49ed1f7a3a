"""Opening a database to read it, also one that an older Oxigraph wrote."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pyoxigraph

from omkg.graph.database.disk import stand_in, sync

# Only this failure is met by opening for writing, which would make a damaged database look whole.
_OUTDATED = "not possible to upgrade read-only"


def read_only(database: Path) -> pyoxigraph.Store:
    """Oxigraph upgrades its storage only while writing. A generation never changes, so a copy is upgraded."""
    try:
        return pyoxigraph.Store.read_only(str(database))
    except RuntimeError as error:
        if _OUTDATED not in str(error):
            raise
    home = (
        database.parent if os.access(database.parent, os.W_OK) else stand_in(database.absolute(), "upgrade")
    )
    upgraded = home / f"database-{pyoxigraph.__version__}"
    if not upgraded.exists():
        _upgrade(database, upgraded)
    return pyoxigraph.Store.read_only(str(upgraded))


def _upgrade(database: Path, upgraded: Path) -> None:
    """The copy gets its name only when it is whole."""
    with tempfile.TemporaryDirectory(dir=upgraded.parent) as folder:
        draft = Path(folder) / "database"
        draft.mkdir()
        for file in database.iterdir():
            shutil.copyfile(file, draft / file.name)
        pyoxigraph.Store(draft).flush()
        for path in (*draft.iterdir(), draft):
            sync(path)
        # Another reader may have been quicker.
        with suppress(OSError):
            draft.rename(upgraded)
