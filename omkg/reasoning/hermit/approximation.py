"""Stand-ins for axioms that HermiT refuses or finds slow.

What is unsatisfiable under weaker axioms is unsatisfiable, and what is satisfiable under stronger
ones is satisfiable. So an answer from stand-ins is still exact wherever one of the two gives it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from omkg.reasoning.nodes import DATA, DATATYPE, FORTH, NOTHING, ONE, THING, inclusion, inverse
from omkg.reasoning.owl.axioms import OwlAxiom, Terms, parts, signature
from omkg.reasoning.owl.locality import Locality

_COUNTING = ("Cardinality", "HasSelf", "FunctionalObjectProperty", "IrreflexiveObjectProperty")
_NEED_SIMPLE_ROLES = (*_COUNTING, "AsymmetricObjectProperty", "DisjointObjectProperties")


def is_chain(axiom: OwlAxiom, terms: Terms) -> bool:
    return axiom[0] == "SubObjectPropertyOf" and axiom[1] in terms


def outside_dl(axioms: Sequence[OwlAxiom], terms: Terms) -> list[OwlAxiom]:
    """The axioms that count or constrain a property with a chain or a transitive one below it."""
    above = defaultdict(list)
    pending = []
    for axiom in axioms:
        if axiom[0] == "TransitiveObjectProperty" or is_chain(axiom, terms):
            pending += [axiom[-1], inverse(axiom[-1])]
        elif axiom[0] == "SubObjectPropertyOf":
            for sub, sup in inclusion(*axiom[1:]):
                above[sub].append(sup)
    composite = set()
    while pending:
        composite.add(role := pending.pop())
        pending += above.pop(role, ())
    return [
        axiom
        for axiom in (axioms if composite else ())
        if any(
            part[0].endswith(_NEED_SIMPLE_ROLES) and not composite.isdisjoint(part)
            for part in parts(axiom, terms)
        )
    ]


def stronger(
    refused: Collection[OwlAxiom], axioms: Sequence[OwlAxiom], terms: dict[str, OwlAxiom]
) -> Iterator[OwlAxiom]:
    """Axioms that imply the refused ones, by emptying the least used names that do. Adds to `terms`."""
    uses = Counter(name for axiom in axioms for name in signature(axiom, terms)) if refused else Counter()
    for axiom in refused:
        if axiom[0] == "DLSafeRule" and (rule := _never_applies(axiom, terms)):
            yield rule
            continue
        names = sorted(signature(axiom, terms), key=lambda name: (uses[name], name))
        choices = (*([name] for name in names), names)
        enough = (some for some in choices if Locality(terms, set(names) - set(some)).holds(axiom))
        yield from map(_emptied, next(enough, [THING]))


def _emptied(name: str) -> OwlAxiom:
    if name[0] in (FORTH, DATA):
        return f"{'Data' if name[0] == DATA else 'Object'}PropertyDomain", name, NOTHING
    return "SubClassOf", THING if name[0] in (ONE, DATATYPE) else name, NOTHING


def _never_applies(rule: OwlAxiom, terms: dict[str, OwlAxiom]) -> OwlAxiom | None:
    """A rule that no named individuals meet the classes and object properties in this one's body."""
    atoms = [atom for atom in terms[rule[1]][1:] if terms[atom][0] in ("ClassAtom", "ObjectPropertyAtom")]
    if not atoms:
        return None
    body, head, clash = (rule[1] + suffix for suffix in ("body", "head", "clash"))
    terms |= {
        body: ("Body", *atoms),
        head: ("Head", clash),
        clash: ("ClassAtom", NOTHING, terms[atoms[0]][2]),
    }
    return "DLSafeRule", body, head


def summary(axioms: Sequence[OwlAxiom], terms: Terms) -> dict[str, str]:
    """For individuals of which the same is said, one to stand for them (Fokoue and others, 2006).

    Making individuals one only makes axioms stronger, and HermiT goes through all of them in every test.
    """
    said: dict[str, set[OwlAxiom]] = defaultdict(set)
    for part in dict.fromkeys(part for axiom in axioms for part in parts(axiom, terms)):
        if part[0] == "ObjectPropertyAssertion":
            _, role, first, second = part
            said[first].add((role,))
            said[second].add((inverse(role),))
        else:
            for node in part[1:]:
                if node[0] == ONE:
                    said[node].add(_about(node, part))
    first_of: dict[frozenset[OwlAxiom], str] = {}
    standing = {
        name: first_of.setdefault(frozenset(facts), name)
        for name, facts in said.items()
        # Joining the links of a chain would tie it into a loop, which its property may forbid.
        if not any(len(fact) == 1 and (inverse(fact[0]),) in facts for fact in facts)
    }
    return {name: other for name, other in standing.items() if name != other}


def _about(name: str, part: OwlAxiom) -> OwlAxiom:
    """What a part of an axiom says of an individual, in words that are the same for any other."""
    if part[0] == "DifferentIndividuals":
        return part[0], name
    return part if part[0] == "ObjectOneOf" else tuple("" if node == name else node for node in part)


def renamed(part: OwlAxiom, names: Mapping[str, str]) -> OwlAxiom:
    nodes = (names.get(node, node) for node in part)
    return tuple(dict.fromkeys(nodes) if part[0] == "ObjectOneOf" else nodes)
