"""The process in which a Python matcher is called, so that limits and measurements apply to it too."""

import inspect
import json
import os
import pickle
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from omkg.formats.alignment import xml as alignment_xml
from omkg.formats.alignment.memory import as_alignment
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
    result = function(Path(source), Path(target), **passed)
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
