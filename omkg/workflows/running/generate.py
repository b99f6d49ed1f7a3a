"""Generate a track."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from omkg.formats.track.generated import write_manifest
from omkg.generator.series import check, write_track
from omkg.model.errors import OmkgError
from omkg.model.generation import BENCHMARK, SCALABILITY, Generation, Manifest, secret_seed
from omkg.model.table import Table
from omkg.model.track import Document


def generate(
    ontology: str | Path | None = None,
    *,
    output: str | Path,
    series: Literal["benchmark", "scalability", "interoperability"] | None = None,
    seed: int | None = None,
    blind: bool = False,
    tests: Iterable[str | int] = (),
    alter: Mapping[str, float] | None = None,
    sizes: Iterable[int] = (),
    synonyms: str | Path | None = None,
    translations: str | Path | None = None,
) -> Table:
    """Write a track with right references into the new folder `output`, and list its cases.

    The series benchmark and interoperability start from `ontology`; scalability takes `sizes`.
    With no `seed`, it is 0, or a secret one if the track is to be `blind`.

    >>> omkg.generate(output="made", sizes=[10, 20])["entities"]
    [10, 20]
    """
    start, *word_lists = (Document.at(path) if path else None for path in (ontology, synonyms, translations))
    sizes, numbers = tuple(sizes), tuple(map(str, [tests] if isinstance(tests, str) else tests))
    if seed is None:
        seed = secret_seed() if blind else 0
    kind = series or (SCALABILITY if sizes else BENCHMARK)
    manifest = write(
        Generation(kind, start, seed, numbers, dict(alter or {}), sizes, *word_lists), Path(output)
    )
    return Table.of(
        {"test": case.name, "group": case.group, "entities": case.size, "description": case.description}
        for case in manifest.cases
    )


def write(generation: Generation, output: Path) -> Manifest:
    """The cases appear once all are written, and nothing is overwritten."""
    check(generation)
    try:
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise OmkgError(f"{output} already exists. Name a new or an empty folder")
        output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".omkg-", dir=output) as draft:
            manifest = write_track(generation, Path(draft))
            write_manifest(manifest, Path(draft))
            for name in os.listdir(draft):
                Path(draft, name).rename(output / name)
    except OSError as error:
        raise OmkgError(f"{output}: {error.strerror}") from None
    return manifest
