"""Source files, kept under their SHA-256 so that measures can be added later."""

import filecmp
import os
import shutil
from collections.abc import Mapping, Set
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
        """Whether the file is there, whole and undamaged."""
        try:
            return (self.folder / sha256 / _WHOLE).exists() and bool(self.get(sha256, sha256))
        except StoreError:
            return False

    def get(self, sha256: str, name: str) -> Document:
        """The kept file, to be called `name` in messages."""
        found = sorted(path for path in (self.folder / sha256).glob("content.*") if path.name.count(".") == 1)
        if not found or not sha256.isalnum():
            raise StoreError(f"this store has results but not the file behind them: {name}")
        imports = ((path, path.name[:64]) for path in found[0].parent.glob("imports/[!.]*"))
        for path, expected in ((found[0], sha256), *imports):
            if checksum(path) != expected:
                raise StoreError(
                    f"the store's copy of {name} is damaged ({path}); giving the original again mends it"
                )
        return Document(found[0], name)

    def keep_only(self, checksums: Set[str]) -> None:
        """Delete every other file."""
        for home in self.folder.glob("*"):
            if home.name not in checksums:
                shutil.rmtree(home, ignore_errors=True)

    def adopt(self, folder: Path) -> None:
        """Take the undamaged files of another store's folder."""
        for kept in folder.glob("*/content.*"):
            if kept.name.count(".") == 1 and checksum(kept) == kept.parent.name:
                shutil.copytree(kept.parent, self.folder / kept.parent.name, dirs_exist_ok=True)

    def _copy(self, source: Path, destination: Path) -> None:
        if destination.is_file() and filecmp.cmp(source, destination, shallow=False):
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
