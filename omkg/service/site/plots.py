"""Keeping the plots of an earlier write whose data has not changed, since drawing is most of the work."""

from collections.abc import Callable, Mapping
from functools import cache

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.digests import digest
from omkg.model.version import VERSION
from omkg.service.site.layout import Address
from omkg.views.plots.kinds import campaigns_drawn
from omkg.views.plots.series import dated_campaigns


class KeptPlots:
    """Each plot ends in a comment with a digest of what it was drawn from."""

    def __init__(self, reader: Reader, revisions: Mapping[str, str], earlier: Callable[[str], bytes]) -> None:
        """`revisions` has the commit that wrote each public graph, and `earlier` gives a file of the last write."""
        self._reader, self._revisions, self._earlier = reader, revisions, earlier
        self._state = cache(self._state_of)

    def plot(self, address: Address, name: str, draw: Callable[[], bytes]) -> bytes:
        stamp = f"<!-- drawn from {self._inputs(address)} -->\n".encode()
        earlier = self._earlier(name)
        return earlier if earlier.endswith(stamp) else draw() + stamp

    def _inputs(self, address: Address) -> str:
        kind = address.one("kind")
        drawn = campaigns_drawn(self._reader, kind, address.all("campaign"), address.all("system"))
        # A plot of the years also names the campaigns that it leaves out.
        others = dated_campaigns(self._reader) if kind == "years" else None
        return digest(VERSION, address, others, *map(self._state, drawn))

    def _state_of(self, campaign: str) -> str:
        """Of the campaign's graphs, and all that they belong to: systems, tools, test data and measures."""
        graphs = self._reader.dependents([campaign_names(self._reader)[campaign]]) | {VOCABULARY}
        added = graphs
        while (
            added := {up for graph in added for up in self._reader.values(graph, "omkg:belongsTo")} - graphs
        ):
            graphs = graphs | added
        return digest(*((graph, self._revisions.get(graph)) for graph in sorted(graphs)))
