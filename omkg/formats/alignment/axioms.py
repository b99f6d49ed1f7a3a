"""Alignments as RDF: OWL or SKOS triples between named entities, and SSSOM's annotated axioms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from omkg.formats.alignment import sssom
from omkg.formats.alignment.annotations import Annotation, cell_annotations, set_annotations
from omkg.formats.alignment.relations import RELATION_OF_PREDICATE, relation
from omkg.formats.alignment.slots import BUILT_IN, NO_TERM, REQUIRED, slot_of
from omkg.formats.alignment.sssom_writing import predicate_of
from omkg.formats.ontology.rdf import read_triples
from omkg.model.alignment import BROADER, DENIED, NO_MATCH, Alignment, Cell, id_space, local_name, turn
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDF, RDFS, SKOS, SSSOM
from omkg.model.notices import notify, plural
from omkg.model.ontology import CLASS, INSTANCE, PROPERTY

# Subject, predicate and object, as SSSOM orders them.
Link = tuple[str, str, str]

# These also describe a file or its entities, so they are not taken as mappings.
_DESCRIPTIVE = (RDF + "type", RDFS + "seeAlso")
# The Alignment format's properties, as slots.
_CELL_SLOTS = {"entity1": "subject_id", "entity2": "object_id", "relation": "relation"}
_CELL_SLOTS |= {"measure": "confidence", "confidence": "confidence"}
_LABELS = (RDFS + "label", SKOS + "prefLabel")
_PREFIX = re.compile(rb"(?im)^@?prefix\s+([a-z][\w.-]*):\s*<([!-=?-~]*)>")
_WRITTEN = {
    ("=", CLASS): OWL + "equivalentClass",
    ("=", PROPERTY): OWL + "equivalentProperty",
    ("=", INSTANCE): OWL + "sameAs",
    ("<", CLASS): RDFS + "subClassOf",
    ("<", PROPERTY): RDFS + "subPropertyOf",
    ("%", CLASS): OWL + "disjointWith",
    ("%", PROPERTY): OWL + "propertyDisjointWith",
    ("%", INSTANCE): OWL + "differentFrom",
}


@dataclass
class _Statements:
    """What one pass over the triples collects."""

    links: dict[Link, None] = field(default_factory=dict)
    # The values of each node's slots.
    nodes: dict[Any, dict[str, list[str]]] = field(default_factory=lambda: defaultdict(dict))
    types: dict[Any, set[str]] = field(default_factory=lambda: defaultdict(set))
    labels: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, data: bytes, name: str) -> "_Statements":
        from pyoxigraph import BlankNode, NamedNode

        found = cls()
        for subject, predicate, value, _ in read_triples(data, name):
            iri, text = predicate.value, getattr(value, "value", "")
            if iri == RDF + "type":
                found.types[subject].add(text)
            elif iri in _LABELS:
                found.labels.setdefault(subject.value, text)
            elif iri in RELATION_OF_PREDICATE and iri not in _DESCRIPTIVE:
                if isinstance(subject, NamedNode) and isinstance(value, NamedNode):
                    found.links[subject.value, iri, text] = None
            elif slot := slot_of(iri) or _CELL_SLOTS.get(local_name(iri).removeprefix("alignment")):
                is_literal = not isinstance(value, NamedNode | BlankNode)
                # An axiom on a class expression, or on a label, is no mapping.
                if isinstance(value, BlankNode) or (is_literal and iri == OWL + "annotatedTarget"):
                    continue
                found.nodes[subject].setdefault(slot, []).append(text)
        return found

    def metadata(self) -> dict[str, Any] | None:
        """The slots of the mapping set or the ontology, if there is one."""
        for kind in (SSSOM + "MappingSet", OWL + "Ontology"):
            for node in (node for node, types in self.types.items() if kind in types):
                slots = {slot: v if len(v) > 1 else v[0] for slot, v in self.nodes.get(node, {}).items()}
                return ({"mapping_set_id": node.value} if "://" in node.value else {}) | slots
        return None

    def is_set(self) -> bool:
        return any(SSSOM + "MappingSet" in types for types in self.types.values())


def read(data: bytes, name: str) -> Alignment:
    found = _Statements.of(data, name)
    records = [record for slots in found.nodes.values() if (record := _record(slots))]
    annotated = set(map(_link, records))
    records += [dict(zip(REQUIRED, link, strict=True)) for link in found.links if link not in annotated]
    mappings = _without_own_links(records, {node.value for node in found.types})
    if not mappings and not found.is_set():
        raise FormatError(name, "not an alignment: it has no Alignment element and no mapping triples")
    prefixes = {prefix.decode(): iri.decode() for prefix, iri in _PREFIX.findall(data)}
    declared = {prefix: iri for prefix, iri in prefixes.items() if prefix not in BUILT_IN}
    # Whole IRIs must not be taken for CURIEs.
    schemes = {
        value.partition(":")[0] for link in map(_link, mappings) for value in link if "://" not in value
    }
    declared |= {scheme: f"{scheme}:" for scheme in schemes - {""}}
    ordered = mappings if found.is_set() else _one_way(mappings)
    alignment = sssom.read_records(ordered, (found.metadata() or {}) | {"curie_map": declared}, name, {})
    own = len(records) - len(mappings)
    remarks = [f"{plural(own, 'link')} within one vocabulary left out"] if own else []
    return replace(
        alignment, remarks=(*alignment.remarks, *remarks), labels=found.labels | dict(alignment.labels)
    )


def _record(slots: Mapping[str, list[str]]) -> dict[str, Any] | None:
    """The mapping that a node describes, if it is an annotated axiom or a cell."""
    ordered = dict.fromkeys([*filter(slots.__contains__, REQUIRED), *slots])
    record: dict[str, Any] = {
        slot: slots[slot] if len(slots[slot]) > 1 else slots[slot][0] for slot in ordered
    }
    for slot in ("subject_type", "object_type"):
        if record.get(slot) == RDFS + "Literal":
            record[slot] = "rdfs literal"
    if record.get("predicate_modifier") == SSSOM + "NegatedPredicate":
        record["predicate_modifier"] = "Not"
    if "predicate_id" in record:
        is_mapping = record["predicate_id"] in tuple(RELATION_OF_PREDICATE) and "object_id" in record
        is_mapping = is_mapping and "subject_id" in record and record["predicate_id"] not in _DESCRIPTIVE
        return record if is_mapping or "mapping_justification" in record else None
    if "subject_id" in record and "object_id" in record:
        symbol = relation(str(record.pop("relation", "")))
        denial = {"predicate_modifier": "Not"} if symbol.startswith(DENIED) else {}
        return record | {"predicate_id": predicate_of(symbol.removeprefix(DENIED))} | denial
    return None


def _link(record: Mapping[str, Any]) -> Link:
    subject, predicate, value = (str(record.get(slot, "")) for slot in REQUIRED)
    return subject, predicate, value


def _spaces(record: Mapping[str, Any]) -> tuple[str, str]:
    subject, _, value = _link(record)
    return id_space(subject), id_space(value)


def _without_own_links(records: list[dict[str, Any]], defined: set[str]) -> list[dict[str, Any]]:
    """A vocabulary that holds its mappings also has a hierarchy, in the same predicates."""
    crosses = any(len(set(_spaces(record))) > 1 for record in records)

    def is_own(record: Mapping[str, Any]) -> bool:
        subject, predicate, _ = _link(record)
        if predicate.endswith("Match") or "mapping_justification" in record or len(set(_spaces(record))) > 1:
            return False
        return crosses or (subject in defined and relation(predicate) != "=")

    return [record for record in records if not is_own(record)]


def _one_way(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """An axiom has no source side, and OWL writes `>` as `<` from the target. Turn them the way most go."""
    unordered = [record for record in records if relation(_link(record)[1]) != "<"]
    pairs = Counter(map(_spaces, unordered or records))
    # Of two directions that are as frequent, the first in the file wins.
    ranks = {pair: rank for rank, (pair, _) in enumerate(pairs.most_common())}

    def is_backwards(pair: tuple[str, str]) -> bool:
        return ranks.get(pair[::-1], len(ranks)) < ranks.get(pair, len(ranks))

    return [_turned(record) if is_backwards(_spaces(record)) else record for record in records]


def _turned(record: Mapping[str, Any]) -> dict[str, Any]:
    turned = {_other_side(slot): value for slot, value in record.items()}
    symbol = relation(_link(record)[1])
    converse = turn(("", "", symbol))[2]
    return turned if converse == symbol else turned | {"predicate_id": predicate_of(converse)}


def _other_side(slot: str) -> str:
    """`object_label` for `subject_label`, and the other way round."""
    return re.sub(r"\b(sub|ob)ject_", lambda side: "object_" if side[1] == "sub" else "subject_", slot)


def write(alignment: Alignment, kinds: Mapping[str, str]) -> Iterator[str]:
    """Turtle. A confidence other than 1, and all else that is known of a cell, annotates its axiom."""
    yield f"@prefix owl: <{OWL}> .\n\n[] a owl:Ontology{_annotated(set_annotations(alignment))} .\n"
    annotations, left_out, assumed = cell_annotations(alignment), 0, 0
    for cell, confidence in alignment.cells.items():
        kind = kinds.get(cell[0]) or kinds.get(cell[1])
        try:
            statement = _statement(cell, confidence, kind or CLASS, annotations.get(cell, []))
        except ValueError:
            left_out += 1
            continue
        assumed += kind is None and (cell[2].replace(BROADER, "<"), CLASS) in _WRITTEN
        yield statement
    if left_out:
        notify(f"{alignment.name}: {plural(left_out, 'cell')} with no OWL axiom left out")
    if assumed:
        notify(
            f"{alignment.name}: {plural(assumed, 'cell')} taken to join classes; `source=` and `target=` settle it"
        )


def _statement(cell: Cell, confidence: float, kind: str, annotations: list[Annotation]) -> str:
    """A cell that denies a match is only described, as SSSOM does it, and not asserted."""
    from pyoxigraph import NamedNode

    source, target, symbol = cell
    if symbol == BROADER and ("<", kind) in _WRITTEN:
        source, target, symbol = turn(cell)
        annotations = [(_other_side(iri), text, is_iri) for iri, text, is_iri in annotations]
    is_denied, is_unmatched = symbol.startswith(DENIED), NO_MATCH in cell[:2]
    predicate = _WRITTEN.get((symbol, kind)) or predicate_of(symbol.removeprefix(DENIED))
    link = (source, SKOS + "exactMatch" if is_unmatched else predicate, target)
    if link[1] not in RELATION_OF_PREDICATE or link[1] in _DESCRIPTIVE:
        raise ValueError(symbol)
    terms = [NamedNode(NO_TERM if iri == NO_MATCH else iri) for iri in link]
    asserted = "" if is_denied or is_unmatched else "{} {} {} .\n".format(*terms)
    notes = _annotated([*annotations, *[(SSSOM + "predicate_modifier", "Not", False)] * is_denied])
    notes += f" ; <{SSSOM}confidence> {confidence!r}" if confidence != 1 else ""
    if asserted and not notes:
        return asserted
    axiom = "[] a owl:Axiom ; owl:annotatedSource {} ; owl:annotatedProperty {} ; owl:annotatedTarget {}"
    return f"{asserted}{axiom.format(*terms)}{notes} .\n"


def _annotated(annotations: Iterable[Annotation]) -> str:
    from pyoxigraph import Literal

    return "".join(
        f" ; <{iri}> {f'<{text}>' if is_iri else Literal(text)}" for iri, text, is_iri in annotations
    )
