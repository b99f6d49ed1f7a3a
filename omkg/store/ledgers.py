"""What has been sent to each Graph Store server, so that it can be withdrawn there."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from omkg.formats.files import write_file
from omkg.model.digests import text_digest
from omkg.model.errors import StoreError


@dataclass(frozen=True)
class Ledgers:
    """For each server, the revision of every graph that it may hold."""

    folder: Path

    def read(self, url: str) -> dict[str, str]:
        return _read(self._path(url))

    def write(self, url: str, sent: Mapping[str, str]) -> None:
        write_file(self._path(url), json.dumps(sent).encode())

    def adopt(self, folder: Path) -> None:
        """Take in a backup's ledgers. The revisions of their graphs count as unknown."""
        for theirs in folder.glob("*.json"):
            ours = self.folder / theirs.name
            write_file(ours, json.dumps(dict.fromkeys(_read(theirs), "") | _read(ours)).encode())

    def _path(self, url: str) -> Path:
        return self.folder / f"{text_digest(url, 16)}.json"


def _read(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise StoreError(
            f"{path} is damaged, so omkg cannot tell what it has published. Put it back from a backup"
        ) from None
