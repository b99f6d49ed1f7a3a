"""All that reads a team's files. It runs in a child process, under limits of time and memory."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from omkg.formats.files import checksum, split_name
from omkg.formats.folders import member_sizes
from omkg.formats.track.naming import Naming
from omkg.formats.track.results import open_results
from omkg.graph.campaigns import read_campaign
from omkg.graph.database.workers import WorkerLimits, Workers
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.tracks.cases import stored_track
from omkg.model import limits
from omkg.model.errors import OmkgError
from omkg.model.profile import Profile
from omkg.model.track import Document, Submission, Track
from omkg.scoring.cases import ScoredCase, ScoringJob, score_case
from omkg.store.derived.scores import measure_ids, single_run_families
from omkg.workflows.challenges.uploads import CheckedFiles
from omkg.workflows.tracks.check import check_submissions

_METADATA = (".sssom.yml", ".sssom.yaml")
_MESSAGES = 20


def limited_workers(count: int, patience: float | None = None) -> Workers:
    return Workers(count, WorkerLimits(limits.UPLOAD_SECONDS, limits.UPLOAD_MEMORY, niceness=10), patience)


def check_upload(reader: Reader, files: FileStore, name: str, sent: Path, draft: Path) -> CheckedFiles:
    """Check what is in the folder `sent`, and copy each case's file into the draft. An error names no local path."""
    campaign = read_campaign(reader, name)
    track, profile = (
        stored_track(reader, files, campaign.track, campaign.tests),
        campaign.profile or Profile(),
    )
    paths = sorted(path for path in sent.rglob("*") if path.is_file() and not path.name.endswith(_METADATA))
    try:
        _check_size(paths)
        with (
            _unpacking_in(sent.parent),
            open_results(paths, track, Naming(None, "this system", profile.columns)) as found,
        ):
            return _copied(_checked(found, track, profile), draft)
    except OmkgError as error:
        raise OmkgError(str(error).replace(f"{sent}/", "")) from None


def _check_size(paths: Sequence[Path]) -> None:
    if not paths:
        raise OmkgError("choose a file for each test case, or one zip archive")
    sizes = [
        size
        for path in paths
        for size in (member_sizes(path) if path.suffix.lower() == ".zip" else [path.stat().st_size])
    ]
    if len(sizes) > limits.UPLOAD_FILES or sum(sizes) > limits.UPLOAD_UNPACKED_BYTES:
        most = f"{limits.UPLOAD_FILES:,} files and {limits.UPLOAD_UNPACKED_BYTES // 2**20:,} MiB"
        raise OmkgError(f"unpacked, a submission may have at most {most}")


@contextmanager
def _unpacking_in(folder: Path) -> Iterator[None]:
    """The server removes that folder even if this process is killed."""
    usual, tempfile.tempdir = tempfile.tempdir, str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = usual


def _checked(found: Sequence[Submission], track: Track, profile: Profile) -> Mapping[str, Document]:
    documents = {each.test: each.alignment for each in found if each.alignment}
    if len(documents) < len(found):
        raise OmkgError("a submission has one alignment for each test case, but this has several runs")
    table = check_submissions(found, track, profile)
    if table.errors:
        more = [f"and {len(table.errors) - _MESSAGES:,} more"] if len(table.errors) > _MESSAGES else []
        raise OmkgError("\n".join([*table.errors[:_MESSAGES], *more]))
    if sum(table["size"]) > limits.UPLOAD_CELLS:
        raise OmkgError(f"a submission may have at most {limits.UPLOAD_CELLS:,} cells")
    return documents


def _copied(documents: Mapping[str, Document], draft: Path) -> CheckedFiles:
    draft.mkdir()
    paths = {}
    for number, (case, document) in enumerate(documents.items()):
        stem, extension = split_name(document.path.name)
        paths[case] = f"{number}.{extension if extension.isalnum() and len(extension) < 10 else 'txt'}"
        shutil.copyfile(document.path, draft / paths[case])
        for metadata in filter(
            Path.is_file, (document.path.with_name(stem + ending) for ending in _METADATA)
        ):
            shutil.copyfile(metadata, draft / f"{number}{_METADATA[0]}")
    return CheckedFiles(paths, {case: checksum(draft / path) for case, path in paths.items()})


def score_upload(
    reader: Reader, files: FileStore, name: str, team: str, documents: Mapping[str, Document]
) -> list[ScoredCase]:
    campaign = read_campaign(reader, name)
    ids = measure_ids(each for each in single_run_families(reader, campaign) if "sample" not in each.needs)
    return [
        score_case(
            ScoringJob(
                case,
                campaign.profile or Profile(),
                [(Submission(team, case.name, documents[case.name]), ids)],
                with_mistakes=True,
            )
        )
        for case in stored_track(reader, files, campaign.track, campaign.tests).cases
    ]
