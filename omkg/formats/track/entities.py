"""Telling which test case an alignment is for by the entities in it."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.ontology.ontologies import read_ontology
from omkg.model.alignment import id_space
from omkg.model.roles import NamedRoles
from omkg.model.track import Document, Track

_SAMPLE = 500


@dataclass(frozen=True)
class CaseEntities:
    track: Track
    columns: NamedRoles

    def fitting(self, document: Document) -> list[str]:
        """The cases whose two sides most of its cells join, in either direction."""
        cells = read_alignment(document, self.columns).cells
        spread = islice(cells, 0, None, len(cells) // _SAMPLE + 1)
        pairs = [(id_space(source), id_space(target)) for source, target, _ in spread]

        def joined(sources: set[str], targets: set[str]) -> int:
            return sum((a in sources and b in targets) or (b in sources and a in targets) for a, b in pairs)

        return [name for name, sides in self._namespaces.items() if 2 * joined(*sides) > len(pairs)]

    @cached_property
    def _namespaces(self) -> dict[str, tuple[set[str], set[str]]]:
        """Of each case's two sides. The reference is quicker to read than the ontologies."""
        declared = cache(lambda side: set(map(id_space, read_ontology(side).kinds)) if side else set())
        found = {}
        for case in self.track.cases:
            cells = read_alignment(case.reference, self.columns).cells if case.reference else {}
            sources, targets = ({id_space(cell[at]) for cell in cells} for at in (0, 1))
            found[case.name] = (sources, targets) if cells else (declared(case.source), declared(case.target))
        return found
