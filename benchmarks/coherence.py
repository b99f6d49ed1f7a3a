"""Unsatisfiable classes on DISO 2026 and on large made-up EL ontologies, beside Konclude and rustdl."""

import json
import re
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import definitions
from benchmarks.harness import OMKG, Result, Unavailable, Usage, corpus, peers, process, scratch

CLASSES, MANY_CLASSES, ALIGNMENTS, MANY_WRONG_CELLS = 100_000, 300_000, 10, 325
# By Konclude, and for brick-smartenv by rustdl. The organisers publish 1,123 and three of the zeros.
DISO_COUNTS = {
    "jc3iedm-facility": {"AML": 0, "LogMap": 0, "LogMapLt": 0, "Matcha": 0},
    "jc3iedm-brick": {"AML": 0, "LogMap": 0, "LogMapLt": 0, "Matcha": 0},
    "thinkhome-brick": {"AML": 1123, "LogMap": 0, "LogMapLt": 1378, "Matcha": 1341},
    "brick-smartenv": {"AML": 847, "LogMap": 0},
}
_RUSTDL = (
    "import rustdl, sys; "
    "print(len(rustdl.classify(sys.argv[1], saturation_only=True, global_timeout_ms=0).unsatisfiable))"
)


def run() -> Iterator[Result]:
    yield from diso()
    yield from large()


def score(files: Sequence[Path], source: Path, target: Path, *options: str, cache: object = "off") -> Usage:
    sides = ("--source", source, "--target", target)
    return process("env", f"OMKG_CACHE={cache}", *OMKG, "score", *files, *sides, "--format", "json", *options)


def is_exact(rows: Sequence[dict[str, object]]) -> bool:
    return not any(value for row in rows for name, value in row.items() if name.endswith("_bound"))


def spent(*usages: Usage) -> str:
    wall, cpu = sum(each.seconds for each in usages), sum(each.cpu_seconds for each in usages)
    return f"{wall:.0f} s ({cpu:.0f} s CPU), {max(each.peak_bytes for each in usages) / 1e9:.1f} GB"


def diso() -> Iterator[Result]:
    home, usages, rows, equal = corpus() / "recent" / "diso", [], [], []
    with scratch() as folder, zipfile.ZipFile(home / "_DISO_OM_ontologies.zip") as archive:
        archive.extractall(folder)
        for pair, counts in DISO_COUNTS.items():
            files = sorted((home / "results").glob(f"*-{pair}_*.rdf"))
            sides = (folder / f"{name}.owl" for name in pair.split("-"))
            usages.append(score(files, *sides, "--profile", "diso", "-m", "unsatisfiable_classes"))
            found = dict(
                zip((file.name.split("-")[0] for file in files), json.loads(usages[-1].output), strict=True)
            )
            rows += found.values()
            equal += [found[system]["unsatisfiable_classes"] == count for system, count in counts.items()]
    yield Result(
        f"{len(rows)} DISO submissions ({sum(equal)} of {len(equal)} known counts equal)",
        spent(*usages),
        "exact, in 120 s",
        is_exact(rows) and all(equal) and sum(each.seconds for each in usages) <= 120,
    )


def konclude(merge: Path) -> tuple[Usage, int]:
    if not shutil.which("Konclude"):
        raise Unavailable("Konclude is not installed; Debian's package is konclude")
    usage = process("Konclude", "classification", "-w", "2", "-i", merge, "-o", merge.with_name("out.xml"))
    groups = re.findall(
        r"<EquivalentClasses>.*?</EquivalentClasses>", merge.with_name("out.xml").read_text(), re.S
    )
    return usage, sum(group.count("<Class ") - 1 for group in groups if "Nothing" in group)


def large() -> Iterator[Result]:
    with scratch() as folder:
        concepts = definitions.tree(CLASSES)
        definitions.write_pair(folder, concepts)
        files = [folder / f"{seed}.tsv" for seed in range(ALIGNMENTS)]
        theirs = [align(folder, concepts, seed) for seed in reversed(range(ALIGNMENTS))][::-1]
        size = f"{CLASSES:,} EL classes a side"
        yield from single(folder, theirs[0], f"One alignment, {size}", "The same again, from the cache")

        usage = score(files, folder / "s.owl", folder / "t.owl", "-m", "unsatisfiable_classes")
        rows, seconds = json.loads(usage.output), sum(each.seconds for each, _ in theirs)
        right = is_exact(rows) and [row["unsatisfiable_classes"] for row in rows] == [
            count for _, count in theirs
        ]
        yield Result(
            f"{ALIGNMENTS} alignments on that pair (counts {'equal' if right else 'differ from'} Konclude's)",
            spent(usage),
            "twice as fast as Konclude",
            right and 2 * usage.seconds <= seconds,
            f"Konclude {spent(*(each for each, _ in theirs))}",
            seconds / usage.seconds,
        )
        yield many_wrong_cells(folder)

        definitions.write_pair(folder, concepts := definitions.even_tree(CLASSES))
        yield from single(folder, align(folder, concepts, 0), f"One alignment, even trees of {size}")
        yield growth(folder)


def align(folder: Path, concepts: list[definitions.Concept], seed: int) -> tuple[Usage, int]:
    """Writes an alignment and its merge, and has Konclude classify that."""
    definitions.write_alignment(folder / f"{seed}.tsv", cells := definitions.cells(len(concepts), seed))
    definitions.write_merge(folder / "merge.owx", concepts, cells)
    return konclude(folder / "merge.owx")


def single(folder: Path, by_konclude: tuple[Usage, int], *works: str) -> Iterator[Result]:
    """The first alignment, whose merge is the last that was written. Each further run finds the cache filled."""
    rustdl = process(peers() / "python", "-c", _RUSTDL, folder / "merge.owx")
    for work in works:
        sides = folder / "s.owl", folder / "t.owl"
        usage = score([folder / "0.tsv"], *sides, "-m", "unsatisfiable_classes", cache=folder)
        (row,) = json.loads(usage.output)
        right = is_exact([row]) and row["unsatisfiable_classes"] == int(rustdl.output) == by_konclude[1]
        yield Result(
            f"{work} ({row['unsatisfiable_classes']:,} unsatisfiable, {'as' if right else 'unlike'} the peers)",
            spent(usage),
            "exact, as fast as rustdl, 2 GB",
            right and usage.seconds <= rustdl.seconds and usage.peak_bytes <= 2e9,
            f"rustdl's saturation {spent(rustdl)}; Konclude {spent(by_konclude[0])}",
            rustdl.seconds / usage.seconds,
        )


def many_wrong_cells(folder: Path) -> Result:
    definitions.write_alignment(folder / "wrong.tsv", definitions.cells(CLASSES, 0, MANY_WRONG_CELLS))
    usage = score([folder / "wrong.tsv"], folder / "s.owl", folder / "t.owl", "-m", "min_removals")
    (row,) = json.loads(usage.output)
    work = f"Minimum repair on that pair, with {MANY_WRONG_CELLS} wrong cells ({row['min_removals']} cells)"
    return Result(work, spent(usage), "exact", is_exact([row]))


def growth(folder: Path) -> Result:
    usages = []
    for size in (CLASSES, MANY_CLASSES):
        definitions.write_pair(folder, definitions.tree(size))
        definitions.write_alignment(folder / "0.tsv", definitions.cells(size, 0))
        asked = ("-m", "unsatisfiable_classes,min_removals")
        usages.append(score([folder / "0.tsv"], folder / "s.owl", folder / "t.owl", *asked))
    small, big = usages
    (row,) = json.loads(big.output)
    return Result(
        f"{MANY_CLASSES:,} classes a side, with minimum repair ({row['min_removals']} cells)",
        f"{spent(big)}; for {CLASSES:,}, {spent(small)}",
        "8 GB, and 4 times the time",
        is_exact([row]) and big.peak_bytes <= 8e9 and big.seconds <= 4 * small.seconds,
    )
