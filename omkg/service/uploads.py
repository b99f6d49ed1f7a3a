"""Receiving a team's files: saving them under safe names, having them checked, and keeping those that pass."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from werkzeug.datastructures import FileStorage

from omkg.model import limits
from omkg.model.challenge import Upload
from omkg.model.errors import BusyError
from omkg.service.queue import ScoringQueue
from omkg.service.rates import RateLimit
from omkg.store.store import Store
from omkg.workflows.challenges.handout import packed_test_data
from omkg.workflows.challenges.reading import check_upload, limited_workers
from omkg.workflows.challenges.uploads import TeamState, accept, pick

# Each holds one of the service's threads, and pages need the others.
AT_ONCE = 32
# Of one team: more than one, so that a second click or a second member does not fail.
OF_ONE_TEAM = 8
# Uploads, picks and downloads in any minute: from one team, and from all.
RATES = (30, 1000)
_CHECKERS = 2


class Uploads:
    def __init__(self, store: Store) -> None:
        self._store, self._queue = store, ScoringQueue(store)
        self._checkers = limited_workers(_CHECKERS, limits.UPLOAD_SECONDS)
        self._rate, self._lock = RateLimit(*RATES, "uploads"), threading.Lock()
        self._busy: list[tuple[str, str]] = []
        self._turns: dict[tuple[str, str], threading.Lock] = {}
        self._queue.resume()

    def receive(self, state: TeamState, token: str, files: Iterable[FileStorage]) -> Upload:
        home, received = self._store, datetime.now(UTC)
        if not state.uploads:
            state.challenge.check_open(received)
        with self._turn(state), home.inbox.scratch() as scratch:
            _save(files, scratch / "sent")
            arguments = home.file_store, state.challenge.name, scratch / "sent", scratch / "draft"
            checked = self._checkers.call(home.generations.folder, check_upload, *arguments)
            upload = accept(home, token, scratch / "draft", checked, received)
        self._queue.wake()
        return upload

    def pick(self, state: TeamState, token: str, name: str) -> None:
        with self._turn(state):
            pick(self._store, token, name)
        self._queue.wake()

    def test_data(self, state: TeamState) -> Path:
        home = self._store
        with self._turn(state):
            arguments = home.file_store, state.challenge.name, home.inbox.handouts()
            return self._checkers.call(home.generations.folder, packed_test_data, *arguments)

    @contextmanager
    def _turn(self, state: TeamState) -> Iterator[None]:
        """A team has one checker at a time, so that it cannot keep the others waiting."""
        team = state.challenge.key, state.team
        self._rate.count(team)
        with self._lock:
            if len(self._busy) >= AT_ONCE or self._busy.count(team) >= OF_ONE_TEAM:
                raise BusyError("too many uploads at once; try again shortly")
            self._busy.append(team)
            turn = self._turns.setdefault(team, threading.Lock())
        try:
            with turn:
                yield
        finally:
            with self._lock:
                self._busy.remove(team)


def _save(files: Iterable[FileStorage], folder: Path) -> None:
    """Files of one name, such as MELT's, each get a folder."""
    folder.mkdir()
    for file in (file for file in files if file.filename):
        steps = [_safe(step) for step in re.split(r"[/\\]", file.filename or "") if step.strip(". ")][
            -3:
        ] or ["file"]
        places = (folder.joinpath(*([str(number)] if number > 1 else []), *steps) for number in count(1))
        path = next(
            place for place in places if not place.exists() and not any(map(Path.is_file, place.parents))
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        file.save(path)


def _safe(step: str) -> str:
    printable = "".join(sign if sign.isprintable() else "_" for sign in step.lstrip(". "))
    return printable.encode(errors="replace")[-200:].decode(errors="ignore")
