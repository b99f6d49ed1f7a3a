import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib.util import find_spec

import psutil
import pytest
from matching import eventually, is_alive, lines, shell, write_case
from support import require, write

import omkg
from omkg.execution import local as executors
from omkg.execution.executor import executor
from omkg.execution.local import LOCAL
from omkg.formats.ontology.ontologies import read_ontology
from omkg.model.notices import notify
from omkg.model.track import Document

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")
TIMES = ("runtime", "cpu_time", "peak_memory")


def test_quick_jobs_stay_in_this_process():
    assert {pid for _, pid in LOCAL.map(lambda job: os.getpid(), range(300))} == {os.getpid()}


def test_long_work_is_shared_out_with_its_notices(monkeypatch):
    def work(job):
        notify(f"job {job}")
        return job, os.getpid()

    monkeypatch.setattr(executors, "WORTH_SHARING_SECONDS", 0)
    monkeypatch.setattr(executors, "_workers", lambda *_: 2)
    with pytest.warns(omkg.Notice) as notices:
        results = dict(LOCAL.map(work, "abcd"))
    assert [results[index][0] for index in range(4)] == list("abcd")
    assert results[3][1] != os.getpid() and len(notices) == 4


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address on loopback, and its two worker processes."""
    require(find_spec("distributed"), "Dask is not installed")
    from distributed import LocalCluster

    folder = tmp_path_factory.mktemp("workers")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(n_workers=0, **options) as local, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, "--no-nanny"]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--nthreads", "2"]
        environment = os.environ | {"TMPDIR": str(folder)}
        workers = [
            subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) for _ in "12"
        ]
        for worker in workers:
            stack.enter_context(worker)
            stack.callback(worker.kill)
        eventually(lambda: len(local.scheduler.workers) == 2, 60)
        yield local.scheduler_address, workers


def test_a_worker_reads_its_own_copy_of_a_file_and_its_imports(cluster, tmp_path):
    case = write_case(tmp_path / "case")
    main = write(
        case / "main.ttl",
        "<http://a.example/main> <http://www.w3.org/2002/07/owl#imports> <http://a.example/source> .",
    )

    def read(document):
        return document, str(document.path), len(read_ontology(document).kinds)

    with executor(cluster[0]) as workers:
        [(_, (document, path, entities))] = workers.map(read, [Document.at(main)])
    assert (document, entities) == (Document.at(main), 3) and not path.startswith(str(tmp_path))


def test_an_error_on_a_worker_names_the_users_file(cluster, tmp_path):
    broken = Document.at(write(tmp_path / "broken.rdf", "<?xml version='1.0'?><a>"))
    with executor(cluster[0]) as workers, pytest.raises(omkg.FormatError, match=f"^{broken.name}, line 1"):
        list(workers.map(read_ontology, [broken]))


def test_evaluate_on_a_cluster(cluster, filled_demo):
    inputs = filled_demo / "demo/libraries", filled_demo / "demo/results"
    options = {"save": False, "by": "system,test,kind", "measures": "recall_plus"}
    assert omkg.evaluate(*inputs, scheduler=cluster[0], **options) == omkg.evaluate(*inputs, **options)


def test_a_run_that_nobody_waits_for_is_stopped(cluster, tmp_path):
    matcher = "M=" + shell(f"echo $$ > {tmp_path}/pid; exec sleep 600")
    command = [
        "run",
        write_case(tmp_path / "case"),
        "--campaign=c",
        "--matcher",
        matcher,
        "--scheduler",
        cluster[0],
    ]
    with subprocess.Popen([sys.executable, "-m", "omkg", *command]) as client:
        eventually(lambda: lines(tmp_path / "pid"))
        client.terminate()
    eventually(lambda: not is_alive(*lines(tmp_path / "pid")))


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    for name in "abc":
        write_case(tmp_path / "track" / name)
    # Fails if two runs overlap, and hangs on the third run of all.
    script = f"""echo >> {tmp_path}/runs
    if test $(wc -l < {tmp_path}/runs) = 3; then echo $$ > {tmp_path}/pid; exec sleep 600; fi
    mkdir {tmp_path}/lock && sleep 0.05 && rmdir {tmp_path}/lock && answer || exit
    printf '{{"tokens": %s}}' "$MATCHER_SEED" > "$MATCHER_USAGE"
    """
    matchers = {"M": shell(script), "broken": "false", "equal": "equal-names"}

    def results(campaign, **options):
        table = omkg.run(
            tmp_path / "track", campaign, matchers, by="system,test", seed=7, oracle=0, **options
        )
        return [{key: value for key, value in row.items() if key not in TIMES} for row in table]

    def kill_the_busy_worker():
        eventually(lambda: lines(tmp_path / "pid"))
        above = {process.pid for process in psutil.Process(int(*lines(tmp_path / "pid"))).parents()}
        [busy] = [worker for worker in workers if worker.pid in above]
        busy.kill()

    with ThreadPoolExecutor() as background:
        killing = background.submit(kill_the_busy_worker)
        remote = results("remote", scheduler=address)
        killing.result()
    assert len(lines(tmp_path / "runs")) == 4 and not is_alive(*lines(tmp_path / "pid"))
    assert [row["tp"] for row in remote] == [1, 1, 1, 0, 0, 0, 1, 1, 1]
    assert [(row["tokens"], row["oracle_requests"]) for row in remote[:3]] == [(7, 0)] * 3
    assert remote == results("local")
