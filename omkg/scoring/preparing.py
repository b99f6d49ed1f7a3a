"""What a caller names, made ready for scoring: the profile, the task and the names of systems."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.config.profiles import read_profile
from omkg.measures.catalogue import families_of
from omkg.measures.task import MatchingTask
from omkg.model.errors import FormatError, OmkgError
from omkg.model.excerpts import quoted
from omkg.model.measure import Measure
from omkg.model.names import Names, names, shared_start, tool_and_version
from omkg.model.notices import notify
from omkg.model.prefixes import between
from omkg.model.profile import Profile
from omkg.model.roles import check_roles
from omkg.model.track import Document, TestCase, Track
from omkg.scoring.cases import task_of
from omkg.scoring.inputs import NEEDS

_NEEDS = {
    "reference": "a reference (`reference=`)",
    "ontologies": "the source and the target ontology (`source=`, `target=`)",
    "input": "an input alignment (`input=`)",
    "peers": "several systems' alignments",
    **NEEDS,
}


def names_of(stated: list[str]) -> list[str]:
    """A system's name for each alignment. Paths are shortened, and names that the caller gave stay whole."""
    are_paths = any(os.path.exists(name) for name in stated)
    return system_names(stated) if are_paths or len(set(stated)) < len(stated) else stated


def system_names(paths: Sequence[str]) -> list[str]:
    """Distinct names from paths, without the folder and the ending that all share."""
    folder = os.sep.join(shared_start([path.split(os.sep)[:-1] for path in paths]))
    stems = [
        re.sub(r"(\.sssom)?\.[A-Za-z]+(\.gz)?$", "", path[len(folder) :].lstrip(os.sep)) for path in paths
    ]
    stems = [os.sep.join(tool_and_version(step)[0] for step in stem.split(os.sep)) for stem in stems]
    words = [re.split(r"(?=[-_./])", stem)[::-1] for stem in stems]
    shared = len(shared_start([backwards[:-1] for backwards in words])) if len(paths) > 1 else 0
    short = ["".join(backwards[shared:][::-1]) for backwards in words]
    return [f"{name} ({place})" if short.count(name) > 1 else name for place, name in enumerate(short, 1)]


def rules(
    profile: File | Profile,
    threshold: float | None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
) -> Profile:
    """The profile, with what the caller adds to it. A campaign keeps all of it, to read its files again."""
    read, pair = read_profile(profile), names(prefixes)
    same = [f"{one} {other}" for one, other in (same_namespaces or {}).items()]
    roles = {**read.columns, **(columns or {})}
    check_roles(roles)
    for entry in (*same, *read.same_namespace, *read.prefix_pair, *([" ".join(pair)] if pair else ())):
        if len(entry.split()) != 2:
            raise OmkgError(f"expected two prefixes or namespaces, not {quoted(entry)}")
    return replace(
        read,
        minimum_confidence=read.minimum_confidence if threshold is None else float(threshold),
        column_role=tuple(sorted(f"{title}={role}" for title, role in roles.items())),
        same_namespace=tuple(sorted({*read.same_namespace, *same})),
        prefix_pair=(" ".join(pair),) if pair else read.prefix_pair,
        skip_unmet_rules=skip_unmet_rules or read.skip_unmet_rules,
    )


def stated_rules(
    profile: File | Profile | None, threshold: float | None, *additions: Any, track: Track | None = None
) -> Profile | None:
    """As `rules`, or None if the caller has stated none, and a stored campaign's own may apply."""
    if profile is None and threshold is None and not any(additions):
        return None
    return on_track(rules(profile or (track and track.profile) or "default", threshold, *additions), track)


def own_rules(track: Track) -> Profile:
    """Those that the track brings."""
    return on_track(read_profile(track.profile or "default"), track)


def on_track(profile: Profile, track: Track | None) -> Profile:
    """A reference that is known to be partial is never scored as complete."""
    if track is None or profile.completeness != "complete":
        return profile
    return replace(profile, completeness=track.completeness)


def prepare(
    reference: AlignmentLike | None,
    source: File | None,
    target: File | None,
    profile: Profile,
    input: AlignmentLike | None = None,
    pool: File | None = None,
) -> MatchingTask:
    for path in filter(None, (source, target)):
        if not os.path.exists(path):
            raise FormatError(str(path), "No such file or directory")
    check_rules(profile, has_ontologies=bool(source and target), has_input=input is not None)
    files = [
        Document.at(path) if isinstance(path, str | Path) else None for path in (source, target, reference)
    ]
    case = replace(TestCase("", *files), pool=Document.at(pool) if pool else None)
    task = task_of(case, profile, notify)
    if reference is not None and not files[2]:
        task = replace(task, reference=as_alignment(reference, "reference", profile.columns))
    if input is not None:
        task = replace(task, input=as_alignment(input, "input", profile.columns))
    if (
        task.reference
        and profile.prefix_pair
        and not between(task.reference.cells, profile.prefix_pair, [task.reference])
    ):
        raise OmkgError(f"no cell of the reference joins {profile.prefix_pair[0].replace(' ', ' and ')}")
    return task


def check_rules(profile: Profile, *, has_ontologies: bool, has_input: bool, where: str = "") -> None:
    """Refuse a profile whose rules need files that are not there: its scores would pass for the track's."""
    lacking = []
    if profile.drop_unaligned and not has_ontologies:
        lacking.append("both ontologies, to drop the classes that are only context")
    if profile.drop_training and not has_input:
        lacking.append("the training cells, to drop them")
    needs = f"the profile {profile.name} needs {', and '.join(lacking)}{where}"
    if lacking and not profile.skip_unmet_rules:
        raise OmkgError(f"{needs}. `skip_unmet_rules=True` scores without, but not as the organisers do")
    if lacking:
        notify(f"{needs}; scored without")
    if profile.drop_kind and not has_ontologies:
        notify(f"without both ontologies{where}, the profile {profile.name} cannot drop cells by their kind")


def check_track_rules(profile: Profile, cases: Sequence[TestCase]) -> None:
    check_rules(
        profile,
        has_ontologies=all(case.source and case.target for case in cases),
        has_input=all(case.input for case in cases),
        where=" in every test case",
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
