"""What one commit will do."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pyoxigraph

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, NamedGraph

DEFAULT_BASE = Iri("http://127.0.0.1:8000/")


@dataclass
class Change:
    # The store as it was. The change's own graphs are not in it.
    reader: Reader = field(default_factory=lambda: Reader(pyoxigraph.Store(), DEFAULT_BASE))
    written: dict[Iri, NamedGraph] = field(default_factory=dict)
    removed: set[Iri] = field(default_factory=set)

    @property
    def base(self) -> Iri:
        return self.reader.base

    def put(
        self, iri: Iri, belongs_to: Iterable[Iri], statements: Iterable[str], standalone: bool = False
    ) -> None:
        """Write a named graph, in place of any with that IRI. Graphs that belong to it stay."""
        pieces = [statements] if isinstance(statements, str) else statements
        self.written[iri] = NamedGraph(iri, tuple(belongs_to), pieces, standalone)

    def remove(self, iri: str) -> None:
        """Remove a stored graph and all that belongs to it. What this change puts is still written."""
        self.removed |= self.reader.dependents([iri])

    def has(self, iri: str) -> bool:
        """Whether the graph will be there after the commit."""
        return iri in self.written or (iri not in self.removed and self.reader.has(iri))
