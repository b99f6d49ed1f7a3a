"""Alignments as OWL or SKOS triples between named entities."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from omkg.formats.alignment.cells import assemble
from omkg.formats.alignment.relations import RELATION_OF_PREDICATE, relation
from omkg.formats.ontology.rdf import read_triples
from omkg.formats.tabular.sheets import number
from omkg.model.alignment import BROADER, Alignment, local_name, namespace, turn
from omkg.model.errors import FormatError
from omkg.model.namespaces import OWL, RDF, RDFS, SSSOM
from omkg.model.notices import notify, plural
from omkg.model.ontology import CLASS, INSTANCE, PROPERTY

# These also describe a file or its entities, so they are not taken as mappings.
_DESCRIPTIVE = (RDF + "type", RDFS + "seeAlso")
_CELL_FIELDS = ("entity1", "entity2", "relation", "measure", "confidence")
_AXIOM_FIELDS = ("annotatedSource", "annotatedProperty", "annotatedTarget")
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


def read(data: bytes, name: str) -> Alignment:
    from pyoxigraph import NamedNode

    cells: list[tuple[str, str, str]] = []
    nodes: dict[object, dict[str, str]] = defaultdict(dict)
    for subject, predicate, value, _ in read_triples(data, name):
        iri, text = predicate.value, getattr(value, "value", "")
        if iri in RELATION_OF_PREDICATE and iri not in _DESCRIPTIVE:
            if isinstance(subject, NamedNode) and isinstance(value, NamedNode):
                cells.append((subject.value, text, RELATION_OF_PREDICATE[iri]))
        elif (field := local_name(iri).removeprefix("alignment")) in _CELL_FIELDS + _AXIOM_FIELDS:
            nodes[subject][field] = text
    confidences = {_cell(fields): _confidence(fields, name) for fields in nodes.values()}
    cells += [_cell(fields) for fields in nodes.values() if "entity1" in fields and "entity2" in fields]
    if not cells:
        raise FormatError(name, "not an alignment: it has no Alignment element and no mapping triples")
    sources, targets, relations = zip(*_one_way(cells), strict=True)
    return assemble(name, sources, targets, relations, [confidences.get(cell, 1.0) for cell in cells])


def _one_way(cells: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """OWL has no `>`, so it is written as `<` from the target. Turn those round where namespaces show it."""
    sides = [(namespace(source), namespace(target)) for source, target, _ in cells]
    pairs = Counter(pair for pair, cell in zip(sides, cells, strict=True) if cell[2] != "<") or Counter(sides)
    return [
        turn(cell) if cell[2] == "<" and pairs[pair[::-1]] > pairs[pair] else cell
        for pair, cell in zip(sides, cells, strict=True)
    ]


def _cell(fields: Mapping[str, str]) -> tuple[str, str, str]:
    source = fields.get("entity1") or fields.get("annotatedSource", "")
    target = fields.get("entity2") or fields.get("annotatedTarget", "")
    return source, target, relation(fields.get("relation") or fields.get("annotatedProperty"))


def _confidence(fields: Mapping[str, str], name: str) -> float:
    text = fields.get("measure") or fields.get("confidence") or "1"
    value = number(text)
    if value is None:
        raise FormatError(name, f"the confidence {text!r} is not a number")
    return value


def write(alignment: Alignment, kinds: Mapping[str, str]) -> Iterator[str]:
    """Turtle, with each confidence other than 1 as an annotation of its axiom."""
    from pyoxigraph import NamedNode

    yield f"@prefix owl: <{OWL}> .\n\n[] a owl:Ontology .\n"
    left_out = assumed = 0
    for cell, confidence in alignment.cells.items():
        source, target, symbol = turn(cell) if cell[2] == BROADER else cell
        kind = kinds.get(source) or kinds.get(target)
        try:
            terms = [NamedNode(iri) for iri in (source, _WRITTEN[symbol, kind or CLASS], target)]
        except (KeyError, ValueError):
            left_out += 1
            continue
        assumed += kind is None
        yield "{} {} {} .\n".format(*terms)
        if confidence != 1:
            parts = " ; ".join(
                f"owl:{field} {term}" for field, term in zip(_AXIOM_FIELDS, terms, strict=True)
            )
            yield f"[] a owl:Axiom ; {parts} ; <{SSSOM}confidence> {confidence!r} .\n"
    if left_out:
        notify(f"{alignment.name}: {plural(left_out, 'cell')} with no OWL axiom left out")
    if assumed:
        notify(
            f"{alignment.name}: {plural(assumed, 'cell')} taken to join classes; `source=` and `target=` settle it"
        )
