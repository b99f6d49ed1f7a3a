import subprocess
import sys

import pytest
from matching import ANSWER, eventually, is_alive, lines, python, shell

MB = 10**6
HOLD = "held = b'x' * {}"


@pytest.mark.parametrize(
    ("spec", "status", "cause"),
    [
        (shell("answer"), "ok", ""),
        (shell("answer; echo broken >&2; exit 3"), "crashed", "it exited with code 3: broken"),
        (shell("kill -SEGV $$"), "crashed", "Segmentation fault"),
        ("omkg-no-such-program", "crashed", "cannot start omkg-no-such-program"),
        (shell("true"), "no_output", "printed neither"),
        (shell("echo done"), "no_output", "printed neither"),
        (shell('touch "$1"', "${output}"), "no_output", "wrote nothing"),
        (shell("echo java.lang.OutOfMemoryError: Java heap space >&2; exit 1"), "out_of_memory", "runtime"),
    ],
    ids=range(8),
)
def test_each_ending_has_its_status(attempt, spec, status, cause):
    outcome, text = attempt(spec)
    assert outcome.status == status
    assert cause in outcome.cause
    assert text == (ANSWER if status == "ok" else "")


def test_a_late_matcher_is_stopped_even_if_it_ignores_signals(attempt, tmp_path):
    outcome, text = attempt(
        shell(f"trap '' TERM INT; answer; echo $$ > {tmp_path}/pid; sleep 600"), timeout=0.4
    )
    assert (outcome.status, text) == ("timeout", "")
    assert outcome.runtime >= 0.4
    assert not is_alive(*lines(tmp_path / "pid"))


def test_a_greedy_matcher_is_stopped(attempt):
    outcome, _ = attempt(python(HOLD.format(120 * MB) + "; import time; time.sleep(600)"), memory=60 * MB)
    assert outcome.status == "out_of_memory"


def test_400_mb_in_a_grandchild_are_measured_within_a_tenth(attempt):
    outcome, _ = attempt(shell(python(HOLD.format(400 * MB)) + "; true"))
    assert outcome.peak_memory == pytest.approx(400 * MB, rel=0.1)


def test_a_tiny_script_is_not_charged_with_our_memory(attempt):
    ballast = b"x" * 100 * MB
    assert 0 < attempt(shell("answer"))[0].peak_memory < 40 * MB < len(ballast)


@pytest.mark.parametrize(("before_fork", "after_fork", "expected"), [(0, 80, 160), (160, 0, 160)])
def test_processes_add_up_but_shared_pages_count_once(attempt, before_fork, after_fork, expected):
    code = f"""import os, time
shared = b'x' * {before_fork * MB}
ready, tell = os.pipe()
child = os.fork()
own = b'y' * {after_fork * MB}
if not child:
    os.write(tell, b'!')
    time.sleep(600)
os.read(ready, 1)
time.sleep(0.5)"""
    assert attempt(python(code))[0].peak_memory == pytest.approx(expected * MB, rel=0.15)


def test_cpu_time_includes_a_child_that_nobody_waited_for(attempt):
    code = """import os, time
ready, tell = os.pipe()
if not os.fork():
    while time.process_time() < 0.2: pass
    os.write(tell, b'!')
    time.sleep(600)
os.read(ready, 1)"""
    assert 0.2 <= attempt(python(code))[0].cpu_time < 0.5


def test_no_child_outlives_its_run_not_even_a_daemon(attempt, tmp_path):
    code = f"""import os, time
ready, tell = os.pipe()
if not os.fork():
    os.setsid()
    if os.fork(): os._exit(0)
    os.fork()
    with open({str(tmp_path / "pids")!r}, 'a') as file: print(os.getpid(), file=file)
    os.write(tell, b'!')
    time.sleep(600)
os.read(ready, 1), os.read(ready, 1)"""
    assert attempt(python(code))[0].status == "ok"
    assert list(map(is_alive, lines(tmp_path / "pids"))) == [False, False]


def test_no_child_outlives_omkg(case, tmp_path):
    spec = shell(f"sleep 600 & echo $! > {tmp_path}/pid; wait")
    code = f"""from omkg.matchers.runner import *
import tempfile; tempfile.tempdir = {str(tmp_path)!r}
source = Document.at({str(case / "source.rdf")!r})
perform(MatcherJob(Matcher('M', {spec!r}), 'case', source, source))"""
    with subprocess.Popen([sys.executable, "-c", code]) as omkg:
        eventually(lambda: lines(tmp_path / "pid"))
        omkg.kill()
    eventually(lambda: not is_alive(*lines(tmp_path / "pid")))


def test_a_long_log_keeps_its_beginning_and_end(attempt):
    outcome, _ = attempt(shell("answer; (echo first; seq 200000; echo last) >&2"))
    assert outcome.log.startswith("first\n") and outcome.log.endswith("last\n")
    assert "bytes left out" in outcome.log and len(outcome.log) < 70_000
