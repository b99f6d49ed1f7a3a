"""Correspondences and alignments."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

# Source, target and relation: what makes two correspondences the same.
# A plain tuple, because a million of them must be built and compared in a second.
Cell = tuple[str, str, str]
# Each cell with its confidence.
Cells = Mapping[Cell, float]

EQUIVALENT, NARROWER, BROADER, INCOMPATIBLE, UNKNOWN = "=", "<", ">", "%", "?"
# A relation that SSSOM denies with the modifier `Not` is written with this prefix.
DENIED = "not "
# The missing side of a cell that says "this entity has no match".
NO_MATCH = "null"

OBO = "http://purl.obolibrary.org/obo/"
_OBO_SPACE = re.compile(re.escape(OBO) + r"[A-Za-z][A-Za-z0-9]*(?:_[A-Z]+)?_(?!.*[#/])")
_CONVERSES = {"<": ">", "InstanceOf": "HasInstance", "PartOf": "HasA", "~>": "<~", "<=": ">="}
_CONVERSES |= {back: forth for forth, back in _CONVERSES.items()}
_CONVERSES |= {DENIED + forth: DENIED + back for forth, back in _CONVERSES.items()}


class Correspondence(NamedTuple):
    """A relation between two entities, each an IRI or an EDOAL expression in canonical XML."""

    source: str
    target: str
    relation: str = EQUIVALENT
    confidence: float = 1.0


@dataclass(frozen=True)
class MappingSet:
    """All that an SSSOM file says, for writing it again."""

    prefixes: Mapping[str, str]
    # The set's own slots, such as its licence.
    metadata: Mapping[str, Any]
    slots: Sequence[str]
    # Each mapping's values as written, and its cell. A mapping of a literal has none.
    rows: Sequence[Sequence[str]]
    cells: Sequence[Cell | None]


@dataclass(frozen=True)
class Alignment:
    """Distinct cells, each with its confidence."""

    cells: Mapping[Cell, float] = field(default_factory=dict, repr=False)
    name: str = field(default="alignment", compare=False)
    source_iri: str = field(default="", compare=False)
    target_iri: str = field(default="", compare=False)
    remarks: tuple[str, ...] = field(default=(), compare=False)
    # True if a reader saw that every relation is `=`, which spares scoring a pass over the cells.
    only_equivalences: bool = field(default=False, compare=False, repr=False)
    # False where the format states mappings with no source and target side, as SSSOM and OWL do.
    directed: bool = field(default=True, compare=False, repr=False)
    # What the file calls its entities.
    labels: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    mapping_set: MappingSet | None = field(default=None, compare=False, repr=False)
    # The file's columns and annotations that bear on no score, and are not held here.
    unkept: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # Where the file repeats a cell, as rankings in blocks do: every row's cell, and every row's confidence.
    written: tuple[Sequence[Cell], Sequence[float]] | None = field(default=None, compare=False, repr=False)
    # False for a table with no confidences.
    graded: bool = field(default=True, compare=False, repr=False)
    # True where the file says yes or no to each cell, even if it is always yes.
    decided: bool = field(default=False, compare=False, repr=False)
    # What an EDOAL file says that its named entities are: Class, Relation, Property or Instance.
    categories: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, correspondences: Iterable[Sequence[Any]], name: str = "alignment") -> "Alignment":
        """From trusted correspondences. A repeated cell keeps its highest confidence."""
        cells: dict[Cell, float] = {}
        for fields in correspondences:
            source, target, relation, confidence = Correspondence(*fields)
            cell = (source, target, relation)
            cells[cell] = max(confidence, cells.get(cell, confidence))
        return cls(cells, name)

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Correspondence]:
        return (Correspondence(*cell, confidence) for cell, confidence in self.cells.items())

    def rows(self) -> Iterable[tuple[Cell, float]]:
        """Each cell with its confidence, as often and in the order that the file has them."""
        return zip(*self.written, strict=True) if self.written else self.cells.items()

    def relations(self) -> set[str]:
        return {EQUIVALENT} if self.only_equivalences else {relation for _, _, relation in self.cells}

    def turned(self) -> "Alignment":
        """The same statements, read from the target to the source."""
        cells = {turn(cell): confidence for cell, confidence in self.cells.items()}
        return replace(
            self, cells=cells, written=None, source_iri=self.target_iri, target_iri=self.source_iri
        )

    def above(self, threshold: float) -> "Alignment":
        """The cells whose confidence is at least the threshold."""
        return replace(self, cells={cell: value for cell, value in self.cells.items() if value >= threshold})


def turn(cell: Cell) -> Cell:
    source, target, relation = cell
    return target, source, _CONVERSES.get(relation, relation)


def is_expression(entity: str) -> bool:
    return entity.startswith("<edoal:")


def local_name(iri: str) -> str:
    return iri[max(iri.rfind("#"), iri.rfind("/")) + 1 :] or iri


def namespace(iri: str) -> str:
    return iri[: max(iri.rfind("#"), iri.rfind("/")) + 1] or iri[: iri.find(":") + 1]


def id_space(iri: str) -> str:
    """The namespace, or an OBO ontology's own part of the one that they all share."""
    obo = _OBO_SPACE.match(iri)
    return obo[0] if obo else namespace(iri)
