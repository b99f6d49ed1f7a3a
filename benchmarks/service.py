"""The service under load beside rdflib-endpoint, and its pages with the whole corpus loaded."""

import http.client
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import omkg
from benchmarks.harness import OMKG, Result, corpus, peers, process, scratch, timed
from benchmarks.servers import get, serving

_CLIENTS, _SECONDS = 16, 10
_QUERY = "SELECT ?property ?value WHERE {{ <{}> ?property ?value }}"
_CAMPAIGNS = {
    "anatomy-2017": ("anatomy", "oaei2017-anatomy-alignments.zip"),
    "anatomy-2018": ("anatomy", "anatomy-2018"),
    "conference-2017": ("conference", "conference2017-results.zip"),
    "conference-2018": ("conference", "conference-2018"),
    "largebio-2018": ("largebio", "largebio-2018"),
    "phenotype-2018": ("phenotype", "phenotype-2018"),
    "mse-2023": ("mse", "oaei2023-mse_alignments.zip"),
}
_ANSWERS = "use=precision&use=recall&best=recall&worst=precision&over_precision=3&under_recall=3"


def run() -> Iterator[Result]:
    with scratch() as folder, warnings.catch_warnings(action="ignore"):
        store = folder / "store"
        for name, (track, results) in _CAMPAIGNS.items():
            omkg.evaluate(corpus() / "tracks" / track, corpus() / "results" / results, name, store=store)
        omkg.demo(store=store)
        with serving(*OMKG, "--store", store, "serve", "--port") as port:
            yield from _pages(port, store)
            yield from _load(port, store, folder)


def _pages(port: int, store: Path) -> Iterator[Result]:
    connection, fresh = http.client.HTTPConnection("127.0.0.1", port), count()

    def seconds(path: str) -> float:
        def visit() -> None:
            # A new address each time, so that the service's cache does not answer.
            assert (
                get(connection, f"{path}{'&' if '?' in path else '?'}fresh={next(fresh)}", "text/html") == 200
            ), path

        return timed(visit)

    tests = omkg.query("SELECT ?test { ?c omkg:testCase ?test ; omkg:profile [] }", store=store).column(
        "test"
    )
    pages = ["/", "/ns", "/sparql", "/search?q=log", "/choose", "/tool/aml", "/tool/logmaplt"]
    pages += [f"{path}{name}" for name in _CAMPAIGNS for path in ("/campaign/", "/view?campaign=")]
    pages += ["/" + test.split("/", 3)[3] for test in tests]
    pages += [
        "/compare?campaign=conference-2018&a=AML&b=LogMap",
        "/compare?campaign=anatomy-2018&a=AML&b=LogMap",
    ]
    pages += [
        f"/campaign/{run}/1?verdict=right"
        for run in ("anatomy-2018/run/AML/mouse-human", "largebio-2018/run/AML/fma-nci-whole")
    ]
    slowest, path = max((seconds(path), path) for path in pages)
    yield Result(
        f"The slowest of {len(pages)} pages, uncached (`{path}`)",
        f"{1000 * slowest:.0f} ms",
        "200 ms",
        slowest < 0.2,
    )
    ranking = seconds(f"/choose?campaign=conference-2018&{_ANSWERS}")
    yield Result("A personal ranking with its graph", f"{1000 * ranking:.0f} ms", "1 s", ranking < 1)
    plot = seconds("/plot?campaign=conference-2018&kind=triangle&format=svg")
    yield Result("A plot on a page, uncached", f"{1000 * plot:.0f} ms")


def _rate(port: int, path: str, subjects: list[str]) -> tuple[float, int]:
    """Answers a second, and failures, from all the clients together."""
    end = time.perf_counter() + _SECONDS

    def client(index: int) -> list[int]:
        connection, statuses = http.client.HTTPConnection("127.0.0.1", port), []
        while time.perf_counter() < end:
            query = _QUERY.format(subjects[(index + _CLIENTS * len(statuses)) % len(subjects)])
            statuses.append(
                get(connection, f"{path}?{urlencode({'query': query})}", "application/sparql-results+json")
            )
        return statuses

    with ThreadPoolExecutor(_CLIENTS) as pool:
        statuses = [status for found in pool.map(client, range(_CLIENTS)) for status in found]
    return statuses.count(200) / _SECONDS, len(statuses) - statuses.count(200)


def _load(port: int, store: Path, folder: Path) -> Iterator[Result]:
    subjects = omkg.query("SELECT ?o { ?o a qb:Observation }", store=store).column("o")
    omkg.export(folder / "data.nt", public=True, store=store)
    ours, _ = _rate(port, "/sparql", subjects)
    with serving(
        peers() / "rdflib-endpoint", "serve", folder / "data.nt", "--host", "127.0.0.1", "--port"
    ) as other:
        theirs, failed = _rate(other, "/", subjects)
    assert not failed
    peer = f"rdflib-endpoint {theirs:.0f} a second"
    yield Result(
        f"Small queries from {_CLIENTS} clients",
        f"{ours:.0f} a second",
        "2x",
        ours >= 2 * theirs,
        peer,
        ours / theirs,
    )

    end, inputs = (
        time.perf_counter() + _SECONDS,
        (corpus() / "tracks/conference", corpus() / "results/conference-2018"),
    )

    def write() -> None:
        for index in count():
            if time.perf_counter() > end:
                return
            process(*OMKG, "--store", store, "evaluate", *inputs, "--campaign", f"again-{index}")

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        rate, failed = _rate(port, "/sparql", subjects)
        writing.result()
    yield Result(
        "The same while campaigns are written",
        f"{rate:.0f} a second, {failed} errors",
        "300, no error",
        rate >= 300 and not failed,
    )
