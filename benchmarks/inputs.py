"""Made-up inputs, generated afresh for each run."""

import random
from pathlib import Path

from omkg.formats.alignment.writers import WRITERS
from omkg.model.alignment import Alignment


def alignment_pair(cells: int) -> tuple[Alignment, Alignment]:
    """A shuffled alignment with graded confidences, four fifths of it right, and its reference."""
    chance = random.Random()
    numbers = chance.sample(range(10 * cells), cells)

    def cell(source: int, target: int) -> tuple[str, str, str]:
        return (
            f"http://example.org/source#Entity_{source}",
            f"http://example.org/target#Concept_{target}",
            "=",
        )

    reference = {cell(number, number + 1): 1.0 for number in numbers}
    chance.shuffle(numbers)
    found = {cell(n, n + (1 if chance.random() < 0.8 else 2)): round(chance.random(), 4) for n in numbers}
    return Alignment(found), Alignment(reference)


def write(alignment: Alignment, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as stream:
        stream.writelines(WRITERS["tsv" if path.suffix == ".tsv" else "alignment"].write(alignment, {}))
    return path


def write_pair(cells: int, folder: Path, suffix: str) -> tuple[Path, Path]:
    """As the results folder `results` and the one-case track `track`."""
    found, reference = alignment_pair(cells)
    return write(found, folder / "results" / f"System{suffix}"), write(
        reference, folder / "track" / f"reference{suffix}"
    )
