"""What every alignment reader ends with: columns become distinct cells, with remarks on what is unusual."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from omkg.formats.alignment.relations import is_known
from omkg.model.alignment import Alignment, Cell
from omkg.model.excerpts import quoted
from omkg.model.notices import plural


@dataclass
class Collector:
    """Takes a large file's cells a batch at a time, while each batch is still in the processor's cache."""

    name: str
    cells: dict[Cell, float] = field(default_factory=dict)
    # Every row's cell and confidence, once some cell has been repeated.
    written: tuple[list[Cell], list[float]] | None = None
    graded: bool = True
    decided: bool = False
    relations: set[str] = field(default_factory=set)
    # Whether some confidence lies outside 0 to 1.
    unbounded: bool = False

    def add(
        self,
        sources: Sequence[str],
        targets: Sequence[str],
        relations: Sequence[str],
        confidences: Sequence[float],
    ) -> None:
        """A repeated cell keeps its highest confidence."""
        if not sources:
            return
        keys, before = list(zip(sources, targets, relations, strict=True)), len(self.cells)
        kept = list(map(self.cells.setdefault, keys, confidences))
        if len(self.cells) < before + len(keys):
            self.written = self.written or (
                list(islice(self.cells, before)),
                list(islice(self.cells.values(), before)),
            )
            for key, confidence, earlier in zip(keys, confidences, kept, strict=True):
                if confidence > earlier and confidence > self.cells[key]:
                    self.cells[key] = confidence
        if self.written:
            self.written[0].extend(keys)
            self.written[1].extend(confidences)
        self.relations.update(relations)
        self.unbounded = self.unbounded or min(confidences) < 0 or max(confidences) > 1

    def alignment(
        self,
        source_iri: str = "",
        target_iri: str = "",
        remarks: Sequence[str] = (),
        unkept: Sequence[str] = (),
    ) -> Alignment:
        return Alignment(
            self.cells,
            self.name,
            source_iri,
            target_iri,
            (*remarks, *self._remarks()),
            self.relations == {"="},
            unkept=tuple(unkept),
            written=self.written,
            graded=self.graded,
            decided=self.decided,
        )

    def _remarks(self) -> Iterator[str]:
        if self.written:
            yield f"{plural(len(self.written[0]) - len(self.cells), 'repeated cell')} counted once"
        if self.unbounded and (outside := sum(not 0 <= value <= 1 for value in self.cells.values())):
            yield f"{plural(outside, 'confidence')} outside 0 to 1"
        if strange := sorted(symbol for symbol in self.relations if not is_known(symbol)):
            yield f"unknown relation {', '.join(map(quoted, strange[:3]))} kept as written"
