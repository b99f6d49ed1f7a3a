"""Several systems' alignments by test case, from files or from a stored campaign."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.alignment.memory import AlignmentLike, File, by_name, named_alignment
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.profile import Profile
from omkg.scoring.cases import task_of
from omkg.scoring.preparing import names_of, prepare
from omkg.scoring.remarks import notify_briefly
from omkg.workflows.campaigns.stored_files import stored_files


def campaign_in(subjects: Sequence[AlignmentLike]) -> str | None:
    """A lone name that is not a file is a campaign's."""
    lone = subjects[0] if len(subjects) == 1 else None
    return lone if isinstance(lone, str) and not os.path.isfile(lone) and os.sep not in lone else None


def tasks_of(
    subjects: Sequence[AlignmentLike],
    store: StoreLike,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: Profile | None = None,
) -> Iterator[MatchingTask]:
    """One task for some alignments, or one for each case of a campaign. Its peers are the alignments."""
    if not subjects:
        raise OmkgError("give some alignments, or a campaign")
    for_files = (reference, source, target, profile)
    if (campaign := campaign_in(subjects)) and all(given is None for given in for_files):
        yield from _stored_tasks(campaign, store)
        return
    task = prepare(reference, source, target, profile or Profile())
    columns = task.profile.columns
    alignments = [named_alignment(given, name, columns) for name, given in by_name(subjects, columns)]
    notify_briefly(f"{each.name}: {'; '.join(each.remarks)}" for each in alignments if each.remarks)
    yield _with_peers(task, dict(zip(names_of([each.name for each in alignments]), alignments, strict=True)))


def _stored_tasks(campaign: str, store: StoreLike) -> Iterator[MatchingTask]:
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.tracks.cases import stored_case
    from omkg.store.store import Store

    home = Store.at(store)
    reader, files = home.read(), stored_files(home, campaign) or {}
    stored = read_campaign(reader, campaign)
    for name, test in stored.tests.items():
        task = task_of(
            stored_case(reader, home.file_store, test), stored.profile or Profile(), lambda _: None
        )
        peers = {
            system: read_alignment(file, task.profile.columns)
            for (system, case), file in files.items()
            if case == name
        }
        yield _with_peers(replace(task, name=name), peers)


def _with_peers(task: MatchingTask, peers: Mapping[str, Alignment]) -> MatchingTask:
    return replace(task, load_peers=lambda: peers)


def peers_of(task: MatchingTask) -> Mapping[str, Alignment]:
    return task.load_peers() if task.load_peers else {}


def case_column(task: MatchingTask) -> dict[str, str]:
    return {"test": task.name} if task.name else {}
