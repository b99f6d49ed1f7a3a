import signal
import subprocess
import sys
import threading

import psutil
import pytest
from logic import BEYOND_THE_GRAPH, SOURCE, TARGET, alignment, merger, scores, task
from support import ROOT

from omkg.model.budget import Budget
from omkg.model.errors import OmkgError
from omkg.reasoning.hermit.worker import WORKER

ALL = ("coherent", "unsatisfiable_classes", "min_removals", "conservativity_violations")
# Twelve pigeons, each in one of eleven holes, are easy until a cell says that no two share a hole.
HOLES = range(11)
PIGEONS = range(12)
HARD_SOURCE = SOURCE + "".join(
    f":Loft rdfs:subClassOf [ a owl:Class ; owl:unionOf ({' '.join(f':In{p}_{h}' for h in HOLES)}) ] ."
    for p in PIGEONS
)
HARD_TARGET = TARGET + "".join(
    f"[] a owl:AllDisjointClasses ; owl:members ({' '.join(f':In{p}_{h}' for p in PIGEONS)}) ." for h in HOLES
)
HARD_CELLS = (
    "".join(f"In{p}_{h} < In{p}_{h}," for p in PIGEONS for h in HOLES) + "Paper = Article, Author > Short"
)


def reasoners(process):
    return [child for child in process.children() if "omkg.reasoning.hermit.session" in child.cmdline()]


def hard_task(seconds):
    """The ontologies alone are classified with time to spare; only then does the limit apply."""
    hard = task(HARD_SOURCE, HARD_TARGET)
    merger(hard).budget = Budget(seconds)
    return hard


def test_at_the_time_limit_the_worker_is_killed_and_the_graph_gives_bounds():
    hard = hard_task(0.3)
    (worker,) = reasoners(psutil.Process())

    found = scores(HARD_CELLS, hard, *ALL)

    assert not worker.is_running()
    # The graph sees that Short is unsatisfiable, but not that Loft is.
    assert [found.values[name] for name in ALL] == [0, 1, 1, 0]
    assert {name: found.bounds.get(name) for name in (*ALL, "precision_ceiling", "inconsistent")} == {
        "coherent": None,
        "unsatisfiable_classes": "lower",
        "min_removals": "lower",
        "conservativity_violations": "lower",
        "precision_ceiling": "upper",
        "inconsistent": "lower",
    }


def test_a_worker_that_dies_gives_bounds_and_the_next_question_gets_a_new_one():
    hard = hard_task(60)
    threading.Timer(0.3, reasoners(psutil.Process())[0].kill).start()
    assert "process ended" in merger(hard).merge(alignment(HARD_CELLS).cells).status.limit
    assert not scores("Paper = Article", hard, "coherent").bounds


def test_ontologies_that_were_not_classified_prove_nothing():
    """The graph's unsatisfiable classes might have been so before."""
    found = scores(
        "Paper = Article, Author = Article", task(SOURCE + BEYOND_THE_GRAPH, budget=Budget(1e-6)), *ALL
    )
    assert [(found.values[name], found.bounds[name]) for name in ALL[1:]] == [(0, "lower")] * 3
    assert "coherent" not in found.values
    assert found.values["undecided"] == 1


def test_the_memory_limit_holds():
    doubling = "".join(
        f":C{n} rdfs:subClassOf [ owl:onProperty :p ; owl:minCardinality 3000 ], "
        f"[ owl:onProperty :p ; owl:allValuesFrom :C{n + 1} ] ."
        for n in range(3)
    )
    assert "limit of 16 MB" in merger(task(doubling, budget=Budget(60, 16))).baseline.limit


def test_the_worker_stays_warm_between_test_cases():
    first, second = (
        scores("", task(SOURCE + BEYOND_THE_GRAPH), "coherent") and reasoners(psutil.Process()) for _ in "12"
    )
    assert len(first) == 1
    assert first == second
    WORKER.stop()
    assert not reasoners(psutil.Process())


def test_a_busy_worker_does_not_outlive_a_killed_parent():
    script = (
        "import sys; sys.path[:0] = sys.argv[1:]; from test_worker import *; "
        "hard = hard_task(600); print(flush=True); scores(HARD_CELLS, hard, 'coherent')"
    )
    command = [sys.executable, "-c", script, ROOT / "tests", ROOT / "tests" / "reasoning"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (worker,) = reasoners(psutil.Process(parent.pid))
        threading.Event().wait(0.3)
        parent.send_signal(signal.SIGKILL)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs([worker], 5)[1])


@pytest.mark.parametrize("limits", [(0, 100), (float("nan"), 100), (10, 1)])
def test_useless_limits_are_refused(limits):
    with pytest.raises(OmkgError, match="reasoner"):
        Budget(*limits)
