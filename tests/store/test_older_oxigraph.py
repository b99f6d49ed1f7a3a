"""A database in an older storage format of Oxigraph.

oxigraph-0.4.tar.xz was written by pyoxigraph 0.4.11, and holds one made-up quad.
"""

import shutil
import tarfile
from pathlib import Path

import pyoxigraph
import pytest

import omkg
from omkg.graph.database import opening
from omkg.model.errors import StoreError

QUAD = pyoxigraph.Quad(*(pyoxigraph.NamedNode(f"urn:x:{name}") for name in "spog"))


@pytest.fixture
def database():
    omkg.init()
    database = omkg.Store.at().generations.path(1) / "database"
    shutil.rmtree(database)
    with tarfile.open(Path(__file__).with_name("oxigraph-0.4.tar.xz")) as archive:
        archive.extractall(database, filter="data")
    return database


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_is_read_through_a_copy_and_the_next_commit_is_upgraded(database):
    before, store = contents(database), omkg.Store.at()
    assert list(store.read().database) == [QUAD]
    assert contents(database) == before
    with store.write() as change:
        change.put(change.base / "empty", [change.base], "")
    assert QUAD in pyoxigraph.Store.read_only(str(store.generations.path(2) / "database"))


def test_nothing_is_written_into_a_read_only_store(database, monkeypatch):
    before = set(database.parent.iterdir())
    monkeypatch.setattr(opening.os, "access", lambda *_: False)
    assert list(opening.read_only(database)) == [QUAD]
    assert set(database.parent.iterdir()) == before


def test_a_damaged_database_is_not_taken_for_an_old_one(database):
    (database / "CURRENT").unlink()
    with pytest.raises(StoreError, match="cannot be opened"):
        omkg.Store.at().read()
