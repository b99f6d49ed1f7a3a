"""What omkg adds to a matcher's own time, and a case of a million entities from end to end."""

import json
import subprocess
from collections.abc import Iterator

import omkg
from benchmarks.harness import OMKG, Result, process, scratch, timed
from omkg.formats.files import built_in
from omkg.matchers.process import supervise
from omkg.matchers.scratch import Scratch

RUNS = 200
ENTITIES = 1_000_000
MEMORY_TARGET = 4 * 10**9


def run() -> Iterator[Result]:
    yield _overhead()
    yield from _million()


def _overhead() -> Result:
    """The whole command, from start-up to the stored and printed table, less the matcher's own time."""
    with scratch() as folder:
        omkg.generate(
            built_in("ontology") / "demo/libraries/ontologies/town.ttl", output=folder / "t", tests="101"
        )
        matcher = ["cat", str(folder / "t/101/reference.rdf")]
        own = timed(lambda: subprocess.run(matcher, stdout=subprocess.DEVNULL, check=True), 21)
        options = [
            "--campaign",
            "c",
            "--matcher",
            f"M={' '.join(matcher)}",
            "--repeat",
            RUNS,
            "--format",
            "json",
        ]
        usage = process(*OMKG, "--store", folder / "store", "run", folder / "t", *options)
    assert json.loads(usage.output)[0]["f1"] == 1
    added = usage.seconds / RUNS - own
    work = f"Overhead per run, with scoring and storing ({RUNS} runs)"
    return Result(work, f"{added * 1000:.0f} ms", "under 50 ms", added < 0.05)


def _million() -> Iterator[Result]:
    """Each command is measured as a matcher would be: the peak of its whole process tree."""
    with scratch() as folder:
        (folder / "work").mkdir()
        (folder / "tmp").mkdir()
        bench = Scratch(folder, {}, timeout=3 * 3600, memory=4 * MEMORY_TARGET)
        commands = {
            "Generate": ["generate", "--sizes", str(ENTITIES), "--output", "track"],
            "Match by equal names, score and store": [
                *("run", "track", "--campaign", "c", "--matcher", "equal-names", "--format", "json")
            ],
        }
        for work, arguments in commands.items():
            outcome = supervise([*OMKG, *arguments], bench)
            if outcome.status != "ok" or not outcome.peak_memory:
                raise RuntimeError(f"{work} failed: {outcome.cause}\n{outcome.log[-2000:]}")
            if arguments[0] == "run":
                # Four names in five differ in their convention alone.
                [row] = json.loads(bench.stdout.read_text())
                assert (row["tp"], row["fp"]) == (ENTITIES * 4 // 5, 0)
            figure = f"{outcome.runtime:.0f} s, {outcome.peak_memory / 1e9:.2f} GB"
            yield Result(
                f"{work}: {ENTITIES:,} entities a side", figure, "4 GB", outcome.peak_memory <= MEMORY_TARGET
            )
