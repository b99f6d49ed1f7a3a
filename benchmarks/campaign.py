"""Writing and copying a campaign of today's size: 10 systems on 3 cases of 10,000 cells.

OMKG_CELLS gives another number of cells.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import OMKG, Result, Usage, process, scratch
from benchmarks.inputs import alignment_pair, write
from omkg.model.alignment import Alignment

_SYSTEMS, _CASES = 10, 3
_CELLS = int(os.environ.get("OMKG_CELLS", 10_000))
_SERVE = "import omkg; omkg.Store.at().refresh_public()"
# Each with its target, as a share of the time to store the campaign.
_STEPS = (
    ("`export --public`, with no public side", "export --public public.nq", 1),
    ("`import rdf` of that export", "--store copy import rdf public.nq", 1.5),
    ("`harvest` of it", "--store other harvest public.nq", 1.5),
    ("`init --base-iri`", "--store copy init --base-iri https://example.org/", 1.5),
    ("`validate`", "validate", 1),
    ("The first public side, as `serve` makes it", None, None),
    ("`evaluate`, replacing one run on both sides", "evaluate track again --campaign c", None),
    ("`access c blind`, with a public side", "access c blind", 0.1),
    ("`remove c`, with a public side", "remove c", 0.1),
)


def run() -> Iterator[Result]:
    with scratch() as folder:
        _write_inputs(folder)
        stored = _omkg(folder, "evaluate track results --campaign c")
        yield Result(
            "`evaluate`, stored", f"{_figure(stored)}, {_megabytes(folder / 'omkg-store'):.0f} MB on disk"
        )
        for work, command, target in _STEPS:
            usage = _omkg(folder, command) if command else process(OMKG[0], "-c", _SERVE, cwd=folder)
            share = usage.seconds / stored.seconds
            figure = f"{_figure(usage)}; {share:.2f} of storing"
            yield Result(work, figure, str(target or ""), share <= target if target else None)
        _omkg(folder, "--store empty init")
        left = _megabytes(folder / "omkg-store") - _megabytes(folder / "empty")
        yield Result("Disk after that, over an empty store's", f"{left:.1f} MB", "10 MB", left <= 10)


def _write_inputs(folder: Path) -> None:
    for case in range(_CASES):
        found, reference = alignment_pair(_CELLS)
        write(reference, folder / "track" / f"case{case}" / "reference.tsv")
        cells = list(found.cells.items())
        # Each leaves out another cell, so that no two files are the same.
        for system in range(_SYSTEMS):
            own = Alignment(dict(cells[:system] + cells[system + 1 :]))
            write(own, folder / "results" / f"case{case}" / f"S{system}.tsv")
    write(found, folder / "again" / f"case{case}" / "S0.tsv")


def _omkg(folder: Path, command: str) -> Usage:
    return process(*OMKG, *command.split(), cwd=folder)


def _figure(usage: Usage) -> str:
    return f"{usage.seconds:.1f} s ({usage.cpu_seconds:.1f} s CPU), {usage.peak_bytes / 1e9:.1f} GB"


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
