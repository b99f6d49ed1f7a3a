"""What a removal leaves on disk, and an export that makes no public side."""

import pytest
from support import small_track

import omkg
from omkg import Store
from omkg.graph.terms import Iri, node

# More quads than the vocabulary has.
MANY = 6000


def put_numbers(store, name, count):
    with store.write() as change:
        pieces = (node(f"urn:{name}", None, {"rdf:value": n}) for n in range(count))
        change.put(Iri(f"urn:{name}"), [], pieces, standalone=True)


def remove_numbers(store, name):
    with store.write() as change:
        change.remove(f"urn:{name}")


def largest_table(folder):
    """Its content, by which it is known again under any name."""
    return max((path.read_bytes() for path in folder.glob("generations/*/database/*.sst")), key=len)


def holds(folder, table):
    return any(path.read_bytes() == table for path in folder.rglob("*.sst"))


def test_a_database_is_written_afresh_only_when_most_of_it_goes():
    store = Store.at()
    put_numbers(store, "large", MANY)
    put_numbers(store, "small", 10)
    put_numbers(store, "kept", 3)
    store.refresh_public()
    tables = largest_table(store.folder), largest_table(store.folder / "public")
    remove_numbers(store, "small")
    assert all(holds(store.folder, table) for table in tables)
    remove_numbers(store, "large")
    assert not any(holds(store.folder, table) for table in tables)
    for reader in (store.read(), store.read_public()):
        assert sorted(reader.select("SELECT ?n { ?graph rdf:value ?n }")["n"]) == [0, 1, 2]


def test_setting_the_base_iri_again_leaves_no_old_file():
    store = Store.at()
    put_numbers(store, "kept", 3)
    omkg.init(base_iri=store.read().base)
    assert [path.name for path in (store.folder / "generations").iterdir()] == ["2"]
    assert len(store.read().values("urn:kept", "rdf:value")) == 3


def test_an_export_without_a_public_side_is_the_same_as_with_one(tmp_path):
    inputs = small_track(tmp_path, {"one": "a b"}, Ann={"one": "a"}, Secret={"one": "b hidden"})
    omkg.evaluate(*inputs, "c")
    omkg.set_access("Secret", "private", kind="tool")
    store = Store.at()
    omkg.export(tmp_path / "first.nq", public=True)
    assert not (store.folder / "public").exists()
    assert len(list((store.folder / "generations").iterdir())) == 1
    store.refresh_public()
    omkg.export(tmp_path / "second.nq", public=True)
    first, second = ((tmp_path / name).read_text() for name in ("first.nq", "second.nq"))
    assert "Ann" in first and "Secret" not in first and "#hidden" not in first

    def named(text):
        return sorted(line for line in text.splitlines() if "_:" not in line)

    assert named(first) == named(second)


def test_a_commit_during_an_export_leaves_its_clone_alone():
    store = Store.at()
    put_numbers(store, "early", 1)
    with pytest.raises(KeyboardInterrupt), store.read_public_once() as reader:
        put_numbers(store, "late", 1)
        assert list(store.folder.glob("generations/aside-*/database/CURRENT"))
        assert reader.has("urn:early") and not reader.has("urn:late")
        raise KeyboardInterrupt
    assert not list(store.folder.rglob("aside-*"))
