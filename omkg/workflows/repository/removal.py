"""Removing something, with all that depends on it."""

from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.notices import plural
from omkg.store.store import Store
from omkg.workflows.repository.lookup import find

_CHECKSUMS = "SELECT DISTINCT ?sha256 { ?checksum spdx:checksumValue ?sha256 }"


def remove(
    name: str,
    *,
    kind: str | None = None,
    system: str | None = None,
    cascade: bool = False,
    store: StoreLike = None,
) -> int:
    """Remove something, or one system from a campaign, with all that depends on it. Gives the graphs removed."""
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.campaigns.runs import read_runs

    home = Store.at(store)
    before = set(home.read().select(_CHECKSUMS).column("sha256"))
    with home.write() as change:
        reader = change.reader
        kind, iri = find(reader, name, "campaign" if system else kind)
        for doomed in (
            [run.iri for run in read_runs(reader, read_campaign(reader, name), system)] if system else [iri]
        ):
            change.remove(doomed)
        runs = change.removed.intersection(reader.select("SELECT ?run { ?run a omkg:Run }").column("run"))
        if runs and kind not in ("campaign", "harvest") and not cascade:
            raise OmkgError(
                f"{plural(len(runs), 'run')} would go with the {kind} {name}; `cascade=True` allows that"
            )
        removed = len(change.removed)
        del reader
    with home.generations.locked():
        home.file_store.discard(before - set(home.read().select(_CHECKSUMS).column("sha256")))
    return removed
