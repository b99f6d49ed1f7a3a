"""A campaign on two Dask workers that have networks of their own and cannot see the caller's files. It needs root."""

import csv
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import omkg
from benchmarks.harness import OMKG, Result, Unavailable, corpus, process, scratch

_PRIVATE = ["unshare", "--net", "--pid", "--fork", "--mount-proc"]
_TIMES = ("runtime", "cpu_time", "peak_memory")


def run() -> Iterator[Result]:
    if not (shutil.which("ip") and shutil.which("unshare")) or subprocess.run([*_PRIVATE, "true"]).returncode:
        raise Unavailable("namespaces cannot be made here")
    with scratch() as folder:
        track = shutil.copytree(corpus() / "tracks" / "conference", folder / "conference")
        matchers = ["--matcher", "equal-names", "--matcher", "edit-distance", "--measures", "recall_plus"]
        command = ["run", track, "--campaign", "c", *matchers, "--by", "system,test", "--format", "csv"]
        here = process(*OMKG, "--store", folder / "here", *command)
        cluster = [*_PRIVATE, "sh", Path(__file__).with_suffix(".sh"), sys.executable, folder]
        there = process(
            *cluster, *OMKG, "--store", folder / "there", *command, "--scheduler", "tcp://10.0.0.1:8786"
        )
        runs = len(omkg.query("executions", {"campaign": "c"}, store=folder / "there"))
        yield Result(
            f"Run and score {runs} runs, on two hosts with their start-up",
            f"{there.seconds:.0f} s, against {here.seconds:.0f} s without a cluster",
            "the same scores",
            runs > 0 and _scores(there.output) == _scores(here.output),
        )


def _scores(table: str) -> list[dict[str, str]]:
    rows = csv.DictReader(table.splitlines())
    return [{name: text for name, text in row.items() if name not in _TIMES} for row in rows]
