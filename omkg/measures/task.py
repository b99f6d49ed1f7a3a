"""A test case made ready under a profile, once, for all the alignments that are scored on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from omkg.model.alignment import (
    DENIED,
    EQUIVALENT,
    INCOMPATIBLE,
    NO_MATCH,
    UNKNOWN,
    Alignment,
    Cell,
    Cells,
    turn,
)
from omkg.model.budget import Budget
from omkg.model.candidates import Candidates
from omkg.model.ontology import CLASS, INSTANCE, PROPERTY, Ontology
from omkg.model.prefixes import between
from omkg.model.profile import Profile
from omkg.model.sample import Sample

T = TypeVar("T")
# Reading an ontology costs more than scoring, so it waits until a measure asks for it.
LazyOntology = Callable[[], Ontology]

_EDOAL_KINDS = {"<edoal:Re": PROPERTY, "<edoal:Pr": PROPERTY, "<edoal:In": INSTANCE}


@dataclass(frozen=True, eq=False)
class MatchingTask:
    profile: Profile = field(default_factory=Profile)
    reference: Alignment | None = None
    load_source: LazyOntology | None = None
    load_target: LazyOntology | None = None
    input: Alignment | None = None
    exclusion: Alignment | None = None
    # The questions of a ranking task, where the reference does not have them.
    pool: Candidates | None = None
    # Every system's alignment for this case, by name, for measures that compare systems.
    load_peers: Callable[[], Mapping[str, Alignment]] | None = None
    # A system's alignment from a run that was not given the input, if there is one.
    load_unaided: Callable[[str], Alignment | None] | None = None
    sample: Sample | None = None
    budget: Budget = field(default_factory=Budget)
    # Of the test case.
    name: str = ""
    _shared: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def source(self) -> Ontology | None:
        return self.load_source() if self.load_source else None

    @cached_property
    def target(self) -> Ontology | None:
        return self.load_target() if self.load_target else None

    @cached_property
    def anchor(self) -> Alignment | None:
        """The alignment whose direction and namespaces the others follow, unless the ontologies show those."""
        if self.reference is not None or self.load_source or self.load_target or not self.load_peers:
            return self.reference
        return next(iter(self.load_peers().values()), None)

    def has(self, need: str) -> bool:
        present = {
            "reference": self.reference is not None,
            "ontologies": bool(self.load_source and self.load_target),
            "input": self.input is not None,
            "peers": self.load_peers is not None,
            "unaided": self.load_unaided is not None,
            "sample": self.sample is not None,
        }
        return present[need]

    def shared(self, build: Callable[["MatchingTask"], T]) -> T:
        """What `build` makes of this task, worked out once for all its alignments."""
        if build not in self._shared:
            self._shared[build] = build(self)
        return self._shared[build]

    def kind(self, cell: Cell) -> str | None:
        """The kind of the source entity or, where that is unknown, of the target."""
        source, target, _ = cell
        found = (self.source and self.source.kinds.get(source)) or (
            self.target and self.target.kinds.get(target)
        )
        if not found and source.startswith("<edoal:"):
            return _EDOAL_KINDS.get(source[:9], CLASS)
        return found or None

    def key(self, cell: Cell) -> Cell:
        """What a cell is compared by."""
        return cell if self.profile.compare_relations else (cell[0], cell[1], EQUIVALENT)

    @cached_property
    def expected(self) -> Cells:
        """The reference cells that a system should find."""
        cells = self.reference.cells if self.reference else {}
        uncounted = self._reference_denials.keys() | self._unknown | self.mirrored | self._of_other_prefixes()
        counted = {c: v for c, v in cells.items() if c not in uncounted} if uncounted else cells
        if self.exclusion and self.profile.exclusion_rule == "submitted":
            return replace(self, exclusion=None).scored(counted)
        return self.scored(counted)

    @cached_property
    def mirrored(self) -> set[Cell]:
        """The reference's cells that only say again, the other way round, what another one says."""
        if self.reference is None or self.reference.directed or self.profile.direction_rule == "as-written":
            return set()
        cells = self.reference.cells
        targets = {cell[1] for cell in cells}
        twins = [cell for cell in cells if cell[0] in targets and cell[0] != cell[1] and turn(cell) in cells]
        places = {cell: place for place, cell in enumerate(twins)}
        return {cell for cell in twins if places[turn(cell)] < places[cell]}

    def _of_other_prefixes(self) -> set[Cell]:
        if self.reference is None or not self.profile.prefix_pair:
            return set()
        cells = self.reference.cells
        return cells.keys() - between(cells, self.profile.prefix_pair, [self.reference]).keys()

    @cached_property
    def denied(self) -> frozenset[Cell]:
        """Cells that the reference rules out. NO_MATCH on one side stands for any entity."""
        return frozenset(
            (source, target, EQUIVALENT if symbol == INCOMPATIBLE else symbol.removeprefix(DENIED))
            for source, target, symbol in self._reference_denials
        )

    @cached_property
    def _reference_denials(self) -> Cells:
        cells = self.reference.cells if self.reference else {}
        # In a complete reference, `%` between two entities is a correspondence to be found like any other.
        partial = self.profile.completeness != "complete"
        if not any(map(_may_deny, self._reference_relations)):
            return {}
        return {c: v for c, v in cells.items() if is_denial(c) or (partial and c[2] == INCOMPATIBLE)}

    @cached_property
    def _reference_relations(self) -> set[str]:
        return self.reference.relations() if self.reference else set()

    @cached_property
    def _unknown(self) -> set[Cell]:
        if self.profile.unknown_cells == "scored" or UNKNOWN not in self._reference_relations:
            return set()
        return {cell for cell in self.reference.cells if cell[2] == UNKNOWN} if self.reference else set()

    def scored(self, cells: Cells) -> Cells:
        """The cells that the profile lets count, under their keys. The reference goes through this too."""
        for drops in self._drop_rules:
            cells = {cell: confidence for cell, confidence in cells.items() if not drops(cell)}
        if self.profile.compare_relations or all(cell[2] == EQUIVALENT for cell in cells):
            return cells
        return Alignment.of((*self.key(cell), confidence) for cell, confidence in cells.items()).cells

    def drops(self, cell: Cell) -> bool:
        return any(rule(cell) for rule in self._drop_rules)

    @cached_property
    def _drop_rules(self) -> list[Callable[[Cell], object]]:
        rules = self.profile
        excluded = set(map(self.key, self.exclusion.cells if self.exclusion else ()))
        excluded |= set(map(self.key, self.input.cells if self.input and rules.drop_training else ()))
        neutral = {cell[:2] for cell in self._unknown}
        sides = (self.source, self.target) if rules.drop_unaligned else ()
        unaligned = frozenset[str]().union(*(side.unaligned for side in sides if side))
        candidates: list[tuple[object, Callable[[Cell], object]]] = [
            (excluded, lambda cell: self.key(cell) in excluded),
            (neutral, lambda cell: cell[:2] in neutral),
            (unaligned, lambda cell: cell[0] in unaligned or cell[1] in unaligned),
            (rules.keep_relation, lambda cell: cell[2] not in rules.keep_relation),
            (rules.drop_relation, lambda cell: cell[2] in rules.drop_relation),
            (rules.keep_source_prefix, lambda cell: not cell[0].startswith(rules.keep_source_prefix)),
            (rules.keep_target_prefix, lambda cell: not cell[1].startswith(rules.keep_target_prefix)),
            (rules.drop_prefix, lambda cell: any(side.startswith(rules.drop_prefix) for side in cell[:2])),
            (rules.drop_identities, lambda cell: cell[0] == cell[1]),
            (rules.drop_kind, lambda cell: self.kind(cell) in rules.drop_kind),
        ]
        return [rule for applies, rule in candidates if applies]


def is_denial(cell: Cell) -> bool:
    """Whether the cell says that something is not a match, instead of proposing one."""
    return cell[2].startswith(DENIED) or (cell[2] == INCOMPATIBLE and NO_MATCH in cell[:2])


def without_denials(alignment: Alignment) -> Cells:
    if any(map(_may_deny, alignment.relations())):
        return {cell: confidence for cell, confidence in alignment.cells.items() if not is_denial(cell)}
    return alignment.cells


def _may_deny(relation: str) -> bool:
    return relation == INCOMPATIBLE or relation.startswith(DENIED)
