"""After any fault the store opens, validates, and has all of a commit or none. `make faults` kills 200 writers."""

import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from support import require, small_track

import omkg
from omkg import Store
from omkg.graph.validation.shapes import stored_violations
from omkg.model.errors import StoreError

CELLS = " ".join(map(str, range(150)))
WRITER = """
import itertools, sys, omkg
for number in itertools.islice(itertools.count(), int(sys.argv[4])):
    omkg.evaluate(sys.argv[1], sys.argv[2], f"{sys.argv[3]}-{number}")
    print(flush=True)
"""
COUNTS = """SELECT ?c (COUNT(?cell) AS ?cells) {
    ?c a omkg:Campaign OPTIONAL { ?run omkg:belongsTo ?c . ?a prov:wasGeneratedBy ?run ; omkg:truePositive ?cell }
} GROUP BY ?c"""


@pytest.fixture
def inputs(tmp_path):
    return small_track(tmp_path, {"one": CELLS}, Ann={"one": CELLS}, Bee={"one": CELLS})


def whole_campaigns(reader):
    counts = reader.select(COUNTS).column("cells")
    assert set(counts) == {300}
    return len(counts)


def test_a_writer_killed_at_any_moment(inputs):
    chance, store = random.Random(1), Store.at()
    for round_ in range(int(os.environ.get("OMKG_KILLS", 3))):
        if round_ % 10 == 0:
            # A new store keeps validation quick. Its public side makes each commit write twice.
            shutil.rmtree(store.folder, ignore_errors=True)
            omkg.evaluate(*inputs, "first")
        before = whole_campaigns(store.read_public())
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, *inputs, str(round_), "1000"], stdout=subprocess.PIPE
        ) as writer:
            assert writer.stdout.readline()
            time.sleep(chance.uniform(0, 0.3))
            writer.kill()
            finished = 1 + len(writer.stdout.readlines())
        assert whole_campaigns(store.read()) - before in (finished, finished + 1)
        assert whole_campaigns(store.read_public()) == whole_campaigns(store.read())
        assert not list(stored_violations(store.read(), store.read().graphs()))
        if round_ % 10 == 2:
            assert not omkg.validate()
    omkg.evaluate(*inputs, "last")
    assert len(list((store.folder / "generations").iterdir())) == 1


def test_two_writers_at_once(inputs):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, *inputs, name, "4"], stdout=subprocess.DEVNULL)
        for name in "ab"
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert whole_campaigns(Store.at().read()) == 8
    assert not omkg.validate()


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounted = shutil.which("mount") and subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk], capture_output=True
    )
    require(mounted and mounted.returncode == 0, "a tmpfs cannot be mounted here")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_disk_that_fills_in_a_commit(inputs, small_disk):
    store, ballast, failures = Store.at(small_disk / "store"), small_disk / "ballast", 0
    omkg.evaluate(*inputs, "first", store=store)
    # A little more room each time, so that the commit fails at one step after another.
    for free in range(0, 2**23, 96 * 2**10):
        ballast.touch()
        with ballast.open("r+b") as stream:
            stream.truncate(0)
            os.posix_fallocate(stream.fileno(), 0, shutil.disk_usage(small_disk).free - free)
        try:
            omkg.evaluate(*inputs, "second", store=store)
            break
        except StoreError as error:
            assert "nothing was stored" in str(error)
            assert whole_campaigns(store.read()) == 1
            failures += 1
    assert failures > 3
    assert whole_campaigns(store.read()) == 2
    assert not omkg.validate(store=store)
