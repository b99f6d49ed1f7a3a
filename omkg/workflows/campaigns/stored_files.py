"""The alignment files of a stored campaign's runs."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.track import UNREADABLE, Document

if TYPE_CHECKING:
    from omkg.graph.campaigns.runs import StoredRun


def stored_files(where: StoreLike, campaign: str | None) -> dict[tuple[str, str], Document] | None:
    """Each system's first readable alignment for each test case of a campaign."""
    if campaign is None:
        return None
    from omkg.store.store import Store

    store = Store.at(where)
    _, firsts = _runs(store, campaign)
    files = {
        key: document
        for key, run in firsts.items()
        if (document := run.submission(store.file_store).alignment)
    }
    if not files:
        raise OmkgError(f"the campaign {campaign} holds no alignments")
    return files


def unreadable_cases(where: StoreLike, campaign: str) -> set[tuple[str, str]]:
    """Each system and test case for which the campaign has an unreadable file, and no other."""
    runs, firsts = _runs(where, campaign)
    return {run.key[:2] for run in runs if run.status == UNREADABLE} - firsts.keys()


def _runs(
    where: StoreLike, campaign: str
) -> "tuple[Sequence[StoredRun], Mapping[tuple[str, str], StoredRun]]":
    """All of the campaign's runs, and each system's first readable one on each case."""
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.campaigns.runs import first_alignments, read_runs
    from omkg.store.store import Store

    with Store.at(where).read() as reader:
        runs = read_runs(reader, read_campaign(reader, campaign))
    return runs, first_alignments(runs)
