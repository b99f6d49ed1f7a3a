"""What a mapping set says besides its cells: as the annotations that RDF formats hold, or as what is lost."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from omkg.formats.alignment.slots import BUILT_IN, DESCRIBING, REQUIRED, holds_references, property_of
from omkg.formats.tabular.writing import as_typed
from omkg.model.alignment import Alignment, Cell, MappingSet

# A property's IRI, its value, and whether that is an IRI too.
Annotation = tuple[str, str, bool]

NO_SET = MappingSet({}, {}, (), (), ())
_IN_CELLS = frozenset((*REQUIRED, "predicate_modifier", "confidence"))
_ANNOTATING = frozenset((*DESCRIBING, "similarity_score"))
_LABELS = ("subject_label", "object_label")


def stated_records(alignment: Alignment) -> Iterator[tuple[Cell | None, dict[str, str]]]:
    """The mapping set's records, but for those whose cell has been removed since."""
    whole = alignment.mapping_set or NO_SET
    for cell, row in zip(whole.cells, whole.rows, strict=True):
        if cell is None or cell in alignment.cells:
            yield cell, {slot: as_typed(text.strip()) for slot, text in zip(whole.slots, row, strict=False)}


def cell_annotations(alignment: Alignment) -> dict[Cell, list[Annotation]]:
    """What the file says of each cell besides its entities, relation and confidence."""
    prefixes = BUILT_IN | dict((alignment.mapping_set or NO_SET).prefixes)
    found: dict[Cell, dict[Annotation, None]] = {}
    for cell, record in stated_records(alignment):
        if cell:
            described = {slot: text for slot, text in record.items() if slot in _ANNOTATING}
            found.setdefault(cell, {}).update(dict.fromkeys(_annotations(described, prefixes)))
    for cell in alignment.cells.keys() - found.keys() if alignment.labels else ():
        labels = {slot: alignment.labels.get(entity, "") for slot, entity in zip(_LABELS, cell, strict=False)}
        found[cell] = dict.fromkeys(_annotations(labels, prefixes))
    return {cell: list(annotations) for cell, annotations in found.items()}


def set_annotations(alignment: Alignment) -> list[Annotation]:
    """The licence, and all else that the file says of the whole set."""
    whole = alignment.mapping_set or NO_SET
    simple = {slot: value for slot, value in whole.metadata.items() if _is_simple(slot, value)}
    return list(_annotations(simple, BUILT_IN | dict(whole.prefixes)))


def _is_simple(slot: str, value: Any) -> bool:
    values = value if isinstance(value, list) else [value]
    return bool(re.fullmatch("[a-z][a-z_]*", slot)) and not any(
        isinstance(each, dict | list) for each in values
    )


def _annotations(record: Mapping[str, Any], prefixes: Mapping[str, str]) -> Iterator[Annotation]:
    for slot, value in record.items():
        refers = holds_references(slot)
        values = value if isinstance(value, list) else str(value).split("|") if refers else [value]
        for text in filter(None, map(str, values)):
            prefix, _, name = text.partition(":")
            iri = prefixes[prefix] + name if prefix in prefixes else text
            is_iri = refers and bool(re.fullmatch(r"https?://[\w/#.:~=?&%+-]+", iri, re.ASCII))
            yield property_of(slot), iri if is_iri else text, is_iri


def beyond_annotations(alignment: Alignment) -> Iterator[str]:
    """What of a mapping set is neither a cell nor an annotation."""
    whole = alignment.mapping_set or NO_SET
    yield from (slot for slot in _filled(whole) if slot not in _IN_CELLS and slot not in _ANNOTATING)
    yield from (slot for slot, value in whole.metadata.items() if not _is_simple(slot, value))


def beyond_cells(alignment: Alignment) -> Iterator[str]:
    """What of a mapping set is neither a cell nor a label."""
    whole = alignment.mapping_set or NO_SET
    yield from (slot for slot in _filled(whole) if slot not in _IN_CELLS and slot not in _LABELS)
    yield from whole.metadata


def _filled(whole: MappingSet) -> Iterator[str]:
    return (slot for at, slot in enumerate(whole.slots) if any(any(row[at : at + 1]) for row in whole.rows))
