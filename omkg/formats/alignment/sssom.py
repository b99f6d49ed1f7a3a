"""SSSOM/TSV mapping sets."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote

from omkg.formats.alignment.cells import assemble
from omkg.formats.alignment.columns import Body
from omkg.formats.alignment.relations import PREDICATES, relation
from omkg.formats.files import read_text, split_name
from omkg.formats.tabular.sheets import Sheet, heading
from omkg.model.alignment import DENIED, INCOMPATIBLE, NO_MATCH, Alignment, is_expression, namespace
from omkg.model.errors import FormatError, OmkgError
from omkg.model.namespaces import OMKG, OWL, RDF, RDFS, SKOS, SSSOM, XSD
from omkg.model.notices import notify, plural
from omkg.model.track import Document

_BUILT_IN = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
    "sssom": SSSOM,
    "linkml": "https://w3id.org/linkml/",
    "semapv": "https://w3id.org/semapv/vocab/",
}
_NO_TERM = SSSOM + "NoTermFound"
# Relations that have no predicate anywhere else, such as `?`.
_OWN_RELATION = OMKG + "relation-"
_REQUIRED = ("subject_id", "predicate_id", "object_id")


def header_row(sheet: Sheet) -> int | None:
    """Where the SSSOM header stands, if this is a mapping set."""
    for index, row in enumerate(sheet.rows[:5000]):
        if row and not row[0].startswith("#"):
            if len(set(map(heading, _REQUIRED)).intersection(map(heading, row))) > 1:
                return index
            if len(row) > 1 and "://" in row[1]:
                break
    return None


def read(sheet: Sheet, start: int, document: Document) -> Alignment:
    columns = {heading(text): index for index, text in enumerate(sheet.rows[start])}
    if absent := [name for name in _REQUIRED if heading(name) not in columns]:
        raise sheet.error(f"the column {absent[0]} is missing", start)
    body = Body.below(sheet, start + 1)
    prefixes = _BUILT_IN | _curie_map(sheet, start, document)
    sources, predicates, targets = (_expand(body, columns[heading(name)], prefixes) for name in _REQUIRED)
    modifiers = body.column(columns.get("predicatemodifier"))
    relations = [
        INCOMPATIBLE if NO_MATCH in (source, target) else _relation(predicate, modifier)
        for source, predicate, target, modifier in zip(sources, predicates, targets, modifiers, strict=True)
    ]
    return assemble(sheet.file, sources, targets, relations, body.confidences(columns.get("confidence")))


def _relation(predicate: str, modifier: str) -> str:
    own = predicate.startswith(_OWN_RELATION)
    symbol = relation(unquote(predicate.removeprefix(_OWN_RELATION)) if own else predicate)
    return DENIED + symbol if modifier.lower() == "not" else symbol


def _curie_map(sheet: Sheet, start: int, document: Document) -> dict[str, str]:
    import yaml

    # A spreadsheet pads these lines with empty fields, and the separator may occur inside them.
    lines = [" ".join(row).rstrip()[1:] for row in sheet.rows[:start] if row and row[0].startswith("#")]
    beside = document.path.with_name(split_name(document.path.name)[0] + ".sssom.yml")
    if not lines and beside.is_file():
        lines = read_text(Document.at(beside)).splitlines()
    try:
        metadata: Any = yaml.load(_curie_block(lines), yaml.BaseLoader) or {}
        return {prefix: iri.strip() for prefix, iri in (metadata.get("curie_map") or {}).items()}
    except (yaml.YAMLError, AttributeError, RecursionError):
        raise FormatError(sheet.file, "curie_map is not a YAML map of prefixes to IRIs") from None


def _curie_block(lines: list[str]) -> str:
    """Only curie_map decides what the cells are, so a fault in other metadata does not matter."""
    found = re.search(r"^( *)curie_map:.*(\n\1 .*|\n(?=\n))*", "\n".join(lines), re.MULTILINE)
    return found[0] if found else ""


def _expand(body: Body, index: int, prefixes: Mapping[str, str]) -> list[str]:
    column = body.entities(index, "identifier")
    expanded = {}
    for curie in dict.fromkeys(column):
        prefix, _, name = curie.partition(":")
        if not curie.isprintable():
            raise body.error(f"{curie!r} has a control character", column.index(curie), index)
        if prefix not in prefixes and not name.startswith("//"):
            raise body.error(f"the prefix {prefix!r} is not in curie_map", column.index(curie), index)
        iri = prefixes[prefix] + name if prefix in prefixes else curie
        expanded[curie] = NO_MATCH if iri == _NO_TERM else iri
    return [expanded[curie] for curie in column]


def write(alignment: Alignment) -> Iterator[str]:
    import hashlib
    import json

    if complex_ := sum(is_expression(cell[0]) or is_expression(cell[1]) for cell in alignment.cells):
        raise OmkgError(f"{alignment.name}: SSSOM cannot hold its {plural(complex_, 'complex cell')}")
    if any(not 0 <= confidence <= 1 for confidence in alignment.cells.values()):
        notify(f"{alignment.name}: confidences cut to the range 0 to 1, as SSSOM requires")
    prefixes = {iri: prefix for prefix, iri in _BUILT_IN.items()}
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow((*_REQUIRED, "predicate_modifier", "mapping_justification", "confidence"))
    for source, target, symbol, confidence in alignment:
        asserted = "=" if NO_MATCH in (source, target) else symbol.removeprefix(DENIED)
        curies = (_curie(iri, prefixes) for iri in (source, _predicate(asserted), target))
        modifier = "Not" if symbol.startswith(DENIED) else ""
        writer.writerow((*curies, modifier, "semapv:UnspecifiedMatching", min(1.0, max(0.0, confidence))))
    declared = [f"#  {name}: {json.dumps(iri)}\n" for iri, name in prefixes.items() if name not in _BUILT_IN]
    yield "#curie_map:\n" + "".join(declared) if declared else ""
    yield f"#mapping_set_id: urn:sha256:{hashlib.sha256(text.getvalue().encode()).hexdigest()}\n"
    yield f"#license: {SSSOM}license/unspecified\n"
    yield text.getvalue()


def _predicate(symbol: str) -> str:
    if symbol in PREDICATES:
        return PREDICATES[symbol][0]
    return symbol if "://" in symbol else _OWN_RELATION + quote(symbol, safe="")


def _curie(entity: str, prefixes: dict[str, str]) -> str:
    iri = _NO_TERM if entity == NO_MATCH else entity
    obo = re.match(r"http://purl\.obolibrary\.org/obo/([A-Za-z]+)_", iri)
    stem = obo[0] if obo else namespace(iri)
    if stem not in prefixes:
        words = re.findall(r"[A-Za-z]\w*", stem, re.ASCII)
        name = next((word for word in reversed(words) if word not in ("owl", "rdf", "http", "https")), "ns")
        prefixes[stem] = f"{name}_{len(prefixes)}" if name in prefixes.values() else name
    return f"{prefixes[stem]}:{iri[len(stem) :]}"
