"""Several systems' alignments by test case, from files or from a stored campaign."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from omkg.formats.alignments import read_alignment
from omkg.measures.task import Task
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.workflows.aids import stored_files
from omkg.workflows.score import Cells, File, as_alignment, prepare, rules, system_names
from omkg.workflows.scoring import task_of

if TYPE_CHECKING:
    from omkg.graph.store import Where


def campaign_in(subjects: Sequence[Cells]) -> str | None:
    """A lone name that is not a file is a campaign's."""
    lone = subjects[0] if len(subjects) == 1 else None
    return lone if isinstance(lone, str) and not os.path.isfile(lone) and os.sep not in lone else None


def tasks_of(
    subjects: Sequence[Cells],
    store: "Where",
    *,
    reference: Cells | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
) -> Iterator[Task]:
    """One task for some alignments, or one for each case of a campaign. Its peers are the alignments."""
    if not subjects:
        raise OmkgError("give some alignments, or a campaign")
    for_files = (reference, source, target, profile, threshold)
    if (campaign := campaign_in(subjects)) and all(given is None for given in for_files):
        yield from _stored_tasks(campaign, store)
        return
    task = prepare(reference, source, target, rules(profile or "default", threshold))
    alignments = [as_alignment(given, f"alignment {index}") for index, given in enumerate(subjects, 1)]
    for alignment in alignments:
        if alignment.oddities:
            notify(f"{alignment.name}: {'; '.join(alignment.oddities)}")
    yield _with_peers(
        task, dict(zip(system_names([each.name for each in alignments]), alignments, strict=True))
    )


def _stored_tasks(campaign: str, store: "Where") -> Iterator[Task]:
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.store import Store
    from omkg.graph.tracks import stored_case

    home = Store.at(store)
    reader, files = home.read(), stored_files(home, campaign) or {}
    stored = read_campaign(reader, campaign)
    for name, test in stored.tests.items():
        task = task_of(stored_case(reader, home.shelf, test), stored.profile or Profile(), lambda _: None)
        peers = {system: read_alignment(file) for (system, case), file in files.items() if case == name}
        yield _with_peers(replace(task, name=name), peers)


def _with_peers(task: Task, peers: Mapping[str, Alignment]) -> Task:
    return replace(task, load_peers=lambda: peers)


def peers_of(task: Task) -> Mapping[str, Alignment]:
    return task.load_peers() if task.load_peers else {}


def case_column(task: Task) -> dict[str, str]:
    return {"test": task.name} if task.name else {}
