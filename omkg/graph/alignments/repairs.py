"""A run's conflicts and its minimum repair in the graph."""

from collections.abc import Iterator

from omkg.graph.alignments.cells import alignment_iri, cell_iri, read_stored_alignment
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, node
from omkg.model.alignment import Alignment
from omkg.model.repair import Repair


def repair_iri(run: Iri) -> Iri:
    return alignment_iri(run) / "repair"


def put_repair(change: Change, run: Iri, repair: Repair) -> None:
    """It names the run's cells, so it belongs to their graph and is as private as the reference."""
    iri, alignment = repair_iri(run), alignment_iri(run)
    conflicts = {iri / position: conflict for position, conflict in enumerate(repair.conflicts, 1)}

    def statements() -> Iterator[str]:
        facts = {
            "omkg:repairOf": run,
            "omkg:isVerified": repair.verified,
            "omkg:isMinimum": repair.minimum,
            "omkg:removesCell": [cell_iri(alignment, cell) for cell in repair.removed],
            "omkg:conflict": list(conflicts),
        }
        yield node(iri, "omkg:Repair", facts)
        for position, (name, conflict) in enumerate(conflicts.items(), 1):
            described = {
                "omkg:conflictNumber": position,
                "omkg:involvesCell": [cell_iri(alignment, cell) for cell in conflict.cells],
                # As text, because real ontologies have names that are not valid IRIs.
                "omkg:unsatisfiableClassName": conflict.unsatisfiable,
            }
            yield node(name, "omkg:Conflict", described)

    if change.has(alignment):
        change.put(iri, [alignment], statements())


def is_bounded(reader: Reader, result: Iri) -> bool:
    """Whether some value in this graph of observations is only a bound."""
    return reader.ask(
        "ASK { GRAPH $result { ?o omkg:lowerBoundOn|omkg:upperBoundOn ?measure } }", result=result
    )


def is_undecided(reader: Reader, result: Iri) -> bool:
    """Whether this graph of observations says that the reasoner could not tell if the run is coherent."""
    return reader.ask("ASK { GRAPH $result { ?o omkg:undecided ?count FILTER (?count > 0) } }", result=result)


def read_repaired(reader: Reader, run: Iri) -> Alignment | None:
    """The run's alignment without the cells of its repair. None if that is not known to be coherent."""
    if not reader.value(repair_iri(run), "omkg:isVerified"):
        return None
    removed, iri = set(reader.values(repair_iri(run), "omkg:removesCell")), alignment_iri(run)
    cells = read_stored_alignment(reader, iri).cells
    return Alignment({cell: value for cell, value in cells.items() if cell_iri(iri, cell) not in removed})
