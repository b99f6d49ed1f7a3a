import os
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from logic import SOURCE, S, ontology, task, values

from omkg.model.budget import Budget
from omkg.model.profile import Profile
from omkg.reasoning import cache, merger
from omkg.reasoning.cache import Entry

CLASH = "Paper = Article, Author = Article"
SOME = SOURCE + ":Review rdfs:subClassOf [ owl:onProperty :about ; owl:someValuesFrom :Paper ] ."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("OMKG_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "LEAST_SECONDS", 0)
    return tmp_path / "reasoning"


def measured(source=SOME, **details):
    """The count of unsatisfiable classes, and whether the pair had to be prepared."""
    with patch.object(merger, "read_logic", wraps=merger.read_logic) as read:
        return *values(CLASH, task(source, **details), "unsatisfiable_classes"), read.called


def test_a_pair_is_prepared_once_for_each_content_and_profile():
    assert [measured(), measured()] == [(5, True), (5, False)]
    assert measured(SOME.replace("From :Paper", "From :Person")) == (4, True)
    assert measured(profile=Profile(drop_assertions=True)) == (5, True)


def test_text_that_looks_like_a_blank_node_is_content():
    paths = {Entry.of([ontology(S, f":A :says 'a _:{label} .' .")], ()).path for label in "xy"}
    assert len(paths) == 2


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"Paper", b"Pager"), lambda _: b""]
)
def test_a_damaged_file_is_replaced(damage, folder):
    measured()
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [measured(), measured()] == [(5, True), (5, False)]


@pytest.mark.parametrize("part", ["folder", "file"])
def test_what_others_can_write_is_not_read(part, folder):
    measured()
    (folder if part == "folder" else next(folder.iterdir())).chmod(0o777)
    assert measured() == (5, True)


def test_a_pair_that_met_a_limit_is_not_kept(folder):
    measured(SOME + ":about a owl:FunctionalProperty .", budget=Budget(1e-9))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("place", ["off", os.devnull])
def test_without_a_cache_the_pair_is_prepared_each_time(place, monkeypatch):
    monkeypatch.setenv("OMKG_CACHE", place)
    assert [measured(), measured()] == [(5, True), (5, True)]


def test_the_least_recently_used_go_when_it_is_full(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    first, second, third = (Entry.of([], variant) for variant in range(3))
    for age, entry in enumerate((first, second)):
        entry.write(bytes(1000))
        os.utime(entry.path, (age, age))
    first.read()
    third.write(bytes(1000))
    assert [entry.read() is not None for entry in (first, second, third)] == [True, False, True]


def test_a_reader_sees_one_whole_file_of_those_that_are_written_at_once():
    def write_and_read(number):
        Entry.of([], ()).write([number] * 100_000)
        return len(set(Entry.of([], ()).read()))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, range(20))) == {1}
