"""What a caller names, made ready for scoring: the profile, the task and the names of systems."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.config.profiles import read_profile
from omkg.measures.catalogue import families_of
from omkg.measures.task import MatchingTask
from omkg.model.errors import FormatError, OmkgError
from omkg.model.measure import Measure
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.track import Document, TestCase
from omkg.scoring.cases import task_of
from omkg.scoring.inputs import NEEDS

_NEEDS = {
    "reference": "a reference",
    "ontologies": "the source and the target ontology",
    "input": "an input alignment (`input=`)",
    "peers": "several systems' alignments",
    **NEEDS,
}


def system_names(paths: Sequence[str]) -> list[str]:
    """Distinct names from paths, without the folder and the ending that all share."""
    folder = os.sep.join(_shared_start([path.split(os.sep)[:-1] for path in paths]))
    stems = [
        re.sub(r"(\.sssom)?\.[A-Za-z]+(\.gz)?$", "", path[len(folder) :].lstrip(os.sep)) for path in paths
    ]
    words = [re.split(r"(?=[-_./])", stem)[::-1] for stem in stems]
    shared = len(_shared_start([backwards[:-1] for backwards in words])) if len(paths) > 1 else 0
    short = ["".join(backwards[shared:][::-1]) for backwards in words]
    return [f"{name} ({place})" if short.count(name) > 1 else name for place, name in enumerate(short, 1)]


def _shared_start(lists: Sequence[list[str]]) -> list[str]:
    return [items[0] for items in takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))]


def rules(profile: File | Profile, threshold: float | None) -> Profile:
    read = read_profile(profile)
    return read if threshold is None else replace(read, minimum_confidence=float(threshold))


def prepare(
    reference: AlignmentLike | None, source: File | None, target: File | None, profile: Profile
) -> MatchingTask:
    for path in filter(None, (source, target)):
        if not os.path.exists(path):
            raise FormatError(str(path), "No such file or directory")
    files = [
        Document.at(path) if isinstance(path, str | Path) else None for path in (source, target, reference)
    ]
    task = task_of(TestCase("", *files), profile, notify)
    return (
        task
        if reference is None or files[2]
        else replace(task, reference=as_alignment(reference, "reference"))
    )


def check_needs(measures: Iterable[Measure], task: MatchingTask) -> None:
    for measure in measures:
        family = families_of([measure])[0]
        if family.compute is None:
            raise OmkgError(
                f"{measure.id} is not computed from an alignment; `omkg run` or `import table` gives it"
            )
        if lacking := [_NEEDS[need] for need in family.needs if not task.has(need) and measure.id != "size"]:
            raise OmkgError(f"{measure.id} needs {' and '.join(lacking)}")
