"""Reading SSSOM mapping sets: as TSV, and as the records that its JSON and RDF forms give."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from omkg.formats.alignment import roles, rows
from omkg.formats.alignment.cells import Collector
from omkg.formats.alignment.columns import Body, holds_data
from omkg.formats.alignment.relations import relation
from omkg.formats.alignment.roles import ColumnRoles
from omkg.formats.alignment.slots import BUILT_IN, DESCRIBING, NO_TERM, OWN_RELATION, REQUIRED, slot_named
from omkg.formats.files import read_text, split_name
from omkg.formats.tabular.sheets import Sheet, heading
from omkg.formats.tabular.writing import as_typed
from omkg.model.alignment import DENIED, NO_MATCH, Alignment, MappingSet
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted
from omkg.model.notices import plural
from omkg.model.roles import NamedRoles
from omkg.model.track import Document

_SCORES = ("confidence", "similarity_score", "semantic_similarity_score")
_ROLES = {"subject_id": "source", "object_id": "target", "predicate_id": "relation"}
_METADATA = re.compile(r"#\s*(curie_map|mapping_set_id):")


def is_header(titles: Sequence[str]) -> bool:
    return len(set(map(heading, REQUIRED)).intersection(map(heading, titles))) > 1


def header_row(sheet: Sheet) -> int | None:
    """Where the SSSOM header stands, if this is a mapping set. One with no mappings may end before it."""
    for index, row in enumerate(sheet.rows[:5000]):
        if row and not row[0].startswith("#"):
            if is_header(row):
                return index
            if len(row) > 1 and "://" in row[1]:
                return None
    described = any(row and _METADATA.match(row[0]) for row in sheet.rows[:5000])
    return len(sheet.rows) if described and not any(map(holds_data, sheet.rows)) else None


def is_mapping_set(document: Mapping[Any, Any]) -> bool:
    """Whether it is SSSOM's JSON."""
    listed = document.get("mappings")
    if isinstance(listed, list) and listed:
        return isinstance(listed[0], Mapping) and is_header(list(map(str, listed[0])))
    return "mapping_set_id" in document or "curie_map" in document


def read(sheet: Sheet, start: int, document: Document, named: NamedRoles) -> Alignment:
    titles = sheet.rows[start] if start < len(sheet.rows) else REQUIRED
    body = Body.below(sheet, start + 1)
    body.check_shape(titles)
    lines = _metadata_lines(sheet, start, document)
    whole = _yaml("\n".join(lines))
    # Only curie_map decides what the cells are, so a fault in other metadata does not matter.
    metadata = _yaml(_curie_block(lines)) if whole is None else whole
    if metadata is None:
        raise FormatError(sheet.file, "curie_map is not a YAML map of prefixes to IRIs")
    alignment = read_rows(titles, body, metadata, named)
    return replace(alignment, unkept=("metadata that is not YAML",)) if whole is None else alignment


def read_records(
    mappings: Sequence[Mapping[str, Any]], metadata: Mapping[str, Any], name: str, named: NamedRoles
) -> Alignment:
    """A slot with several values is written as in TSV."""
    from omkg.formats.tabular.records import of_records

    joined = [
        {
            slot: "|".join(map(str, value)) if isinstance(value, list) else value
            for slot, value in each.items()
        }
        for each in mappings
    ]
    sheet = of_records(joined, name)
    own = {slot: value for slot, value in metadata.items() if slot != "mappings" and not slot.startswith("@")}
    own.setdefault("curie_map", _context(metadata.get("@context")))
    return read_rows(sheet.rows[0] or REQUIRED, Body(sheet, sheet.rows[1:]), own, named)


def read_rows(titles: Sequence[str], body: Body, metadata: Mapping[str, Any], named: NamedRoles) -> Alignment:
    slots = [slot_named(title) for title in titles]
    prefixes, literal = _prefixes(metadata, body.sheet.file), _literal_rows(body, slots, metadata)
    mapped = Body(body.sheet, [row for row, left in zip(body.rows, literal, strict=True) if not left])
    collector = Collector(body.sheet.file)
    sources, targets, relations, confidences = (
        _cells(mapped, slots, BUILT_IN | prefixes, named) if mapped.rows else ([], [], [], [])
    )
    collector.add(sources, targets, relations, confidences)
    cells = zip(sources, targets, relations, strict=True)
    own = {slot: value for slot, value in metadata.items() if slot != "curie_map"}
    left_out = f"{plural(sum(literal), 'mapping')} of a literal, not an entity, left out"
    return replace(
        collector.alignment(remarks=[left_out] if any(literal) else []),
        directed=False,
        labels=_labels(mapped, slots, "subject_label", sources)
        | _labels(mapped, slots, "object_label", targets),
        mapping_set=MappingSet(
            prefixes, own, slots, body.rows, [None if left else next(cells) for left in literal]
        ),
    )


def _cells(
    body: Body, slots: list[str], prefixes: Mapping[str, str], named: NamedRoles
) -> tuple[list[str], list[str], list[str], list[float]]:
    """Each row's source, target, relation and confidence."""
    layout = _layout(slots, body, named)
    sources, predicates, targets = (_expand(body, slots.index(slot), prefixes) for slot in REQUIRED)
    relations = rows.decided(sources, targets, _relations(body, slots, predicates), body, layout)
    return sources, targets, relations, _confidences(body, slots, layout, named)


def _layout(slots: list[str], body: Body, named: NamedRoles) -> ColumnRoles:
    """SSSOM says what its own slots are. Any other column is judged as in a plain table."""
    if absent := [slot for slot in REQUIRED if slot not in slots]:
        raise FormatError(body.sheet.file, f"the column {absent[0]} is missing")
    own = dict.fromkeys((*DESCRIBING, *_SCORES, "predicate_modifier"), "ignore") | _ROLES
    if "confidence" not in (roles.named_role(slot, named) for slot in slots):
        filled = (slot for slot in _SCORES if slot in slots and any(body.column(slots.index(slot))))
        own |= dict.fromkeys(list(filled)[:1], "confidence")
    stated = {slot: roles.named_role(slot, named) for slot in slots if slot not in REQUIRED}
    chosen = {slot: role for slot in slots if (role := stated.get(slot) or own.get(slot))}
    return roles.assign(slots, body, chosen)


def _confidences(body: Body, slots: list[str], layout: ColumnRoles, named: NamedRoles) -> list[float]:
    """A mapping with no confidence has its similarity score instead."""
    values, index = rows.confidences(body, layout, len(body.rows)), layout.columns.get("confidence")
    if (
        index is None
        or "similarity_score" not in layout.unkept
        or roles.named_role("similarity_score", named)
    ):
        return values
    similar = body.confidences(slots.index("similarity_score"))
    return [
        own if text else other for text, own, other in zip(body.column(index), values, similar, strict=True)
    ]


def _literal_rows(body: Body, slots: list[str], metadata: Mapping[str, Any]) -> list[bool]:
    literal = [False] * len(body.rows)
    for slot in ("subject_type", "object_type"):
        default = stated if isinstance(stated := metadata.get(slot), str) else ""
        if slot in slots or default:
            types = (text or default for text in _column(body, slots, slot))
            literal = [
                was or text.lower().endswith("literal") for was, text in zip(literal, types, strict=True)
            ]
    return literal


def _column(body: Body, slots: list[str], slot: str) -> list[str]:
    return body.column(slots.index(slot) if slot in slots else None)


def _labels(body: Body, slots: list[str], slot: str, entities: list[str]) -> dict[str, str]:
    named = zip(entities, _column(body, slots, slot), strict=True)
    return {entity: label if label[0] != "'" else as_typed(label) for entity, label in named if label}


def _relations(body: Body, slots: list[str], predicates: list[str]) -> list[str]:
    modifiers = _column(body, slots, "predicate_modifier")
    for text in set(modifiers) - {""}:
        if text.lower() != "not":
            cause = f"the predicate_modifier is Not or empty, not {quoted(text)}"
            raise body.error(cause, modifiers.index(text), slots.index("predicate_modifier"))
    symbols = {
        iri: relation(unquote(iri.removeprefix(OWN_RELATION)) if iri.startswith(OWN_RELATION) else iri)
        for iri in set(predicates)
    }
    return [
        DENIED + symbols[iri] if text else symbols[iri]
        for iri, text in zip(predicates, modifiers, strict=True)
    ]


def _metadata_lines(sheet: Sheet, start: int, document: Document) -> list[str]:
    """From above the header, or else from a file beside this one."""
    lines = [_line(row, sheet.separator) for row in sheet.rows[:start] if row and row[0].startswith("#")]
    stem = split_name(document.path.name)[0]
    for beside in (document.path.with_name(f"{stem}.sssom.{suffix}") for suffix in ("yml", "yaml")):
        if not lines and beside.is_file():
            lines = read_text(Document.at(beside)).splitlines()
    return lines


def _yaml(text: str) -> dict[str, Any] | None:
    import yaml

    try:
        parsed = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


def _line(row: list[str], separator: str) -> str:
    """A spreadsheet pads these lines with empty fields, and the separator may occur inside them."""
    return (f"{separator.strip()} ".join(filter(None, row))).rstrip()[1:]


def _curie_block(lines: list[str]) -> str:
    found = re.search(r"^( *)curie_map:.*(\n\1 .*|\n(?=\n))*", "\n".join(lines), re.MULTILINE)
    return found[0] if found else ""


def _context(context: Any) -> dict[str, str]:
    """The prefixes of a JSON-LD context, which older writers give instead of a curie_map."""
    terms = context.items() if isinstance(context, Mapping) else ()
    stems = {
        key: term.get("@id") if isinstance(term, Mapping) else term for key, term in terms if key[:1] != "@"
    }
    return {prefix: iri for prefix, iri in stems.items() if isinstance(iri, str) and "://" in iri}


def _prefixes(metadata: Mapping[str, Any], file: str) -> dict[str, str]:
    stated = metadata.get("curie_map") or {}
    if not isinstance(stated, Mapping) or not all(isinstance(iri, str) for iri in stated.values()):
        raise FormatError(file, "curie_map is not a map of prefixes to IRIs")
    return {prefix: iri.strip() for prefix, iri in stated.items()}


def _expand(body: Body, index: int, prefixes: Mapping[str, str]) -> list[str]:
    column = body.entities(index, "identifier")
    if not "".join(column).isprintable():
        position = next(at for at, curie in enumerate(column) if not curie.isprintable())
        raise body.error(f"{quoted(column[position])} has a control character", position, index)
    expanded = {}
    for curie in dict.fromkeys(column):
        prefix, _, name = curie.partition(":")
        if prefix in prefixes and name[:2] != "//":
            iri = prefixes[prefix] + name
        elif prefix == "urn" or name[:2] == "//":
            iri = curie
        else:
            raise body.error(f"the prefix {quoted(prefix)} is not in curie_map", column.index(curie), index)
        expanded[curie] = NO_MATCH if iri == NO_TERM else iri
    return list(map(expanded.__getitem__, column))
