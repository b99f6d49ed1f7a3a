"""The generator's files: the word lists that it reads and the manifest that it leaves in a track."""

import json
from dataclasses import asdict
from pathlib import Path
from unicodedata import normalize

from omkg.formats.files import read_text
from omkg.formats.tabular.sheets import read_sheets
from omkg.model.errors import FormatError
from omkg.model.generation import SERIES, GeneratedCase, Manifest
from omkg.model.track import Document, Track

MANIFEST = "generator.json"


def read_lexicon(document: Document) -> dict[str, str]:
    """Rows of a name or word and its replacement. Lines above the first pair are titles."""
    lexicon: dict[str, str] = {}
    for sheet in read_sheets(document):
        started = False
        for number, row in enumerate(sheet.rows):
            cells = [normalize("NFC", cell.strip()) for cell in row if cell.strip()]
            if len(cells) > 1:
                lexicon.setdefault(cells[0], cells[1])
                started = True
            elif cells and started and not cells[0].startswith("#"):
                raise sheet.error(f"{cells[0]!r} has no replacement beside it", number)
    if not lexicon:
        raise FormatError(document.name, "expected two columns: a name or word, and what replaces it")
    return lexicon


def write_manifest(manifest: Manifest, track: Path) -> None:
    content = asdict(manifest) | {"configuration": json.loads(manifest.configuration)}
    (track / MANIFEST).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_manifest(track: Track) -> Manifest | None:
    """What the generator said of the track's cases, if it made them."""
    reference = track.cases[0].reference
    path = reference.path.parent.parent / MANIFEST if reference else None
    if not path or not path.is_file():
        return None
    try:
        content = json.loads(read_text(Document.at(path)))
        if content["series"] not in SERIES:
            raise ValueError(content["series"])
        names = {case.name for case in track.cases}
        cases = tuple(
            GeneratedCase(case["name"], str(case["group"]), int(case["size"]), str(case["description"]))
            for case in content["cases"]
            if case["name"] in names
        )
        configuration = json.dumps(content["configuration"], sort_keys=True)
        return Manifest(content["series"], str(content["description"]), configuration, cases)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise FormatError(str(path), f"not a manifest as `omkg generate` writes it ({error})") from None
