"""Adding one run to a store that is large, or has had many commits, against an empty one."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import omkg
from benchmarks.harness import OMKG, Result, process, scratch, timed
from benchmarks.inputs import alignment_pair, write, write_pair

_COMMITS = 2000
_CELLS = 100


def run() -> Iterator[Result]:
    with scratch() as folder:
        write_pair(_CELLS, folder, ".tsv")
        empty = _one_more(folder, folder / "empty")

        for index in range(_COMMITS):
            write(alignment_pair(_CELLS)[0], folder / "results" / "System.tsv")
            omkg.evaluate(folder / "track", folder / "results", f"c{index}", store=folder / "worn")
        omkg.export(folder / "worn.zip", store=folder / "worn")
        omkg.import_rdf(folder / "worn.zip", store=folder / "compact")
        worn, compact = (_bytes(folder / name) for name in ("worn", "compact"))
        yield _against(empty, _one_more(folder, folder / "worn"), f"after {_COMMITS:,} commits")
        yield Result(
            "That store on disk, against the same data in one commit",
            f"{worn / 1e6:.0f} MB against {compact / 1e6:.0f} MB",
            "in step",
            worn <= 2 * compact,
        )

        write_pair(1_000_000, folder / "large", ".tsv")
        process(
            *OMKG,
            "--store",
            folder / "full",
            "evaluate",
            folder / "large/track",
            folder / "large/results",
            "--campaign",
            "large",
        )
        quads = len(omkg.Store.at(folder / "full").read().database)
        size = _bytes(folder / "full")
        yield _against(
            empty, _one_more(folder, folder / "full"), f"to {quads / 1e6:.1f}M quads ({size / 1e9:.1f} GB)"
        )


def _one_more(folder: Path, store: Path) -> float:
    """The median time of the command that adds a new system's run."""
    names = count()

    def add() -> None:
        results = write(
            alignment_pair(_CELLS)[0], folder / f"new-{(name := next(names))}" / f"S{name}.tsv"
        ).parent
        process(*OMKG, "--store", store, "evaluate", folder / "track", results, "--campaign", "joined")

    add()
    return timed(add, 7)


def _against(empty: float, seconds: float, when: str) -> Result:
    return Result(
        f"Add one run {when}",
        f"{seconds:.2f} s against {empty:.2f} s when empty",
        "at most twice",
        seconds <= 2 * empty,
    )


def _bytes(folder: Path) -> int:
    return sum(
        {(stat := path.stat()).st_ino: stat.st_size for path in folder.rglob("*") if path.is_file()}.values()
    )
