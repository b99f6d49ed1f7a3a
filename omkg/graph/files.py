"""Source files, kept under their SHA-256 so that measures can be added later."""

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from omkg.formats.files import checksum, split_name
from omkg.formats.markup import escape
from omkg.model.errors import StoreError
from omkg.model.track import Document

# Made last, so that a writer that died halfway does not leave a file without its imports.
_WHOLE = "whole"


@dataclass(frozen=True)
class FileStore:
    """Each file has a folder, which also holds what is needed to read it: imports, or SSSOM metadata."""

    folder: Path

    def keep(self, document: Document, imports: Mapping[str, Path] | None = None) -> str:
        """Copy the file in, unless it is there whole, and give its checksum."""
        sha256 = checksum(document.path)
        stem, extension = split_name(document.path.name)
        home = self.folder / sha256
        self._copy(document.path, home / f"content.{extension}")
        if (metadata := document.path.with_name(f"{stem}.sssom.yml")).is_file():
            self._copy(metadata, home / "content.sssom.yml")
        if imports:
            entries = {iri: f"imports/{checksum(path)}{path.suffix}" for iri, path in imports.items()}
            for iri, name in entries.items():
                self._copy(imports[iri], home / name)
            listed = "".join(
                f'<uri name="{escape(iri)}" uri="{escape(name)}"/>' for iri, name in entries.items()
            )
            (home / "catalog-v001.xml").write_text(f"<catalog>{listed}</catalog>", encoding="utf-8")
        (home / _WHOLE).touch()
        return sha256

    def has(self, sha256: str) -> bool:
        return (self.folder / sha256 / _WHOLE).exists()

    def get(self, sha256: str, name: str) -> Document:
        """The kept file, to be called `name` in messages."""
        found = sorted(path for path in (self.folder / sha256).glob("content.*") if path.name.count(".") == 1)
        if not found or not sha256.isalnum():
            raise StoreError(f"this store has results but not the file behind them: {name}")
        return Document(found[0], name)

    def discard(self, checksums: Iterable[str]) -> None:
        for sha256 in filter(str.isalnum, checksums):
            shutil.rmtree(self.folder / sha256, ignore_errors=True)

    def _copy(self, source: Path, destination: Path) -> None:
        if destination.is_file() and destination.stat().st_size == source.stat().st_size:
            return
        destination.parent.mkdir(parents=True, exist_ok=True)
        unfinished = destination.with_name(f".{os.getpid()}")
        try:
            shutil.copyfile(source, unfinished)
            unfinished.replace(destination)
        except OSError as error:
            raise StoreError(
                f"nothing was stored, because {self.folder} cannot be written: {error}"
            ) from None
        finally:
            unfinished.unlink(missing_ok=True)
