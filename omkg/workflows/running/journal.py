"""Finished runs that are not in the graph yet. Each is on disk at once, so none is lost with the process."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from omkg.formats.files import split_name
from omkg.model.digests import text_digest
from omkg.model.oracle import Dialogue, OracleAnswer
from omkg.model.tool import Execution, Machine, RunLimits, RunOutcome
from omkg.model.track import Document, RunKey
from omkg.model.usage import Usage


@dataclass(frozen=True)
class Journal:
    folder: Path
    campaign: str

    @classmethod
    def of(cls, store: Path, campaign: str) -> "Journal":
        return cls(store / "journal", campaign)

    def add(self, execution: Execution, alignment: bytes) -> Execution:
        """The execution, with its alignment now in the journal."""
        record, outcome = self._record(execution.key), execution.outcome
        self.folder.mkdir(exist_ok=True)
        record.unlink(missing_ok=True)
        file = (
            f"{record.stem}-output.{split_name(outcome.alignment.path.name)[1] or 'rdf'}"
            if outcome.alignment
            else ""
        )
        if file:
            (self.folder / file).write_bytes(alignment)
        written = asdict(replace(execution, outcome=replace(outcome, alignment=None)))
        written |= {"file": file, "bytes": len(alignment)}
        record.write_text(json.dumps(written))
        return self._execution(written)

    def get(self, key: RunKey) -> Execution | None:
        """Nothing, too, for an entry that a crash cut short."""
        try:
            return self._execution(json.loads(self._record(key).read_text()))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def discard(self, executions: Iterable[Execution]) -> None:
        for execution in executions:
            self._record(execution.key).unlink(missing_ok=True)
            if execution.outcome.alignment:
                execution.outcome.alignment.path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    def _record(self, key: RunKey) -> Path:
        return self.folder / f"{text_digest(json.dumps([self.campaign, *key]), 32)}.json"

    def _execution(self, written: dict[str, Any]) -> Execution:
        fields = dict(written)
        file, size = fields.pop("file"), fields.pop("bytes")
        if file and os.path.getsize(self.folder / file) != size:
            raise ValueError(file)
        name = f"the output of {fields['system']} on {fields['test']}"
        alignment, usage = (
            Document(self.folder / file, name) if file else None,
            fields["outcome"].get("usage"),
        )
        outcome = RunOutcome(**fields["outcome"] | {"alignment": alignment, "usage": _usage(usage or {})})
        parts: dict[str, Any] = {
            "outcome": outcome,
            "limits": RunLimits(**fields["limits"]),
            "machine": Machine(**fields["machine"]),
            "dialogue": _dialogue(fields["dialogue"]) if fields.get("dialogue") else None,
        }
        return Execution(**fields | parts)


def _usage(written: dict[str, Any]) -> Usage:
    return Usage(written["amounts"], tuple(written["partial"]), written["fault"]) if written else Usage()


def _dialogue(written: dict[str, Any]) -> Dialogue:
    answers = tuple(OracleAnswer(tuple(cell), said, truth) for cell, said, truth in written["answers"])
    return Dialogue(written["error_rate"], written["requests"], answers)
