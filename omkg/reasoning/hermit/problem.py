"""A part of the merge, and what HermiT can tell of it."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from omkg.reasoning.clock import Clock, UndecidedError
from omkg.reasoning.hermit.approximation import is_chain, outside_dl, renamed, stronger, summary
from omkg.reasoning.hermit.witness import Witness
from omkg.reasoning.hermit.worker import WORKER, RefusedError
from omkg.reasoning.hierarchy import BOTTOMS, Hierarchy
from omkg.reasoning.nodes import BACK, DATA, FORTH, THING, Subsumption
from omkg.reasoning.owl.axioms import OwlAxiom, Terms, as_axiom, functional, iri_of, node_of
from omkg.reasoning.owl.locality import Modules

# A model that is found faster than this is not worth keeping.
SLOW_SECONDS = 0.2
KEPT_WITNESSES = 64
_AXIOM = re.compile(r"^(Sub|Equivalent)(Class|Object|Data)\w*\((.*)\)$", re.MULTILINE)
# HermiT opens the IRIs of equivalent data properties with ">".
_ENTITY = re.compile(r"(ObjectInverseOf\( ?)?[<>]([^<> ]+)>")
_OUTSIDE_DL = (
    "the merge is outside OWL 2 DL: it counts or constrains a property above a chain or a transitive one"
)


@dataclass(frozen=True)
class Experience:
    """What HermiT's work on one merge tells about the next of the same ontologies."""

    # Each axiom that it refuses, and why.
    refusals: dict[OwlAxiom, str] = field(default_factory=dict)
    # For each class, sets of cells and whether they were found to make it unsatisfiable.
    verdicts: dict[str, dict[frozenset[OwlAxiom], bool]] = field(default_factory=dict)
    witnesses: deque[Witness] = field(default_factory=lambda: deque(maxlen=KEPT_WITNESSES))


class Problem:
    """Some axioms of the ontologies, and some of cells. It draws on `experience`, and adds to it."""

    def __init__(
        self,
        axioms: Sequence[OwlAxiom],
        cells: Sequence[OwlAxiom],
        terms: Terms,
        experience: Experience,
        light: bool,
    ) -> None:
        self.axioms, self.cells, self.terms = axioms, cells, terms
        self.experience, self.light = experience, light
        self.refused = dict.fromkeys(outside_dl([*axioms, *cells], terms), _OUTSIDE_DL)
        self._leave_out(experience.refusals)

    def _leave_out(self, refusals: dict[OwlAxiom, str]) -> None:
        self.refused |= {axiom: refusals[axiom] for axiom in self.axioms if axiom in refusals}
        self.taken = [axiom for axiom in self.axioms if axiom not in self.refused]
        self.weaker = functional(self.taken, self.terms)
        self.__dict__.pop("stronger", None)

    @cached_property
    def _summary(self) -> dict[str, str]:
        return summary(self.axioms, self.terms)

    @cached_property
    def stronger(self) -> str:
        names = self._summary
        if not self.refused and not names:
            return self.weaker
        terms = {node: renamed(part, names) for node, part in self.terms.items()}
        axioms = [*self.taken, *stronger(self.refused, self.axioms, terms)]
        return functional(dict.fromkeys(renamed(axiom, names) for axiom in axioms), terms)

    @property
    def limit(self) -> str:
        """Why an answer may be missing, though there was time."""
        return next(iter(self.refused.values()), "")

    @cached_property
    def witnessed(self) -> set[str]:
        """The classes that earlier models show to be satisfiable, and owl:Thing if there are any."""
        axioms = [*self.cells, *self.axioms]
        return set[str]().union(
            *(each.satisfiable_under(axioms, self.terms) for each in self.experience.witnesses)
        )

    def confirms(self, classes: Sequence[str], clock: Clock) -> bool:
        """Whether each class is known to be satisfiable. Without any, whether there is known to be a model."""
        if self.witnessed.issuperset((THING, *classes)):
            return True
        found = self._ask(
            lambda: self.stronger, self.cells, clock, "model", list(map(iri_of, classes)), SLOW_SECONDS
        )
        if found:
            module = self._modules.around(classes, ())[0]
            types = [list(map(node_of, each)) for each in found]
            self.experience.witnesses.append(Witness.of(classes, module, self.terms, types))
        return found is not None

    @cached_property
    def _modules(self) -> Modules:
        return Modules([*self.axioms, *self.cells], self.terms)

    def refutes(self, name: str, clock: Clock, cells: Sequence[OwlAxiom] | None = None) -> bool:
        """Whether the class is known to be unsatisfiable, under these of the cells or all."""
        iris = [] if name == THING else [iri_of(name)]
        assumed = self.cells if cells is None else cells
        return self._ask(lambda: self.weaker, assumed, clock, "model", iris) is None

    def blames(self, cells: Sequence[OwlAxiom], name: str, clock: Clock) -> bool:
        """As `refutes`, for a problem with all assertions that matter. Systems make the same mistakes, and
        one answer settles every larger set of cells, or every smaller one.
        """
        asked, verdicts = frozenset(cells), self.experience.verdicts.setdefault(name, {})
        for known, refuted in verdicts.items():
            if known <= asked if refuted else asked <= known:
                return refuted
        verdicts[asked] = self.refutes(name, clock, cells)
        return verdicts[asked]

    def decide(self, name: str, clock: Clock) -> bool | None:
        """Whether the class is satisfiable, if that can be told."""
        if self.confirms([] if name == THING else [name], clock):
            return True
        if self.stronger is self.weaker or self.refutes(name, clock):
            return False
        if self.refused:
            return None
        # The summary of the individuals was too coarse.
        self.stronger = self.weaker
        return True

    def entails(self, inclusion: Subsumption, clock: Clock) -> bool | None:
        """Whether one class or property is below another, if that can be told."""
        question = "entails", functional([as_axiom(inclusion)], {})
        if not self._ask(lambda: self.stronger, self.cells, clock, *question):
            return False
        if self.stronger is self.weaker or self._ask(lambda: self.weaker, self.cells, clock, *question):
            return True
        return None if self.refused else False

    def classify(self, roles: Sequence[str], proved: Hierarchy, clock: Clock) -> tuple[Hierarchy, str]:
        """What is proved with all that follows for the classes and these properties, and why it may not be all.

        Where the stronger axioms entail no more than is proved, neither do the real ones.
        """
        # Even a property that no axiom mentions is below one that relates all things.
        cells = [*self.cells, *(as_axiom((role, role)) for role in roles)]

        @cache
        def at_most() -> Hierarchy:
            return _hierarchy(self._ask(lambda: self.stronger, cells, clock, "classify", bool(roles)))

        if len(self._summary) > len(self.axioms) and proved.includes(at_most()):
            return proved, ""
        found = proved.joined(
            _hierarchy(self._ask(lambda: self.weaker, cells, clock, "classify", bool(roles)))
        )
        try:
            return found, "" if not self.refused or found.includes(at_most()) else self.limit
        except UndecidedError:
            return found, self.limit

    def _ask(
        self, text: Callable[[], str], cells: Sequence[OwlAxiom], clock: Clock, *question: object
    ) -> Any:
        while True:
            try:
                return WORKER.ask((text(), functional(cells, {}), *question), clock, self.light)
            except RefusedError as error:
                self._find_refused(error, clock)

    def _find_refused(self, error: RefusedError, clock: Clock) -> None:
        """Chains are refused together, if they form a circle. Any other axiom is refused on its own."""
        chains = [axiom for axiom in self.taken if is_chain(axiom, self.terms)]
        found = dict(self._refused_among([each for each in self.taken if each not in chains], clock))
        if not found and not chains:
            raise error
        self.experience.refusals.update(found)
        self._leave_out(found or dict.fromkeys(chains, str(error)))

    def _refused_among(self, axioms: Sequence[OwlAxiom], clock: Clock) -> Iterator[tuple[OwlAxiom, str]]:
        try:
            WORKER.ask((functional(axioms, self.terms), "", "accept"), clock, self.light)
        except RefusedError as error:
            if len(axioms) == 1:
                yield axioms[0], str(error)
            elif axioms:
                yield from self._refused_among(axioms[: len(axioms) // 2], clock)
                yield from self._refused_among(axioms[len(axioms) // 2 :], clock)


def _hierarchy(text: str | None) -> Hierarchy:
    """From what HermiT prints."""
    up: dict[str, list[str]] = defaultdict(list)
    empty: set[str] = set()
    for form, kind, body in _AXIOM.findall((text or "").replace("\r", "")):
        sign = {"Class": "", "Object": FORTH, "Data": DATA}[kind]
        nodes = [(BACK if turned else sign) + node_of(iri) for turned, iri in _ENTITY.findall(body)]
        if form == "Equivalent" and not BOTTOMS.isdisjoint(nodes):
            empty.update(nodes)
            continue
        for sub, sup in pairwise(nodes if form == "Sub" else [*nodes, nodes[0]]):
            up[sub].append(sup)
    return Hierarchy({node: sorted(up[node]) for node in sorted(up)}, empty, text is not None)
