"""Placed files as submissions: one for each run, under its system's name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from omkg.formats.alignment.catalogue import EXTENSIONS
from omkg.formats.files import split_name
from omkg.formats.track.naming import Naming
from omkg.formats.track.result_files import Placement, ResultFile, runtime_beside
from omkg.model.factors import check_factors, system_name
from omkg.model.names import check_name, tool_and_version
from omkg.model.track import Submission, SystemFacts


def clash_among(placed: Sequence[Placement], naming: Naming) -> str:
    """One file saved in several formats counts once. Two different files for one run clash."""
    firsts: dict[object, Placement] = {}
    for each in placed:
        first = firsts.setdefault(_run_of(each, naming), each)
        if _bare_path(first.file) != _bare_path(each.file):
            files = f"{first.file.document.name} and {each.file.document.name}"
            return f"{files} are both from {_run_of(each, naming)[0]} for {each.test}"
    return ""


def _bare_path(file: ResultFile) -> tuple[Path, str]:
    return file.document.path.parent, split_name(file.document.path.name)[0]


def _run_of(each: Placement, naming: Naming) -> tuple[str, str, str]:
    return system_name(naming.system or each.system or each.file.root, each.factors), each.test, each.repeat


def submissions_of(placed: Sequence[Placement], naming: Naming) -> list[Submission]:
    """Of one file in several formats, the most faithful. Two versions of a tool keep their versions in their names."""
    by_format = sorted(
        placed, key=lambda each: [*EXTENSIONS, (own := split_name(each.file.path)[1])].index(own)
    )
    chosen = {_run_of(each, naming): each for each in reversed(by_format)}
    stated = {run: naming.system or each.system or each.file.root for run, each in chosen.items()}
    names = _short_names(set(stated.values()))
    submissions = []
    for run, each in sorted(chosen.items()):
        check_factors(each.factors)
        check_name("system", name := system_name(names[stated[run]], each.factors))
        facts = SystemFacts(*tool_and_version(stated[run]), each.factors)
        recorded = {**runtime_beside(each.file), **each.recorded}
        submissions.append(
            Submission(
                name, each.test, each.file.document, recorded=recorded, facts=facts, repeat_name=each.repeat
            )
        )
    return submissions


def _short_names(stated: set[str]) -> Mapping[str, str]:
    by_tool = defaultdict(list)
    for name in stated:
        by_tool[tool_and_version(name)[0]].append(name)
    short: dict[str, str] = {}
    for tool, names in by_tool.items():
        versioned = ["@".join(filter(None, tool_and_version(name))) for name in names]
        apart = [tool] if len(names) == 1 else versioned if len(set(versioned)) == len(names) else names
        short |= dict(zip(names, apart, strict=True))
    return short
