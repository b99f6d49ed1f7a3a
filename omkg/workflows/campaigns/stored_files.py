"""The alignment files of a stored campaign's runs."""

from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.track import OK, Document


def stored_files(where: StoreLike, campaign: str | None) -> dict[tuple[str, str], Document] | None:
    """Each system's first readable alignment for each test case of a campaign."""
    if campaign is None:
        return None
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.campaigns.runs import read_runs
    from omkg.store.store import Store

    store = Store.at(where)
    reader = store.read()
    files: dict[tuple[str, str], Document] = {}
    for run in read_runs(reader, read_campaign(reader, campaign)):
        if run.sha256 and run.status == OK and run.key[:2] not in files:
            files[run.key[:2]] = store.file_store.get(run.sha256, f"{run.system_name} on {run.test_name}")
    if not files:
        raise OmkgError(f"the campaign {campaign} holds no alignments")
    return files
