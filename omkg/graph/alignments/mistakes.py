"""The kinds of a run's errors in the graph."""

from collections.abc import Iterator, Mapping
from itertools import islice

from omkg.graph.alignments.cells import alignment_iri, cell_iri, reference_iri
from omkg.graph.change import Change
from omkg.graph.terms import Iri, node
from omkg.model.alignment import Cell, Cells
from omkg.model.measure import property_name
from omkg.model.run import ERROR_KINDS, UNMATCHED, Mistake

# The kind is the link from an error to its counterpart, so one quad says both. With no counterpart there is none.
KIND_LINKS = {kind: f"omkg:{property_name(kind)}" for kind in ERROR_KINDS if kind != UNMATCHED}
_LINKS_AT_ONCE = 2000


def mistakes_iri(run: Iri) -> Iri:
    return alignment_iri(run) / "errors"


def put_mistakes(change: Change, run: Iri, test: Iri, wrong: Cells, mistakes: Mapping[Cell, Mistake]) -> None:
    """They reveal the reference, so they belong to the graph of the run's cells, and are withheld with it."""
    iri, alignment, reference = mistakes_iri(run), alignment_iri(run), reference_iri(test)

    def link(cell: Cell, kind: str, counterpart: Cell) -> str:
        own, other = (alignment, reference) if cell in wrong else (reference, alignment)
        return f"<{cell_iri(own, cell)}> {KIND_LINKS[kind]} <{cell_iri(other, counterpart)}> .\n"

    def statements() -> Iterator[str]:
        yield node(iri, "omkg:ErrorAnalysis", {"omkg:errorsOf": run})
        links = (link(cell, kind, other) for cell, (kind, other) in mistakes.items() if other)
        while piece := "".join(islice(links, _LINKS_AT_ONCE)):
            yield piece

    change.put(iri, [alignment], statements(), standalone=True)
