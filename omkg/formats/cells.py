"""What every alignment reader ends with: columns become distinct cells, and oddities are noted."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from omkg.formats.relations import is_known
from omkg.model.alignment import Alignment
from omkg.model.notices import plural


def assemble(
    name: str,
    sources: Sequence[str],
    targets: Sequence[str],
    relations: Sequence[str],
    confidences: Sequence[float],
    oddities: Iterable[str] = (),
) -> Alignment:
    cells = dict(zip(zip(sources, targets, relations, strict=True), confidences, strict=True))
    noted = list(oddities)
    if repeats := len(sources) - len(cells):
        noted.append(f"{plural(repeats, 'repeated cell')} counted once")
        if min(confidences) < max(confidences):
            rows = zip(sources, targets, relations, confidences, strict=True)
            for source, target, relation, confidence in rows:
                if confidence > cells[source, target, relation]:
                    cells[source, target, relation] = confidence
    if cells and (min(confidences) < 0 or max(confidences) > 1):
        outside = sum(not 0 <= confidence <= 1 for confidence in cells.values())
        noted.append(f"{plural(outside, 'confidence')} outside 0 to 1")
    if strange := sorted(symbol for symbol in set(relations) if not is_known(symbol)):
        noted.append(f"unknown relation {', '.join(map(repr, strange[:3]))} kept as written")
    return Alignment(cells, name, oddities=tuple(noted))


def between(alignment: Alignment, source_iri: str, target_iri: str) -> Alignment:
    return replace(alignment, source_iri=source_iri, target_iri=target_iri)
