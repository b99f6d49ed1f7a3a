"""Views of a million values, beside rdflib's in-memory engine."""

import random
from collections.abc import Iterator

import pyoxigraph
import rdflib

import omkg
from benchmarks.cubes import write_cube
from benchmarks.harness import Result, scratch, timed

_SYSTEMS, _TESTS = 100, 1000


def run() -> Iterator[Result]:
    with scratch() as folder:
        store = omkg.Store.at(folder / "million")
        write_cube(store, "c", _SYSTEMS, _TESTS)
        yield from measure(store)
        small = omkg.Store.at(folder / "small")
        write_cube(small, "c", 10, 30)
        yield _beside_rdflib(small)


def measure(store: omkg.Store) -> Iterator[Result]:
    def one_test() -> None:
        assert len(omkg.view("c", where=f"test=t{random.randrange(_TESTS)}", store=store)) == _SYSTEMS

    seconds = timed(one_test, 9)
    yield Result(
        "A slice of 1M values: 100 systems on one test", f"{1000 * seconds:.0f} ms", "50 ms", seconds < 0.05
    )
    seconds = timed(lambda: omkg.view("c", store=store), 9)
    yield Result(
        "A leaderboard of 1M values: 100 systems over 1,000 tests",
        f"{1000 * seconds:.0f} ms",
        "30 ms",
        seconds < 0.03,
    )
    seconds = timed(lambda: omkg.view("c", aggregate="micro", store=store), 3)
    yield Result("The same, aggregated from the observations", f"{seconds:.2f} s", "1 s", seconds < 1)


def _beside_rdflib(store: omkg.Store) -> Result:
    """On a small cube, because rdflib's time grows with the square of the number of named graphs."""

    def pivot() -> omkg.Table:
        return omkg.view("c", measures="f1", pivot="test", store=store)

    dump = store.read().database.dump(format=pyoxigraph.RdfFormat.N_QUADS)
    graph, query = rdflib.Dataset().parse(data=dump, format="nquads"), pivot().query
    ours, theirs = timed(pivot), timed(lambda: list(graph.query(query)), 3)
    return Result(
        "A pivot of 3,000 values",
        f"{1000 * ours:.0f} ms",
        "10x",
        theirs / ours >= 10,
        f"rdflib {theirs:.2f} s",
        theirs / ours,
    )
