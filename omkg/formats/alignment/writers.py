"""The formats that omkg writes alignments in."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from omkg.formats.alignment import annotations, axioms, delimited, sssom_writing
from omkg.formats.alignment import xml as alignment_xml
from omkg.model.alignment import Alignment


@dataclass(frozen=True)
class Writer:
    suffixes: tuple[str, ...]
    media_type: str
    # Takes the alignment and the kind of each entity, as far as known.
    write: Callable[[Alignment, Mapping[str, str]], Iterable[str]]
    # What of the alignment's file this format has no place for.
    losses: Callable[[Alignment], Iterable[str]]


WRITERS = {
    "alignment": Writer(
        (".rdf", ".xml"),
        "application/rdf+xml",
        lambda cells, _: alignment_xml.write(cells),
        annotations.beyond_annotations,
    ),
    "sssom": Writer(
        (".sssom.tsv",),
        "text/tab-separated-values",
        lambda cells, _: sssom_writing.write(cells),
        lambda _: (),
    ),
    "tsv": Writer(
        (".tsv",),
        "text/tab-separated-values",
        lambda cells, _: delimited.write(cells),
        annotations.beyond_cells,
    ),
    "owl": Writer((".ttl", ".owl"), "text/turtle", axioms.write, annotations.beyond_annotations),
}
