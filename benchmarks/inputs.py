"""Made-up inputs, generated afresh for each run."""

import random
from pathlib import Path

from omkg.formats.alignment.writers import WRITERS
from omkg.model.alignment import Alignment, Cell


def alignment_pair(cells: int) -> tuple[Alignment, Alignment]:
    """A shuffled alignment with graded confidences, four fifths of it right, and its reference."""
    numbers = random.sample(range(10 * cells), cells)
    return _attempt(numbers), _reference(numbers)


def _cell(source: int, target: int) -> Cell:
    return f"http://example.org/source#Entity_{source}", f"http://example.org/target#Concept_{target}", "="


def _reference(numbers: list[int]) -> Alignment:
    return Alignment({_cell(number, number + 1): 1.0 for number in numbers})


def _attempt(numbers: list[int]) -> Alignment:
    shuffled = random.sample(numbers, len(numbers))
    return Alignment(
        {_cell(n, n + (1 if random.random() < 0.8 else 2)): round(random.random(), 4) for n in shuffled}
    )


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


def write_campaign(folder: Path, systems: int, cases: int, cells: int) -> tuple[Path, Path]:
    """A track with the cases t0, t1…, and the results of the systems S0, S1… on them."""
    for case in (f"t{index}" for index in range(cases)):
        numbers = random.sample(range(10 * cells), cells)
        write(_reference(numbers), folder / "track" / case / "reference.tsv")
        for system in range(systems):
            write(_attempt(numbers), folder / "results" / f"S{system}" / f"{case}.tsv")
    return folder / "track", folder / "results"
