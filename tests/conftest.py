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
def filled_demo(tmp_path_factory):
    """A folder with the demo's files and its store. Not to be written to.

    It lacks the results from 2022 on, which would triple each copy. The README's example loads them all.
    """
    early = [entry for entry in literature.entries() if entry["campaign"] < "oaei-2022"]
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(literature, "entries", lambda: early)
        omkg.demo(files=folder / "demo", store=folder / "omkg-store")
    return folder


@pytest.fixture
def demo_store(filled_demo, tmp_path):
    """A copy of the demo's store, which is also this test's default store."""
    return omkg.Store.at(shutil.copytree(filled_demo / "omkg-store", tmp_path / "store"))


@pytest.fixture(scope="session")
def melt_2018(oaei, tmp_path_factory):
    """Anatomy and conference 2018 under MELT's rules. Not to be written to."""
    store = omkg.Store.at(tmp_path_factory.mktemp("melt") / "store")
    with warnings.catch_warnings(action="ignore"):
        for name in ("anatomy", "conference"):
            inputs = oaei / "tracks" / name, oaei / "results" / f"{name}-2018"
            omkg.evaluate(*inputs, name, profile="melt", measures="recall_plus", year=2018, store=store)
    return store


@pytest.fixture
def omkg_cli():
    """Runs the command line in this process. A traceback fails the test."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
