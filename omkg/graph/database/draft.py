"""The next generation while it is being written."""

from bisect import bisect_left
from collections.abc import Iterable

import pyoxigraph
from pyoxigraph import NamedNode

from omkg.graph.change import Change
from omkg.graph.database.loading import Texts, load
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation.shapes import core_violations, refuse, stored_violations
from omkg.model.notices import progress

# Starts the revision of a graph that the public side made itself.
MADE_IN_PUBLIC = "public-"


class DraftGeneration:
    """A database that takes one change after another, each of which sees the earlier ones."""

    def __init__(
        self,
        database: pyoxigraph.Store,
        base: Iri,
        revisions: dict[str, str],
        revision: str,
        *,
        validate: bool = True,
    ) -> None:
        self.base, self.reader = base, Reader(database, base)
        # The revision of each graph. Those that a change writes get `revision`.
        self.revisions = dict(revisions)
        self._revision, self._validate = revision, validate
        self._touched: list[str] = []

    def change(self) -> Change:
        return Change(self.reader)

    def apply(self, change: Change) -> None:
        """Load the change, and refuse it if it breaks the shapes."""
        self.remove(change.removed | change.written.keys())
        if not change.written:
            return
        texts = load(
            self.reader.database,
            progress(change.written.values(), "Storing", len(change.written)),
            self._check,
        )
        self.revisions |= dict.fromkeys(change.written, self._revision)
        self.touch(change.written)
        if self._validate:
            self._check_together(texts)

    def remove(self, graphs: Iterable[str]) -> None:
        present = [graph for graph in graphs if graph in self.revisions]
        for graph in present:
            # The clone may have been made without it.
            if self.reader.has(graph):
                self.reader.database.remove_graph(NamedNode(graph))
            del self.revisions[graph]
        self.touch(present)

    def touch(self, graphs: Iterable[str]) -> None:
        """Note that what rests on these graphs may be out of date."""
        # Sorting two sorted runs is one merge.
        self._touched = sorted(self._touched + sorted(graphs))

    def touched(self, iri: str) -> bool:
        """Whether the graph, or one whose IRI lies under it, was written or removed."""
        under = bisect_left(self._touched, f"{iri}/")
        return self.wrote(iri) or "".join(self._touched[under : under + 1]).startswith(f"{iri}/")

    def wrote(self, iri: str) -> bool:
        """Whether this very graph was written or removed."""
        at = bisect_left(self._touched, iri)
        return self._touched[at : at + 1] == [iri]

    def flush(self) -> None:
        self.reader.database.flush()

    def _check(self, turtle: str) -> None:
        if self._validate:
            refuse(core_violations(turtle))

    def _check_together(self, texts: Texts) -> None:
        def text_of(graph: str) -> str:
            # The database gives blank nodes other labels.
            return self.reader.text(graph) if "_:" in (text := texts.get(graph)) else text

        # It also rewrites literals, so a refusal rests on what it holds.
        graphs = texts.graphs()
        if list(stored_violations(self.reader, progress(graphs, "Validating", len(graphs)), text_of)):
            refuse(stored_violations(self.reader, graphs))
