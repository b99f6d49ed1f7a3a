"""Two versions of a matcher as a pair to compare, straight from their files."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.track.naming import Naming
from omkg.formats.track.results import open_results
from omkg.measures.aggregation import Cubes, cubes_of
from omkg.measures.labels import side_labels
from omkg.measures.results import Errors, SystemResults
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment, Cells
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.notices import notify, progress
from omkg.model.profile import Headline, Profile
from omkg.model.run import Run
from omkg.model.track import MISSING, Submission, TestCase, Track
from omkg.scoring.cases import score_alignment, task_of
from omkg.scoring.preparing import check_needs, check_track_rules
from omkg.scoring.remarks import notify_briefly
from omkg.views.comparison.pairs import SystemPairs, check_comparable

# One system's submissions, by case.
Submissions = Mapping[str, Submission]


@dataclass(eq=False)
class _Version(SystemResults):
    """One version's scored files."""

    name: str
    profile: Profile
    # By case: its run, and the labels of the entities in its errors.
    scored: dict[str, tuple[Run, Mapping[str, str]]] = field(default_factory=dict)

    def add(
        self,
        submission: Submission,
        alignment: Alignment | None,
        task: MatchingTask,
        measures: Sequence[Measure],
        labelled: bool,
    ) -> None:
        run = score_alignment(submission, alignment, task, measures, with_cells=True)
        # Only the errors are kept, since many large alignments would not fit in memory.
        errors = {verdict: run.verdicts[verdict] for verdict in ("missed", "wrong")}
        self.scored[submission.test] = (
            replace(run, verdicts=errors),
            _labels(task, alignment or Alignment(), errors.values()) if labelled else {},
        )

    @property
    def headline(self) -> Headline:
        return self.profile.headline

    @property
    def runs(self) -> list[Run]:
        return [run for run, _ in self.scored.values()]

    @property
    def submissions(self) -> list[Submission]:
        return [run.submission for run in self.runs]

    @cached_property
    def cubes(self) -> Cubes:
        return cubes_of(self.runs)

    @property
    def has_cells(self) -> bool:
        return True

    def errors(self, test: str) -> Errors:
        verdicts = self.scored[test][0].verdicts
        return Errors.of(verdicts["missed"], verdicts["wrong"], self.profile.compare_relations)

    def labels(self, test: str) -> Mapping[str, str]:
        return self.scored[test][1]


def _labels(task: MatchingTask, alignment: Alignment, groups: Collection[Cells]) -> dict[str, str]:
    return {
        cell[index]: side[cell[index]][0]
        for index, side in enumerate(side_labels(task, alignment))
        for cells in groups
        for cell in cells
        if cell[index] in side
    }


def _remark(versions: Iterable[_Version]) -> None:
    notify_briefly(notice for version in versions for run in version.runs for notice in run.notices)


def of_files(
    old: AlignmentLike, new: AlignmentLike, task: MatchingTask, measures: Sequence[Measure], labelled: bool
) -> SystemPairs:
    for given in (old, new):
        if isinstance(given, str | Path) and Path(given).is_dir():
            raise OmkgError(f"{given} is a folder; folders of results are compared on a `track=`")
    check_needs(measures, task)
    test = Path(task.reference.name).stem if task.reference else ""
    alignments = (
        as_alignment(old, "old", task.profile.columns),
        as_alignment(new, "new", task.profile.columns),
    )
    a, b = (_Version(name, task.profile) for name in _apart(*(each.name for each in alignments)))
    for version, alignment in zip((a, b), alignments, strict=True):
        version.add(Submission("", test), alignment, task, measures, labelled)
    _remark((a, b))
    return check_comparable(SystemPairs(((a, b),), (test,), tuple(measures)))


def of_folders(
    old: File,
    new: File,
    whole: Track,
    profile: Profile,
    measures: Sequence[Measure],
    tests: Sequence[str],
    labelled: bool,
) -> SystemPairs:
    """A case that a version left out counts as an empty alignment."""
    naming = Naming(columns=profile.columns)
    with open_results(old, whole, naming) as before, open_results(new, whole, naming) as after:
        cases = _cases(whole, tests)
        check_track_rules(profile, cases)
        entries, left_out = _paired(_entries(before), _entries(after))
        names = _apart(str(old), str(new))
        versions = {
            system: [
                _Version(f"{system} ({name})" if len(entries) > 1 or left_out else name, profile)
                for name in names
            ]
            for system in entries
        }
        for case in progress(cases, "Scoring", len(cases)):
            task = task_of(case, profile, notify)
            for system, pair in entries.items():
                for version, submissions in zip(versions[system], pair, strict=True):
                    submission = submissions.get(case.name) or Submission(system, case.name, status=MISSING)
                    alignment = (
                        read_alignment(submission.alignment, profile.columns)
                        if submission.alignment
                        else None
                    )
                    version.add(submission, alignment, task, measures, labelled)
    pairs = tuple((a, b) for a, b in versions.values())
    _remark(version for pair in versions.values() for version in pair)
    said = tuple(f"{system} is in {old} but not in {new}" for system in left_out)
    return check_comparable(SystemPairs(pairs, tuple(case.name for case in cases), tuple(measures), said))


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
