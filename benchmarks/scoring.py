"""Scoring as whole processes, beside DeepOnto's reader and oaei-bioml-eval."""

import json
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.harness import OMKG, ROOT, Result, corpus, in_turn, peers, process, scratch, timed

# Only DeepOnto's reader is loaded, not its JVM or PyTorch. Each reference is read once.
_DEEPONTO = """
import functools, runpy, sys, sysconfig
read = runpy.run_path(sysconfig.get_path("purelib") + "/deeponto/utils/file_utils.py")["read_oaei_mappings"]
pairs = lambda path: {mapping[:2] for mapping in read(path)[0]}
reference = functools.cache(pairs)
print(sum(len(pairs(found) & reference(expected)) for found, expected in zip(sys.argv[1::2], sys.argv[2::2])))
"""
_OMKG = """
import sys, omkg
for track, results in zip(sys.argv[1::2], sys.argv[2::2]):
    print(sum(omkg.evaluate(track, results, save=False).column("tp")))
"""
_MILLION = 1_000_000


def run() -> Iterator[Result]:
    yield from _start_up()
    yield from _million()
    yield from _oaei_2018()


def _generate(cells: int, folder: Path, suffix: str) -> tuple[Path, Path]:
    """In another process: a child's peak memory starts from its parent's."""
    script = f"import pathlib, benchmarks.inputs as i; i.write_pair({cells}, pathlib.Path({str(folder)!r}), {suffix!r})"
    process(sys.executable, "-c", script, cwd=ROOT)
    return folder / "results" / f"System{suffix}", folder / "track" / f"reference{suffix}"


def _start_up() -> Iterator[Result]:
    with scratch() as folder:
        found, reference = _generate(20, folder, ".rdf")
        for work, arguments in (
            ("`omkg score`, one small pair", ["score", found, "-r", reference]),
            ("`omkg --help`", ["--help"]),
        ):
            seconds = timed(lambda arguments=arguments: process(*OMKG, *arguments), 9)
            yield Result(work, f"{seconds:.2f} s", "0.25 s", seconds <= 0.25)


def _million() -> Iterator[Result]:
    with scratch() as folder:
        found, reference = _generate(_MILLION, folder, ".rdf")
        ours = process(*OMKG, "score", found, "-r", reference, "--format", "json")
        theirs = process(peers() / "python", "-c", _DEEPONTO, found, reference)
        assert json.loads(ours.output)[0]["tp"] == int(theirs.output.split()[-1])
        ratio = theirs.seconds / ours.seconds
        yield Result(
            "Score 1M against 1M cells of Alignment XML",
            f"{ours.seconds:.1f} s, {ours.peak_bytes / 1e9:.2f} GB",
            "8x, within 1 GB",
            ratio >= 8 and ours.peak_bytes <= 1e9,
            f"DeepOnto {theirs.seconds:.1f} s, {theirs.peak_bytes / 1e9:.1f} GB",
            ratio,
        )
    with scratch() as folder:
        found, reference = _generate(_MILLION, folder, ".tsv")
        seconds, peer = in_turn(
            lambda: process(*OMKG, "score", found, "-r", reference),
            lambda: process(peers() / "oaei-bioml-equivalence-score", "global", found, reference),
            repeats=5,
        )
        ratio = peer / seconds
        yield Result(
            "The same as TSV", f"{seconds:.1f} s", "3x", ratio >= 3, f"oaei-bioml-eval {peer:.1f} s", ratio
        )
        stored = process(
            *OMKG,
            "--store",
            folder / "store",
            "evaluate",
            folder / "track",
            folder / "results",
            "--campaign",
            "large",
        )
        yield Result(
            "Validate and store a 1M-cell alignment and its 1M-cell reference",
            f"{stored.seconds:.0f} s, {stored.peak_bytes / 1e9:.1f} GB",
            "90 s, 3 GB",
            stored.seconds <= 90 and stored.peak_bytes <= 3e9,
        )


def _oaei_2018() -> Iterator[Result]:
    oaei = corpus()
    tracks = {
        name: (oaei / "tracks" / name, oaei / "results" / f"{name}-2018")
        for name in ("conference", "anatomy")
    }
    references = {path.stem.lower(): path for path in (oaei / "tracks/conference/references").iterdir()}
    conference = [
        file
        for path in tracks["conference"][1].iterdir()
        for file in (path, references[path.stem.split("-", 1)[1]])
    ]
    anatomy = [
        file
        for path in tracks["anatomy"][1].iterdir()
        for file in (path, oaei / "tracks/anatomy/mouse-human/reference.rdf")
    ]

    def deeponto(*batches: list[Path]) -> None:
        for files in batches:
            process(peers() / "python", "-c", _DEEPONTO, *files)

    def result(how: str, seconds: float, peer: float, target: float) -> Result:
        work = f"The 266 alignments of OAEI 2018: {how}"
        return Result(
            work,
            f"{seconds:.2f} s",
            f"{target}x",
            peer / seconds >= target,
            f"DeepOnto {peer:.2f} s",
            peer / seconds,
        )

    folders = [folder for pair in tracks.values() for folder in pair]
    seconds, peer = in_turn(
        lambda: process(sys.executable, "-c", _OMKG, *folders),
        lambda: deeponto(conference + anatomy),
        repeats=15,
    )
    yield result("one Python process each", seconds, peer, 3)
    with scratch() as folder:
        stores = count()

        def evaluate(stored: bool) -> None:
            store = folder / f"store-{next(stores)}"
            for name, inputs in tracks.items():
                process(
                    *OMKG,
                    "--store",
                    store,
                    "evaluate",
                    *inputs,
                    f"--campaign={name}" if stored else "--no-store",
                )

        stored, peer, unstored = in_turn(
            lambda: evaluate(True), lambda: deeponto(conference, anatomy), lambda: evaluate(False), repeats=9
        )
        yield result("one command per track each, `--no-store`", unstored, peer, 3)
        yield result("the same, validated and stored (the peer only scores)", stored, peer, 0.5)
