"""Two versions of a matcher as rivals, straight from their files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.folders import opened
from omkg.formats.track.results import read_results
from omkg.formats.track.tracks import read_track
from omkg.measures.catalogue import families_of
from omkg.measures.comparison import judge
from omkg.measures.observe import observe
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.notices import notify, progress
from omkg.model.profile import Profile
from omkg.model.track import Submission, TestCase, Track
from omkg.scoring.cases import remarks, task_of
from omkg.scoring.preparing import check_needs
from omkg.views.comparison.pairs import Errors, Rival, SystemPairs, errors_of

# One system's submissions, by case.
Submissions = Mapping[str, Submission]


@dataclass(frozen=True)
class _Scored:
    values: Mapping[str, float]
    errors: Errors
    labels: Mapping[str, str]


def of_files(
    old: AlignmentLike, new: AlignmentLike, task: MatchingTask, measures: Sequence[Measure], labelled: bool
) -> SystemPairs:
    for given in (old, new):
        if isinstance(given, str | Path) and Path(given).is_dir():
            raise OmkgError(f"{given} is a folder; folders of results are compared on a `track=`")
    check_needs(measures, task)
    test = Path(task.reference.name).stem if task.reference else ""
    alignments = as_alignment(old, "old"), as_alignment(new, "new")
    a, b = (
        _rival(name, {test: _score(alignment, task, measures, labelled)})
        for name, alignment in zip(_apart(*(each.name for each in alignments)), alignments, strict=True)
    )
    return SystemPairs(((a, b),), (test,), tuple(measures))


def of_folders(
    old: File,
    new: File,
    track: File,
    profile: Profile,
    measures: Sequence[Measure],
    tests: Sequence[str],
    labelled: bool,
) -> SystemPairs:
    """A case that a version left out counts as an empty alignment."""
    with opened(track) as track_folder, opened(old) as before, opened(new) as after:
        whole = read_track(track_folder)
        cases = _cases(whole, tests)
        entries, left_out = _paired(*(_entries(read_results(side, whole)) for side in (before, after)))
        scored: dict[tuple[str, int], dict[str, _Scored]] = {}
        for case in progress(cases, "Scoring", len(cases)):
            task = task_of(case, profile, notify)
            for system, pair in entries.items():
                for side, entry in enumerate(pair):
                    result = _score_submission(entry.get(case.name), task, measures, labelled)
                    scored.setdefault((system, side), {})[case.name] = result
    names = _apart(str(old), str(new))
    pairs = []
    for system, pair in entries.items():
        a, b = (
            _rival(
                f"{system} ({names[side]})" if len(entries) > 1 or left_out else names[side],
                scored[system, side],
                frozenset(scored[system, side].keys() - pair[side].keys()),
            )
            for side in (0, 1)
        )
        pairs.append((a, b))
    said = tuple(f"{system} is in {old} but not in {new}" for system in left_out)
    return SystemPairs(tuple(pairs), tuple(case.name for case in cases), tuple(measures), said)


def _apart(old: str, new: str) -> tuple[str, str]:
    return (old, new) if old != new else (f"{old} (old)", f"{new} (new)")


def _cases(track: Track, tests: Sequence[str]) -> list[TestCase]:
    judged = {case.name: case for case in track.cases if case.reference}
    if not judged:
        raise OmkgError(f"no case of {track.name} has a reference")
    for name in set(tests) - judged.keys():
        raise unknown("test case with a reference", name, judged)
    return [case for name, case in judged.items() if not tests or name in tests]


def _entries(submissions: Sequence[Submission]) -> dict[str, dict[str, Submission]]:
    entries: dict[str, dict[str, Submission]] = {}
    for submission in submissions:
        entries.setdefault(submission.system, {})[submission.test] = submission
    return entries


def _paired(
    before: Mapping[str, Submissions], after: Mapping[str, Submissions]
) -> tuple[dict[str, tuple[Submissions, Submissions]], list[str]]:
    """By name, unless each folder has just one system. Also the old systems that have no successor."""
    if len(before) == len(after) == 1:
        return {name: (entry, *after.values()) for name, entry in before.items()}, []  # type: ignore[misc]
    pairs = {name: (entry, after[name]) for name, entry in before.items() if name in after}
    if not pairs:
        raise OmkgError(
            f"the folders have no system in common: one has {', '.join(before)}, the other {', '.join(after)}"
        )
    return pairs, [name for name in before if name not in after]


def _score_submission(
    submission: Submission | None, task: MatchingTask, measures: Sequence[Measure], labelled: bool
) -> _Scored:
    if submission is None or submission.alignment is None:
        return _score(None, task, measures, labelled)
    scored = _score(read_alignment(submission.alignment), task, measures, labelled)
    return _Scored({**scored.values, **submission.recorded}, scored.errors, scored.labels)


def _score(
    alignment: Alignment | None, task: MatchingTask, measures: Sequence[Measure], labelled: bool
) -> _Scored:
    comparison = judge(Alignment() if alignment is None else alignment, task)
    for remark in remarks(comparison):
        notify(remark)
    values = {
        name: value
        for observation in observe(comparison, families_of(measures), missing=alignment is None)
        for name, value in observation.scores.values.items()
        if name not in observation.scores.bounds
    }
    verdicts = comparison.verdicts()
    errors = errors_of(verdicts["missed"], verdicts["wrong"], task.profile.compare_relations)
    sides = (task.source, task.target) if labelled else ()
    labels = {
        cell[index]: side.labels[cell[index]][0]
        for index, side in enumerate(sides)
        if side
        for cell in (*errors.missed, *errors.wrong)
        if cell[index] in side.labels
    }
    return _Scored(values, errors, labels)


def _rival(name: str, scored: Mapping[str, _Scored], absent: frozenset[str] = frozenset()) -> Rival:
    values = {test: result.values for test, result in scored.items()}
    return Rival(name, (values,), lambda test: scored[test].errors, lambda test: scored[test].labels, absent)
