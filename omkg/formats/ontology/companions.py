"""The files that readers look for beside a file, and that must therefore go wherever it is copied."""

from contextlib import suppress
from pathlib import Path

from omkg.formats.files import read_bytes, split_name
from omkg.formats.ontology.ontologies import EXTENSIONS, read_ontology
from omkg.model.errors import FormatError
from omkg.model.track import Document


def companions(document: Document) -> dict[str, Path]:
    """An ontology's imports and their catalogue, or SSSOM's metadata, by path from the file's folder."""
    folder, (stem, extension) = document.path.parent.resolve(), split_name(document.path.name)
    found = [folder / f"{stem}.sssom.yml", folder / f"{stem}.sssom.yaml"]
    # What is wrong with the file is reported where it is used.
    with suppress(FormatError):
        if extension in EXTENSIONS and any(
            map(read_bytes(document).__contains__, (b"imports", b"Import", b"import:"))
        ):
            imported = read_ontology(document).imports.values()
            found += [*imported, folder / "catalog-v001.xml"] if imported else []
    return {str(path.relative_to(folder)): path for path in found if path.is_file()}
