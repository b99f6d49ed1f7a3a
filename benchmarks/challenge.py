"""A challenge under load: twenty teams upload at once, while someone reads the leaderboard."""

import http.client
import statistics
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import omkg
from benchmarks.harness import OMKG, Result, scratch
from benchmarks.inputs import alignment_pair, write
from benchmarks.servers import get, serving
from omkg.model.alignment import Alignment

_TEAMS, _CELLS = 20, 10_000


def run() -> Iterator[Result]:
    with scratch() as folder, warnings.catch_warnings(action="ignore"):
        store, (found, reference) = folder / "store", alignment_pair(_CELLS)
        write(reference, folder / "track" / "case" / "reference.rdf")
        cells = list(found.cells.items())
        # Each team leaves out another cell, so that no two files are the same.
        files = [
            write(Alignment(dict(cells[:number] + cells[number + 1 :])), folder / str(number) / "case.rdf")
            for number in range(_TEAMS + 4)
        ]
        omkg.open_challenge("contest", folder / "track", store=store)
        with serving(*OMKG, "--store", store, "serve", "--port") as port:
            teams = [f"team-{number}" for number in range(_TEAMS)]
            links = omkg.invite_teams("contest", *teams, address=f"http://127.0.0.1:{port}", store=store)[
                "link"
            ]
            first, *later = (_seconds_to_score(links[0], file) for file in files[_TEAMS:])
            for which, seconds in (("the server's first", first), ("a later one", statistics.median(later))):
                work = f"A submission of {_CELLS:,} cells, until it is on the leaderboard: {which}"
                yield Result(work, f"{seconds:.1f} s", "5 s", seconds < 5)
            yield from _all_at_once(port, store, links, files)


def _seconds_to_score(link: str, file: Path) -> float:
    started = time.perf_counter()
    omkg.submit(link, file)
    return time.perf_counter() - started


def _all_at_once(port: int, store: Path, links: Sequence[str], files: Sequence[Path]) -> Iterator[Result]:
    connection, pages = http.client.HTTPConnection("127.0.0.1", port), []
    get(connection, "/campaign/contest", "text/html")
    with ThreadPoolExecutor(_TEAMS) as pool:
        sent = [pool.submit(_seconds_to_score, link, file) for link, file in zip(links, files, strict=False)]
        for fresh in count():
            if all(each.done() for each in sent):
                break
            started = time.perf_counter()
            assert get(connection, f"/campaign/contest?fresh={fresh}", "text/html") == 200
            pages.append(time.perf_counter() - started)
            time.sleep(0.1)
    shown = len(omkg.query("leaderboard", {"campaign": "contest"}, store=store))
    figure = f"{shown} on the leaderboard after {max(each.result() for each in sent):.0f} s"
    yield Result(f"{_TEAMS} teams send {_CELLS:,} cells each at once", figure, "none lost", shown == _TEAMS)
    figure = f"median {1000 * statistics.median(pages):.0f} ms, slowest {1000 * max(pages):.0f} ms"
    yield Result(
        f"The leaderboard's page meanwhile, uncached, {len(pages)} times", figure, "200 ms", max(pages) < 0.2
    )
