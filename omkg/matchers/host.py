"""The process in which a Python matcher is called, so that limits and measurements apply to it too."""

import inspect
import json
import os
import pickle
import shutil
import sys
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from omkg.formats.alignment import xml as alignment_xml
from omkg.formats.alignment.memory import as_alignment
from omkg.matchers.callbacks import ask_oracle, report_usage
from omkg.model.candidates import Candidates


def load(reference: str) -> Callable[..., Any]:
    """From `module:function`, `file.py:function` or a file with a pickle."""
    place, _, name = reference.rpartition(":")
    if reference.endswith(".pickle"):
        return pickle.loads(Path(reference).read_bytes())
    if place.endswith(".py"):
        sys.path.insert(0, os.path.dirname(place))
        place = Path(place).stem
    return getattr(import_module(place), name)


def about_the_run(declared: Mapping[str, inspect.Parameter]) -> dict[str, object]:
    """What the function asks for by name. A value that it has already, as from `partial`, stays."""
    address = os.environ.get("MATCHER_ORACLE")
    offered = {
        "repeat": int(os.environ["MATCHER_REPEAT"]),
        "seed": int(os.environ["MATCHER_SEED"]),
        "usage": partial(report_usage, Path(os.environ["MATCHER_USAGE"])),
        "oracle": partial(ask_oracle, address) if address else None,
    }
    asked = (p.name for p in declared.values() if p.default is p.empty or p.default is None)
    return {name: offered[name] for name in asked if name in offered}


def main(
    reference: str, output: str, columns: str, source: str, target: str, given: str, parameters: str
) -> None:
    function = load(reference)
    optional: dict[str, object] = {}
    if given:
        optional["input_alignment"] = Path(given)
    if parameters:
        optional["parameters"] = json.loads(Path(parameters).read_bytes())
    declared = inspect.signature(function).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in declared.values())
    passed = {name: value for name, value in optional.items() if takes_any or name in declared}
    result = function(Path(source), Path(target), **passed, **about_the_run(declared))
    if isinstance(result, str) and result.lstrip().startswith(("<", "[", "{")):
        Path(output).write_text(result, encoding="utf-8")
    elif isinstance(result, str | os.PathLike):
        shutil.copyfile(result, output)
    elif result is not None:
        alignment = as_alignment(result, "the matcher's result", json.loads(columns))
        proposed = alignment.proposed() if isinstance(alignment, Candidates) else alignment
        with open(output, "w", encoding="utf-8") as file:
            file.writelines(alignment_xml.write(proposed))


if __name__ == "__main__":
    main(*sys.argv[1:])
