from functools import cache
from importlib.util import find_spec

import pytest

from omkg.graph.validation import engines, shapes


def broken(violations):
    """Each engine has its own names for blank nodes."""
    return {("_" if each.node.startswith("_:") else each.node, each.rule) for each in violations}


@cache
def both_engines(core):
    first, second = engines.shacl_validator(core), engines.shifty_validator(core)

    def validate(turtle):
        found = first(turtle)
        assert broken(second(turtle)) == broken(found)
        return found

    return validate


@pytest.fixture(autouse=True)
def engines_agree(request, monkeypatch):
    """On each made-up breach, the gate's engine for ARM must find what the usual one does."""
    made_up = {"oaei", "demo_store"}.isdisjoint(request.fixturenames)
    if made_up and find_spec("shacl") and find_spec("shifty"):
        monkeypatch.setattr(shapes, "installed_validator", both_engines)
        monkeypatch.setattr(shapes, "_compiled", compiled_for_both)


compiled_for_both = cache(shapes._compiled.__wrapped__)
