import fcntl
import gc
import os
import shutil
import warnings

import pytest
from click.testing import CliRunner
from hypothesis import settings
from support import OAEI, require

import omkg
from omkg.cli import main
from omkg.workflows.campaigns import literature

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# A worker's heap is large, so collecting it as often as Python would takes much of the time.
gc.set_threshold(100_000, 20, 100)
# The suite uses every core already, and these threads spin while they wait.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def oaei():
    require(OAEI.is_dir(), "the OAEI corpus is not at ../shared/oaei")
    return OAEI


@pytest.fixture(scope="session", autouse=True)
def no_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMKG_CACHE", "off")
        yield


@pytest.fixture(autouse=True)
def no_stray_store(monkeypatch, tmp_path):
    monkeypatch.setenv("OMKG_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("OMKG_TRACKS", str(tmp_path / "fetched"))


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives a folder that `fill` has filled. Parallel workers share it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own

    def made(name, fill):
        with (shared / f"{name}.lock").open("a+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not os.fstat(lock.fileno()).st_size:
                fill(shared / name)
                lock.write("filled")
        return shared / name

    return made


@pytest.fixture(scope="session")
def filled_demo(made_once):
    """A folder with the demo's files and its store. Not to be written to.

    It lacks the results from 2022 on, which would triple each copy. The README's example loads them all.
    """

    def fill(folder):
        early = [entry for entry in literature.entries() if entry["campaign"] < "oaei-2022"]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(literature, "entries", lambda: early)
            omkg.demo(files=folder / "demo", store=folder / "omkg-store")

    return made_once("demo", fill)


@pytest.fixture
def demo_store(filled_demo, tmp_path):
    """A copy of the demo's store, which is also this test's default store."""
    return omkg.Store.at(shutil.copytree(filled_demo / "omkg-store", tmp_path / "store"))


@pytest.fixture(scope="session")
def melt_2018(oaei, made_once):
    """Anatomy and conference 2018 under MELT's rules. Not to be written to."""

    def fill(store):
        with warnings.catch_warnings(action="ignore"):
            for name in ("anatomy", "conference"):
                inputs = oaei / "tracks" / name, oaei / "results" / f"{name}-2018"
                omkg.evaluate(*inputs, name, profile="melt", measures="recall_plus", year=2018, store=store)

    return omkg.Store.at(made_once("melt", fill))


@pytest.fixture
def omkg_cli():
    """Runs the command line in this process. A traceback fails the test."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
