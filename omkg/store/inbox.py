"""Uploads that have been accepted and wait to be scored.

Accepting one must not wait for the store's writer, so they lie in a folder, each entry whole or absent.
"""

import fcntl
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from omkg.graph.database.disk import sync
from omkg.graph.database.generations import unwritable
from omkg.model.challenge import Upload
from omkg.model.track import Document

_RECORD = "upload.json"
# Longer than any upload takes to be checked.
_ABANDONED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class InboxEntry:
    folder: Path
    # The key of its challenge.
    challenge: str
    upload: Upload
    # By case. Empty where a team has only picked an earlier upload.
    documents: Mapping[str, Document]


@dataclass(frozen=True)
class Inbox:
    folder: Path

    @contextmanager
    def locked(self, purpose: str) -> Iterator[None]:
        """One thread of one process at a time for each purpose."""
        with (self._made(".") / f"{purpose}.lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder from which an entry can be made by renaming. Those of a server that was killed go after a day."""
        for left in self._made("incoming").iterdir():
            with suppress(OSError):
                if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(left)
        with tempfile.TemporaryDirectory(dir=self._made("incoming"), ignore_cleanup_errors=True) as made:
            yield Path(made)

    def add(self, challenge: str, upload: Upload, draft: Path, paths: Mapping[str, str]) -> None:
        """The draft, which has each case's file at its path, becomes an entry that outlasts a power cut."""
        record = {
            "challenge": challenge,
            "id": upload.id,
            "team": upload.team,
            "files": upload.files,
            "paths": paths,
        }
        times = {"received": upload.received.isoformat(), "chosen": upload.chosen.isoformat()}
        try:
            draft.mkdir(exist_ok=True)
            (draft / _RECORD).write_text(json.dumps(record | times), encoding="utf-8")
            for path in (*draft.rglob("*"), draft):
                sync(path)
            draft.rename(self._made("waiting") / f"{time.time_ns()}-{os.urandom(4).hex()}")
            for path in (self.folder / "waiting", self.folder, self.folder.parent):
                sync(path)
        except OSError as error:
            raise unwritable(self.folder, error) from None

    def entries(self) -> list[InboxEntry]:
        """The oldest first. One that is scored meanwhile is in the graph by then, so read this before that."""
        found = []
        for folder in sorted(self.folder.glob("waiting/*")):
            with suppress(FileNotFoundError):
                found.append(_entry(folder))
        return found

    def discard(self, entry: InboxEntry) -> None:
        with self.scratch() as scratch:
            entry.folder.rename(scratch / "discarded")

    def handouts(self) -> Path:
        """Where the test data for participants is kept once it has been packed."""
        return self._made("handouts")

    def _made(self, name: str) -> Path:
        try:
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(self.folder, error) from None
        return self.folder / name


def _entry(folder: Path) -> InboxEntry:
    record = json.loads((folder / _RECORD).read_bytes())
    received, chosen = (datetime.fromisoformat(record[name]) for name in ("received", "chosen"))
    upload = Upload(record["id"], record["team"], received, chosen, record["files"])
    documents = {
        case: Document(folder / path, f"{upload.team} on {case}") for case, path in record["paths"].items()
    }
    return InboxEntry(folder, record["challenge"], upload, documents)
