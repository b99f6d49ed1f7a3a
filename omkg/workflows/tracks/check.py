"""Checking a submission before it is sent."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from omkg.formats.track.naming import Naming
from omkg.formats.track.places import open_track
from omkg.formats.track.results import ResultsLike, open_results
from omkg.model.notices import notify, plural, progress
from omkg.model.profile import Profile
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.model.track import MISSING, OK, UNREADABLE, Submission, Track
from omkg.scoring.preparing import rules
from omkg.scoring.remarks import notify_briefly
from omkg.scoring.validity import findings, task_without_answers

INVALID = "invalid"


def check(
    results: ResultsLike,
    track: str | Path,
    *,
    pattern: str | None = None,
    profile: str | Path | Profile | None = None,
    columns: Mapping[str, str] | None = None,
) -> Table:
    """Whether one system's results are a valid submission for the track, which needs no references.

    There is a row for each test case, and the table's `errors` say what to mend.

    >>> omkg.check(sorted(Path("demo/results").glob("Eager-*")), "demo/libraries")["status"]
    ['ok', 'ok', 'ok']
    """
    roles = rules(profile or "default", None, columns).columns
    with (
        open_track(track, roles) as cases,
        open_results(results, cases, Naming(pattern, "this system", roles)) as submissions,
    ):
        return check_submissions(
            submissions, cases, rules(profile or cases.profile or "default", None, columns)
        )


def check_submissions(submissions: Sequence[Submission], track: Track, profile: Profile) -> Table:
    rows: list[Row] = []
    errors, remarks = [], []
    for case in progress(track.cases, "Checking", len(track.cases)):
        files = [each.alignment for each in submissions if each.test == case.name and each.alignment]
        if not files:
            rows.append({"test": case.name, "file": None, "size": None, "status": MISSING})
            errors.append(
                f"there is no file for the case {case.name}; to skip it, give an alignment with no cells"
            )
            continue
        task = task_without_answers(case, profile)
        for file in files:
            found = findings(file, task)
            status = UNREADABLE if found.size is None else INVALID if found.faults else OK
            rows.append({"test": case.name, "file": file.name, "size": found.size, "status": status})
            errors += found.faults
            remarks += [f"{file.name}: {'; '.join(found.remarks)}"] if found.remarks else []
    notify_briefly(remarks)
    if bare := sum(not ((case.source and case.target) or case.pool) for case in track.cases):
        notify(f"{track.name} lacks an ontology for {plural(bare, 'case')}, so not all entities were checked")
    return Table.of(rows, errors=tuple(errors), keys=("test",))
