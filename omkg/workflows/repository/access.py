"""Withholding and releasing."""

from typing import Literal

from omkg.graph.access import set_blind, set_private
from omkg.graph.tracks.cases import stored_checksums
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.store.store import Store
from omkg.workflows.repository.lookup import find


def set_access(
    name: str,
    level: Literal["public", "blind", "private"],
    *,
    kind: str | None = None,
    store: StoreLike = None,
) -> None:
    """`blind` shows a campaign's or a track's scores, but not its references or any cells. `public` releases both."""
    if level not in ("public", "blind", "private"):
        raise unknown("level of access", level, ("public", "blind", "private"))
    home = Store.at(store)
    home.read()
    with home.write() as change:
        kind, iri = find(change.reader, name, kind)
        if level == "blind" and kind not in ("campaign", "track"):
            raise OmkgError(f"only a campaign or a track can be blind, and {name} is a {kind}")
        set_private(change, iri, level == "private")
        tests = change.reader.select("SELECT ?test { $owner omkg:testCase|^dcat:inSeries ?test }", owner=iri)
        for test in tests.column("test") if level != "private" else ():
            set_blind(change, test, stored_checksums(change.reader, test).get("reference"), level == "blind")
