"""Writing SSSOM/TSV."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from omkg.formats.alignment.annotations import NO_SET, stated_records
from omkg.formats.alignment.relations import PREDICATES
from omkg.formats.alignment.slots import (
    BUILT_IN,
    NO_TERM,
    OWN_RELATION,
    REQUIRED,
    holds_references,
)
from omkg.formats.tabular.writing import delimited_lines
from omkg.model.alignment import DENIED, NO_MATCH, Alignment, Cell, id_space, is_expression
from omkg.model.errors import OmkgError
from omkg.model.namespaces import SSSOM
from omkg.model.notices import notify, plural

_UNSPECIFIED = "semapv:UnspecifiedMatching"
_ORDER = ("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label")


class _Prefixes:
    """A set's own prefixes, and new ones for the IRIs that those do not cover."""

    def __init__(self, stated: Mapping[str, str]) -> None:
        self.declared = dict(stated)
        self.names = {iri: prefix for prefix, iri in (BUILT_IN | self.declared).items()}
        self.longest_first = sorted(filter(None, stated.values()), key=len, reverse=True)

    def curie(self, entity: str) -> str:
        iri = NO_TERM if entity == NO_MATCH else entity
        stem = next(filter(iri.startswith, self.longest_first), None) or id_space(iri)
        if stem not in self.names:
            words = [word.rstrip("_") for word in re.findall(r"[A-Za-z]\w*", stem, re.ASCII)]
            name = next((w for w in reversed(words) if w not in ("owl", "rdf", "http", "https")), "ns")
            name = f"{name}_{len(self.names)}" if name in self.declared or name in BUILT_IN else name
            self.names[stem], self.declared[name] = name, stem
        return f"{self.names[stem]}:{iri[len(stem) :]}"

    def compact(self, slot: str, text: str) -> str:
        """SSSOM's RDF form has whole IRIs where TSV has CURIEs."""
        if not holds_references(slot) or slot == "mapping_set_id" or "://" not in text:
            return text
        return "|".join(self.curie(value) if "://" in value else value for value in text.split("|"))


def write(alignment: Alignment) -> Iterator[str]:
    import hashlib

    if complex_ := sum(is_expression(cell[0]) or is_expression(cell[1]) for cell in alignment.cells):
        raise OmkgError(f"{alignment.name}: SSSOM cannot hold its {plural(complex_, 'complex cell')}")
    whole = alignment.mapping_set or NO_SET
    prefixes = _Prefixes(whole.prefixes)
    records = [
        {slot: prefixes.compact(slot, text) for slot, text in record.items()}
        for _, record in stated_records(alignment)
    ]
    records += _new_records(alignment, set(whole.cells), prefixes)
    used = {slot for record in records for slot, value in record.items() if value != ""} | set(REQUIRED)
    fresh = (slot for slot in (*_ORDER, "mapping_justification", "confidence") if slot in used)
    slots = [slot for slot in dict.fromkeys([*whole.slots, *fresh, "mapping_justification"]) if slot]
    listed = ([record.get(slot, "") for slot in slots] for record in map(_justified, records))
    text = "".join(delimited_lines([slots, *listed], "\t", comments=True))
    defaults = {
        "mapping_set_id": f"urn:sha256:{hashlib.sha256(text.encode()).hexdigest()}",
        "license": f"{SSSOM}license/unspecified",
    }
    own = {slot: _compacted(slot, value, prefixes) for slot, value in whole.metadata.items()}
    yield _commented(({"curie_map": prefixes.declared} if prefixes.declared else {}) | defaults | own)
    yield text


def _justified(record: dict[str, Any]) -> dict[str, Any]:
    return record | {"mapping_justification": record.get("mapping_justification") or _UNSPECIFIED}


def _compacted(slot: str, value: Any, prefixes: _Prefixes) -> Any:
    if isinstance(value, list):
        return [prefixes.compact(slot, each) if isinstance(each, str) else each for each in value]
    return prefixes.compact(slot, value) if isinstance(value, str) else value


def _commented(metadata: Mapping[str, Any]) -> str:
    import yaml

    try:
        text = yaml.safe_dump(dict(metadata), sort_keys=False, allow_unicode=True, width=2**20)
    except (yaml.YAMLError, RecursionError):
        raise OmkgError("the set's metadata cannot be written as YAML") from None
    return "".join(f"#{line}\n" for line in text.rstrip("\n").split("\n"))


def _new_records(
    alignment: Alignment, stated: set[Cell | None], prefixes: _Prefixes
) -> Iterator[dict[str, Any]]:
    cells = {cell: confidence for cell, confidence in alignment.cells.items() if cell not in stated}
    if any(not 0 <= confidence <= 1 for confidence in cells.values()):
        notify(f"{alignment.name}: confidences cut to the range 0 to 1, as SSSOM requires")
    for (source, target, symbol), confidence in cells.items():
        asserted = "=" if NO_MATCH in (source, target) else symbol.removeprefix(DENIED)
        yield {
            "subject_id": prefixes.curie(source),
            "subject_label": alignment.labels.get(source, ""),
            "predicate_id": prefixes.curie(predicate_of(asserted)),
            "predicate_modifier": "Not" if symbol.startswith(DENIED) else "",
            "object_id": prefixes.curie(target),
            "object_label": alignment.labels.get(target, ""),
            "mapping_justification": _UNSPECIFIED,
            "confidence": min(1.0, max(0.0, confidence)),
        }


def predicate_of(symbol: str) -> str:
    if symbol in PREDICATES:
        return PREDICATES[symbol][0]
    return symbol if "://" in symbol else OWN_RELATION + quote(symbol, safe="")
