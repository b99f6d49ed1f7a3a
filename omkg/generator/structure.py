"""Alterations of an ontology's structure. Each takes an amount from 0 to 1."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from omkg.generator.axioms import (
    DOMAIN,
    OWL,
    OWL_CLASS,
    RANGE,
    RDF,
    RDFS,
    STANDARD,
    SUBCLASS,
    TYPE,
    Axiom,
    Draft,
    is_blank,
)
from omkg.generator.chance import Chance
from omkg.model.ontology import CLASS, INSTANCE, PROPERTY

NOT_IN_OWL_LITE = frozenset(
    f"{OWL}{name}>"
    for name in ("unionOf", "complementOf", "oneOf", "hasValue", "disjointWith", "AllDisjointClasses")
)
CARDINALITIES = frozenset(f"{OWL}{name}>" for name in ("cardinality", "minCardinality", "maxCardinality"))


def remove_classes(draft: Draft, amount: float, chance: Chance) -> Draft:
    """Subclasses, instances and properties move up to the nearest classes that remain."""
    gone = set(chance.share("classes", amount, draft.of_kind(CLASS)))
    parents = _parents(draft)
    moved = [
        axiom._replace(object=heir)
        for axiom in draft.axioms
        if axiom.object in gone and axiom.predicate in (SUBCLASS, TYPE, DOMAIN, RANGE)
        for heir in _nearest(axiom.object, parents, lambda term: term not in gone)
        if heir != axiom.subject
    ]
    declared = [
        Axiom(axiom.subject, TYPE, f"{OWL}Thing>")
        for axiom in draft.axioms
        if axiom.predicate == TYPE and axiom.object in gone and not is_blank(axiom.subject)
    ]
    return _declaring(draft.edit(add=[*moved, *declared]), gone)


def remove_properties(draft: Draft, amount: float, chance: Chance) -> Draft:
    return _declaring(draft, chance.share("properties", amount, draft.of_kind(PROPERTY)))


def remove_instances(draft: Draft, amount: float, chance: Chance) -> Draft:
    anonymous = {
        subject
        for axiom in draft.axioms
        for subject, predicate, value in axiom.triples
        if predicate == TYPE and is_blank(subject) and not value.startswith((*STANDARD, "_:"))
    }
    return _declaring(draft, chance.share("instances", amount, [*draft.of_kind(INSTANCE), *anonymous]))


def remove_restrictions(draft: Draft, amount: float, chance: Chance) -> Draft:
    restrictions = (axiom for axiom in draft.axioms if axiom.mentions({f"{OWL}onProperty>"}))
    return _declaring(draft, axioms=chance.share("restrictions", amount, restrictions))


def remove_hierarchy(draft: Draft, amount: float, chance: Chance) -> Draft:
    return _declaring(draft, axioms=chance.share("hierarchy", amount, _edges(draft)))


def restrict_language(draft: Draft, amount: float, chance: Chance) -> Draft:
    def too_expressive(axiom: Axiom) -> bool:
        counts = (value for _, predicate, value in axiom.triples if predicate in CARDINALITIES)
        return axiom.mentions(NOT_IN_OWL_LITE) or not all(n.startswith(('"0"', '"1"')) for n in counts)

    return _declaring(draft, axioms=chance.share("language", amount, filter(too_expressive, draft.axioms)))


def flatten(draft: Draft, amount: float, chance: Chance) -> Draft:
    """Classes of the third level and below hang directly from their roots."""
    parents = _parents(draft)
    deep = chance.share("flatten", amount, (edge for edge in _edges(draft) if edge.object in parents))
    raised = [
        edge._replace(object=root)
        for edge in deep
        for root in _nearest(edge.object, parents, lambda term: term not in parents)
    ]
    return _declaring(draft.edit(add=raised), axioms=deep)


def expand(draft: Draft, amount: float, chance: Chance) -> Draft:
    """A new class comes between a class and its parent."""
    edges = chance.share("expand", amount, _edges(draft))
    added = {edge: f"<new:{chance.word(edge.subject + edge.object)}>" for edge in edges}
    axioms = [
        axiom
        for edge, new in added.items()
        for axiom in (Axiom(new, TYPE, OWL_CLASS), edge._replace(object=new), edge._replace(subject=new))
    ]
    return _naming(draft.edit(edges, axioms), added.values())


def split_classes(draft: Draft, amount: float, chance: Chance) -> Draft:
    """A class becomes the union of two new ones."""
    axioms, added = [], []
    for term in chance.share("split", amount, draft.of_kind(CLASS)):
        one, other, union, head, tail = (chance.word(f"{part}{term}") for part in range(5))
        halves = [f"<new:{one}>", f"<new:{other}>"]
        parts = (
            (f"_:{union}", TYPE, OWL_CLASS),
            (f"_:{union}", f"{OWL}unionOf>", f"_:{head}"),
            (f"_:{head}", f"{RDF}first>", halves[0]),
            (f"_:{head}", f"{RDF}rest>", f"_:{tail}"),
            (f"_:{tail}", f"{RDF}first>", halves[1]),
            (f"_:{tail}", f"{RDF}rest>", f"{RDF}nil>"),
        )
        axioms.append(Axiom(term, f"{OWL}equivalentClass>", f"_:{union}", parts))
        axioms += [Axiom(half, *rest) for half in halves for rest in ((TYPE, OWL_CLASS), (SUBCLASS, term))]
        added += halves
    return _naming(draft.edit(add=axioms), added)


def add_properties(draft: Draft, amount: float, chance: Chance) -> Draft:
    """A class gains a data property."""
    classes = chance.share("add", amount, draft.of_kind(CLASS))
    added = {term: f"<new:{chance.word(f'property of {term}')}>" for term in classes}
    axioms = [
        Axiom(new, *rest)
        for term, new in added.items()
        for rest in ((TYPE, f"{OWL}DatatypeProperty>"), (DOMAIN, term))
    ]
    return _naming(draft.edit(add=axioms), added.values())


def _edges(draft: Draft) -> list[Axiom]:
    return [
        axiom
        for axiom in draft.axioms
        if axiom.predicate == SUBCLASS
        and not is_blank(axiom.subject)
        and not axiom.object.startswith(("_:", OWL, RDFS))
    ]


def _parents(draft: Draft) -> Mapping[str, list[str]]:
    parents = defaultdict(list)
    for edge in _edges(draft):
        parents[edge.subject].append(edge.object)
    return dict(parents)


def _nearest(start: str, parents: Mapping[str, list[str]], wanted: Callable[[str], bool]) -> list[str]:
    """On each path upwards, the first wanted class."""
    queue, seen = [start], {start}
    for term in queue:
        if not wanted(term):
            queue += [parent for parent in parents.get(term, ()) if parent not in seen]
            seen.update(parents.get(term, ()))
    return list(filter(wanted, queue))


def _declaring(draft: Draft, entities: Iterable[str] = (), axioms: Iterable[Axiom] = ()) -> Draft:
    """Without these entities and axioms. An entity that was known only through them is declared."""
    draft = draft.without(entities).edit(axioms)
    typed = {axiom.subject for axiom in draft.axioms if axiom.predicate == TYPE}
    types = {CLASS: OWL_CLASS, PROPERTY: f"{RDF}Property>", INSTANCE: f"{OWL}Thing>"}
    return draft.edit(
        add=[Axiom(term, TYPE, types[kind]) for term, kind in draft.kinds.items() if term not in typed]
    )


def _naming(draft: Draft, added: Iterable[str]) -> Draft:
    return replace(draft, names={**draft.names, **{term: term[len("<new:") : -1] for term in added}})
