"""Users' own measures."""

import json
import os
import subprocess
import sys

import pytest
from support import small_track, write

import omkg
from omkg.execution import local
from omkg.measures import catalogue

NAMESPACE = "https://example.org/measures#"
INSTALLED = f"""import omkg
@omkg.declare_measure("long_names", "cost", aggregate="sum", namespace="{NAMESPACE}")
def long_names(comparison):
    return sum(len(source) > 10 for source, _, _ in comparison.found)
"""


@pytest.fixture(autouse=True)
def forget_passed_measures(monkeypatch):
    monkeypatch.setattr(catalogue, "_passed", {})


@pytest.fixture
def inputs(tmp_path):
    references = {"one": "a", "two": "b", "three": "c"}
    return small_track(
        tmp_path, references, Ann={"one": "a long", "two": "longer"}, Bee={"three": "c longest"}
    )


def test_a_passed_measure_works_in_workers_views_rankings_and_harvests(inputs, tmp_path, monkeypatch):
    @omkg.declare_measure("process", "neutral", aggregate="min")
    def process(_):
        return os.getpid()

    @omkg.declare_measure("cell_count", "cost", aggregate="sum", namespace=NAMESPACE)
    def cells(comparison):
        return len(comparison.found)

    monkeypatch.setattr(local, "WORTH_SHARING_SECONDS", 0)
    monkeypatch.setattr(local, "_workers", lambda *_: 2)
    omkg.evaluate(*inputs, "c", measures=[cells, process])
    catalogue._passed.clear()
    assert len(set(omkg.view("c", by="test", measures="process")["process"])) > 1
    assert omkg.query(f"SELECT ?n {{ ?t a omkg:Total ; <{NAMESPACE}cellCount> ?n }} ORDER BY ?n")["n"] == [
        2,
        3,
    ]
    assert omkg.rank("c", weights={"cell count": 1})["system"] == ["Bee", "Ann"]
    omkg.export(tmp_path / "dump.nq")
    omkg.harvest(tmp_path / "dump.nq", store=tmp_path / "other")
    assert omkg.view("c@dump", measures="cell_count", store=tmp_path / "other")["cell_count"] == [2, 3]
    assert not omkg.validate()


def test_an_installed_measure_is_found_by_its_entry_point(inputs, tmp_path):
    write(tmp_path / "site" / "mine.py", INSTALLED)
    write(tmp_path / "site" / "mine-1.dist-info" / "METADATA", "Name: mine\nVersion: 1\n")
    write(
        tmp_path / "site" / "mine-1.dist-info" / "entry_points.txt",
        "[omkg.measures]\nlong_names = mine:long_names\n",
    )
    command = [
        sys.executable,
        "-m",
        "omkg",
        "evaluate",
        *inputs,
        "--campaign",
        "c",
        "-m",
        "long-names",
        "--format",
        "json",
    ]
    printed = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(tmp_path / "site")})
    assert {row["system"]: row["long_names"] for row in json.loads(printed)} == {"Ann": 2, "Bee": 1}


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("f2", 1, "uses the name f2"),
        ("Bad name", 1, "lower-case"),
        ("odd", float("nan"), "not a finite number"),
    ],
)
def test_a_faulty_measure_is_refused(name, value, cause):
    with pytest.raises(omkg.OmkgError, match=cause):
        omkg.score([("a", "b")], measures=omkg.declare_measure(name, "cost", needs=())(lambda _: value))
