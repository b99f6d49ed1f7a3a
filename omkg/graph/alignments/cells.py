"""Cells in the graph: a reference's, and each run's with their verdicts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import blake2b
from itertools import chain, islice

from pyoxigraph import NamedNode, RdfFormat, Triple, parse

from omkg.graph.alignments.patterns import cell_confidence, cell_parts, in_graph, is_worth_scanning
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, double, known, node, term
from omkg.model.alignment import Alignment, Cell, Cells
from omkg.model.errors import OmkgError
from omkg.model.namespaces import PROLOGUE

Labels = Mapping[str, str]

# The verdict is the link from an alignment to its cell, so one pattern asks for any of them.
LINKS = {
    "right": "omkg:truePositive",
    "wrong": "omkg:falsePositive",
    "missed": "omkg:falseNegative",
    "ignored": "omkg:unscored",
}
CUT_LINK = "omkg:belowThreshold"
_PIECE = 2000
_DIGEST = re.compile("[0-9a-f]{16}")


def alignment_iri(run: Iri) -> Iri:
    """Also the graph of a run's cells. What reveals a run's cells or its reference must belong to it."""
    return run / "alignment"


def cut_iri(run: Iri) -> Iri:
    """The graph of the cells that the profile's threshold cut, which are no part of the scored alignment."""
    return run / "cut"


def reference_iri(test: Iri) -> Iri:
    return test / "reference" / "alignment"


def cell_digest(cell: Cell) -> str:
    return blake2b("\n".join(cell).encode(errors="replace"), digest_size=8).hexdigest()


def cell_iri(alignment: str, cell: Cell) -> Iri:
    return Iri(f"{alignment}/{cell_digest(cell)}")


def put_reference(change: Change, test: Iri, guard: Iri, cells: Cells, labels: Labels) -> None:
    iri = reference_iri(test)

    def statements() -> Iterator[str]:
        yield node(iri, "align:Alignment", {"prov:wasDerivedFrom": test / "reference"})
        yield from _cells(iri, "align:map", cells, labels)

    change.put(iri, [test, guard], statements(), standalone=True)


def put_verdicts(change: Change, run: Iri, test: Iri, verdicts: Mapping[str, Cells], labels: Labels) -> None:
    """A run's cells are as private as the reference, since even unjudged ones give much of it away."""
    iri, reference = alignment_iri(run), reference_iri(test)

    def statements() -> Iterator[str]:
        yield node(iri, "align:Alignment", {"prov:wasGeneratedBy": run})
        for verdict, cells in verdicts.items():
            if verdict != "missed":
                yield from _cells(iri, LINKS[verdict], cells, labels)
        for piece in _pieces(verdicts.get("missed", {})):
            missed = ", ".join(f"<{cell_iri(reference, cell)}>" for cell, _ in piece)
            yield f"<{iri}> {LINKS['missed']} {missed} .\n"

    change.put(iri, [run, reference], statements(), standalone=True)


def put_cut(change: Change, run: Iri, cells: Cells) -> None:
    iri = cut_iri(run)
    statements = chain(
        [node(iri, "omkg:CutCells", {"prov:wasGeneratedBy": run})], _cells(iri, CUT_LINK, cells, {})
    )
    change.put(iri, [alignment_iri(run)], statements, standalone=True)


def _pieces(cells: Cells) -> Iterator[list[tuple[Cell, float]]]:
    remaining = iter(cells.items())
    while piece := list(islice(remaining, _PIECE)):
        yield piece


def _cells(alignment: Iri, link: str, cells: Cells, labels: Labels) -> Iterator[str]:
    for piece in _pieces(cells):
        iris = [f"<{cell_iri(alignment, cell)}>" for cell, _ in piece]
        described = (_cell(iri, cell, value, labels) for iri, (cell, value) in zip(iris, piece, strict=True))
        yield f"<{alignment}> {link} {', '.join(iris)} .\n{''.join(described)}"


def _cell(iri: str, cell: Cell, confidence: float, labels: Labels) -> str:
    source, target, relation = cell
    symbol = '"="' if relation == "=" else term(relation)
    named = f" ; omkg:label1 {term(labels[source])}" if source in labels else ""
    named += f" ; omkg:label2 {term(labels[target])}" if target in labels else ""
    return (
        f"{iri} align:entity1 {_entity(source)} ; align:entity2 {_entity(target)} ; "
        f"align:relation {symbol} ; align:measure {double(confidence)}{named} .\n"
    )


def _entity(entity: str) -> str:
    """An EDOAL expression, a missing side or a malformed IRI is kept exactly, as a literal."""
    try:
        return str(NamedNode(entity))
    except ValueError:
        return term(entity)


def count_cells(reader: Reader, holder: Iri, link: str) -> int:
    counting = f"SELECT (COUNT(*) AS ?cells) {{ GRAPH $holder {{ $holder {link} ?cell }} }}"
    return reader.select(counting, holder=holder)[0]["cells"]


def home_of_cells(reader: Reader, holder: Iri, link: str) -> Iri:
    """The graph that describes the linked cells. Missed ones are the reference's."""
    if link != LINKS["missed"]:
        return holder
    return reference_iri(reader.value(holder.removesuffix("/alignment"), "omkg:test"))


def read_cells(reader: Reader, alignment: str, link: str = "?link") -> dict[Cell, float]:
    """The cells that an alignment links to. Without a link: its own, so not the ones that it missed."""
    holder = Iri(alignment)
    if not (count := count_cells(reader, holder, link)):
        return {}
    graph = home_of_cells(reader, holder, link)
    scan = is_worth_scanning(reader, graph, count)
    patterns = [
        in_graph("$holder", f"$holder {link} ?cell", scan=scan),
        *cell_parts("$graph", scan=scan),
        cell_confidence("$graph", scan=scan),
    ]
    query = f"SELECT ?source ?target ?relation ?confidence {{ {' '.join(patterns)} }}"
    return {
        (source.value, target.value, relation.value): float(confidence.value)
        for source, target, relation, confidence in reader.solutions(query, holder=holder, graph=graph)
    }


def read_cell_digests(reader: Reader, alignment: Iri, link: str) -> set[str]:
    """Enough to tell the linked cells apart. They stand in omkg's own IRIs, so no cell need be read."""
    linked = reader.solutions(
        f"SELECT ?cell {{ GRAPH $holder {{ $holder {link} ?cell }} }}", holder=alignment
    )
    digests = {row[0].value.rpartition("/alignment/")[2] for row in linked}
    if all(map(_DIGEST.fullmatch, digests)):
        return digests
    return set(map(cell_digest, read_cells(reader, alignment, link)))


def read_stored_alignment(reader: Reader, alignment: str) -> Alignment:
    cells = read_cells(reader, alignment)
    return Alignment({cell: cells[cell] for cell in sorted(cells)})


def as_alignment_format(reader: Reader, alignment: Iri) -> Iterator[Triple]:
    """What the Alignment format asks for and the store implies: the header, `align:map`, and each cell's class."""
    subject, links = (
        NamedNode(alignment),
        {known(name) for verdict, name in LINKS.items() if verdict != "missed"},
    )
    listed, is_a, cell_class = (NamedNode(known(name)) for name in ("align:map", "rdf:type", "align:Cell"))
    run = reader.value(alignment, "prov:wasGeneratedBy")
    test = reader.value(run, "omkg:test") if run else Iri(alignment.removesuffix("/reference/alignment"))
    header = [node(alignment, None, {"align:xml": "yes", "align:level": "0", "align:type": "**"})]
    for link, side in (("align:onto1", "source"), ("align:onto2", "target")):
        if ontology := reader.value(test / side, "omkg:ontologyIri"):
            with suppress(OmkgError):
                header += [node(alignment, None, {link: Iri(ontology)}), node(ontology, "align:Ontology")]
    yield from (quad.triple for quad in parse(PROLOGUE + "".join(header), RdfFormat.TURTLE))
    for _, predicate, cell, _ in reader.database.quads_for_pattern(subject, None, None, subject):
        if predicate.value in links:
            yield Triple(subject, listed, cell)
        if predicate.value in links or predicate == listed:
            yield Triple(cell, is_a, cell_class)
