"""Each command on a made-up campaign of the usual size, and on one with ten times the test cases."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import OMKG, Result, process, scratch
from benchmarks.inputs import alignment_pair, write

_SYSTEMS, _CASES, _CELLS = 12, 20, 15
_COMMANDS = (
    "evaluate track results --campaign c",
    "measure c --measures weighted_precision,best_f1",
    "view c --by system,test --derive rank",
    "query missed-by-all",
    "query found-by-one",
    "query provenance -p measure=f1",
    "explain c",
    "sweep c",
    "agreement c",
    "compare c",
    "rank c --weights precision=1,recall=2",
    "plot threshold c",
    "report c",
    "export backup.zip",
    "--store copy import rdf backup.zip",
    "--store other harvest public.nq",
    "init --base-iri https://example.org/",
    "remove c",
)


def run() -> Iterator[Result]:
    with scratch() as folder:
        usual, large = (dict(_times(folder / str(cases), cases)) for cases in (_CASES, 10 * _CASES))
    for command in _COMMANDS:
        name, grown = (
            command.removeprefix("--store ").removeprefix("copy ").removeprefix("other "),
            large[command],
        )
        work = f"`{name}`, {_SYSTEMS * _CASES} runs and ten times that"
        yield Result(
            work, f"{usual[command]:.2f} s, {grown:.2f} s", "at most 10x", grown <= 10 * usual[command]
        )


def _times(folder: Path, cases: int) -> Iterator[tuple[str, float]]:
    for case in range(cases):
        found, reference = alignment_pair(_CELLS)
        write(reference, folder / "track" / f"case{case}" / "reference.tsv")
        for system in range(_SYSTEMS):
            write(found.above(system / 20), folder / "results" / f"case{case}" / f"S{system}.tsv")
    for command in _COMMANDS:
        if "harvest" in command:
            process(*OMKG, "export", "--public", "public.nq", cwd=folder)
        yield command, process(*OMKG, *command.split(), cwd=folder).seconds
