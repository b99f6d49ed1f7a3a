"""Writing the static site of the demo and of OAEI 2018's conference track: at first, and again with no change."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import OMKG, Result, corpus, process, scratch


def run() -> Iterator[Result]:
    conference = (corpus() / "tracks" / "conference", corpus() / "results" / "conference-2018")
    fillings = {
        "Conference 2018": ("evaluate", *conference, "--campaign", "conference-2018", "--profile", "melt"),
        "The demo": ("demo",),
    }
    for name, filling in fillings.items():
        with scratch() as folder:
            process(*OMKG, *filling, cwd=folder)
            yield Result(f"{name}, first write", _written(folder))
            yield Result(f"{name}, again", _written(folder))


def _written(folder: Path) -> str:
    usage = process(*OMKG, "site", "site", "--format", "json", cwd=folder)
    (row,) = json.loads(usage.output)
    extent = f"{row['pages']} pages, {row['files']} files, {row['bytes'] / 1e6:.1f} MB"
    return f"{usage.cpu_seconds:.0f} s of CPU, {usage.peak_bytes / 1e9:.2f} GB; {extent}"
