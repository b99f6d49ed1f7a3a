"""Linux on ARM has no wheel of `shacl`, and gets pyshifty."""

import sys
import tomllib
from importlib.util import find_spec

import pytest
from packaging.requirements import Requirement
from support import ROOT, require, small_track

import omkg
from omkg.graph.terms import node
from omkg.graph.validation import engines, shapes
from omkg.model.errors import ShapeError


@pytest.mark.parametrize(
    ("machine", "engine"), [("aarch64", "pyshifty"), ("x86_64", "shacl"), ("arm64", "shacl")]
)
def test_each_machine_installs_one_engine(machine, engine):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    installed = {
        each.name for each in listed if not each.marker or each.marker.evaluate({"platform_machine": machine})
    }
    assert installed & {"shacl", "pyshifty"} == {engine}


def test_writes_are_validated_without_shacl(tmp_path, monkeypatch):
    require(find_spec("shifty"), "pyshifty is not installed")
    monkeypatch.setitem(sys.modules, "shacl", None)
    monkeypatch.setattr(shapes, "installed_validator", engines.installed_validator)
    compiled = shapes._compiled.__wrapped__()
    monkeypatch.setattr(shapes, "_compiled", lambda: compiled)
    assert omkg.evaluate(*small_track(tmp_path, {"one": "a b"}, Ann={"one": "a"}), "c")[0]["recall"] == 0.5
    with (
        pytest.raises(ShapeError, match="breaks omkg:ToolShape: rdfs:label"),
        omkg.Store.at().write() as change,
    ):
        change.put(change.base / "nameless", [], node(change.base / "nameless", "omkg:Tool"))
