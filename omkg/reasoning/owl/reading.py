"""From an ontology's triples to its axioms.

An equivalence becomes two inclusions, and so does a pair of inverses. An IRI that is declared as
both kinds of property is two properties. An axiom between properties of different kinds says nothing.
"""

from collections.abc import Iterable, Iterator

from omkg.model.namespaces import OWL, RDFS
from omkg.model.ontology import Ontology
from omkg.reasoning.nodes import DATA, DATATYPE, FORTH, LITERAL, NOTHING, inverse
from omkg.reasoning.owl.axioms import ASSERTIONS, TOP_ROLES, Logic, OwlAxiom, as_axiom
from omkg.reasoning.owl.expressions import Expressions, kind_of
from omkg.reasoning.owl.triples import SWRL, TYPE, Triples, is_blank, is_built_in, is_named, owl

_SUBCLASS, _CLASSES = RDFS + "subClassOf", (OWL + "Class", RDFS + "Class")
_CONSTRUCTORS = owl("intersectionOf unionOf complementOf oneOf")
_ABOUT_CLASSES = _CONSTRUCTORS | owl("equivalentClass disjointWith disjointUnionOf hasKey")
_BETWEEN_ROLES = owl("equivalentProperty inverseOf propertyDisjointWith") | {RDFS + "subPropertyOf"}
_ABOUT_ROLES = {RDFS + "domain", RDFS + "range", OWL + "propertyChainAxiom"}
_BETWEEN_INDIVIDUALS = {OWL + "sameAs": "SameIndividual", OWL + "differentFrom": "DifferentIndividuals"}
_CHARACTERISTICS = {
    f"{OWL}{name}Property": name
    for name in "Functional InverseFunctional Symmetric Transitive Reflexive Irreflexive Asymmetric".split()  # noqa: SIM905
}
_GROUPS = owl("AllDisjointClasses AllDisjointProperties AllDifferent")


def read_logic(ontology: Ontology, scope: str, assertions: bool = True) -> Logic:
    """`scope` keeps the anonymous parts of one ontology apart from those of another."""
    triples = Triples(ontology)
    read = Expressions(triples, ontology.name, scope)
    axioms = dict.fromkeys(_AxiomReader(triples, read).axioms())
    return Logic(
        tuple(read.classes),
        tuple(role for name, roles in triples.roles.items() if not is_built_in(name) for role in roles),
        tuple(axiom for axiom in axioms if assertions or axiom[0] not in ASSERTIONS),
        {node: parts for parts, node in read.nodes.items()},
    )


class _AxiomReader:
    def __init__(self, triples: Triples, read: Expressions) -> None:
        self.triples, self.read = triples, read

    def axioms(self) -> Iterator[OwlAxiom]:
        of_class = self.read.of_class
        for predicate, pairs in self.triples.stated():
            if predicate == _SUBCLASS:
                yield from [("SubClassOf", of_class(sub), of_class(sup)) for sub, sup in pairs]
            elif predicate == TYPE:
                for subject, kind in pairs:
                    if kind not in _CLASSES:
                        yield from self._typed(subject, kind)
                    elif is_named(subject):
                        of_class(subject)
            else:
                for subject, value in pairs:
                    yield from self._other(subject, predicate, value)

    def _other(self, subject: str, predicate: str, value: str) -> Iterable[OwlAxiom]:
        if predicate in _ABOUT_CLASSES:
            return self._about_class(subject, predicate, value)
        if predicate in _ABOUT_ROLES:
            return self._about_role(subject, predicate, value)
        if predicate in _BETWEEN_ROLES:
            return self._between_roles(subject, predicate, value)
        if predicate in _BETWEEN_INDIVIDUALS:
            return [(_BETWEEN_INDIVIDUALS[predicate], *map(self.read.of_individual, (subject, value)))]
        return self._assertion("", subject, predicate, value)

    def _typed(self, subject: str, kind: str) -> Iterator[OwlAxiom]:
        if kind == NOTHING or not is_built_in(kind):
            yield "ClassAssertion", self.read.of_class(kind), self.read.of_individual(subject)
        elif kind in _CHARACTERISTICS:
            for role in self.read.of_roles(subject):
                yield from _characteristic(_CHARACTERISTICS[kind], role)
        elif kind in _GROUPS:
            parts = self.triples.parts[subject]
            members = self.triples.members(
                parts.get(OWL + "members") or parts.get(OWL + "distinctMembers", "")
            )
            yield from (axiom for axiom in self._group(kind, members) if len(axiom) > 2)
        elif kind == OWL + "NegativePropertyAssertion":
            parts = self.triples.parts[subject]
            source, name = (parts.get(OWL + key, "") for key in ("sourceIndividual", "assertionProperty"))
            if source and (value := parts.get(OWL + "targetIndividual") or parts.get(OWL + "targetValue")):
                yield from self._assertion("Negative", source, name, value)
        elif kind == SWRL + "Imp":
            body, head = (
                self._atoms(self.triples.parts[subject].get(SWRL + key, "")) for key in ("body", "head")
            )
            yield "DLSafeRule", self.read.term("Body", *body), self.read.term("Head", *head)

    def _group(self, kind: str, members: list[str]) -> Iterator[OwlAxiom]:
        if kind == OWL + "AllDifferent":
            yield "DifferentIndividuals", *map(self.read.of_individual, members)
        elif kind == OWL + "AllDisjointClasses":
            yield from _disjoint(list(map(self.read.of_class, members)))
        else:
            roles = [role for member in members for role in self.read.of_roles(member)]
            for word in ("Object", "Data"):
                yield f"Disjoint{word}Properties", *(role for role in roles if kind_of(role) == word)

    def _about_class(self, subject: str, predicate: str, value: str) -> Iterator[OwlAxiom]:
        if (predicate in _CONSTRUCTORS and is_blank(subject)) or self.triples.is_data(subject):
            return
        read, defines = self.read, predicate == OWL + "equivalentClass"
        name = read.of_class(subject)
        if predicate == OWL + "disjointWith":
            yield from _disjoint([name, read.of_class(value)])
        elif predicate == OWL + "hasKey":
            roles = [read.of_role(member, "") for member in self.triples.members(value)]
            if roles and all(roles):
                kinds = ([role for role in roles if kind_of(role) == word] for word in ("Object", "Data"))
                yield "HasKey", name, *(read.term("", *some) for some in kinds)
        else:
            if predicate == OWL + "disjointUnionOf":
                yield from _disjoint(list(map(read.of_class, self.triples.members(value))))
                predicate = OWL + "unionOf"
            if other := read.of_class(value) if defines else read.of_parts({predicate: value}, data=False):
                yield "SubClassOf", name, other
                yield "SubClassOf", other, name

    def _about_role(self, subject: str, predicate: str, value: str) -> Iterator[OwlAxiom]:
        read = self.read
        if predicate == RDFS + "domain":
            for role in read.of_roles(subject):
                yield f"{kind_of(role)}PropertyDomain", role, read.of_class(value)
        elif not (role := read.of_role(subject, value)):
            return
        elif predicate == RDFS + "range":
            yield (
                f"{kind_of(role)}PropertyRange",
                role,
                (read.of_range if role[0] == DATA else read.of_class)(value),
            )
        else:
            steps = [self._step(member) for member in self.triples.members(value)]
            if steps and all(steps) and role[0] != DATA:
                chain = read.term("ObjectPropertyChain", *steps) if steps[1:] else steps[0]
                yield "SubObjectPropertyOf", chain, role

    def _step(self, term: str) -> str:
        role = self.read.of_role(term, "") or (FORTH + term if is_named(term) else "")
        return "" if role.startswith(DATA) else role

    def _between_roles(self, subject: str, predicate: str, value: str) -> Iterator[OwlAxiom]:
        if predicate == OWL + "inverseOf" and is_blank(subject):
            return
        others = {kind_of(role): role for role in self.read.of_roles(value)}
        for role in self.read.of_roles(subject):
            if not (other := others.get(kind_of(role))):
                continue
            if predicate == OWL + "propertyDisjointWith":
                yield f"Disjoint{kind_of(role)}Properties", role, other
            elif predicate == RDFS + "subPropertyOf":
                yield from [] if other in TOP_ROLES else [as_axiom((role, other))]
            elif predicate == OWL + "equivalentProperty":
                yield from map(as_axiom, [(role, other), (other, role)])
            elif role[0] != DATA:
                yield from map(as_axiom, [(role, inverse(other)), (other, inverse(role))])

    def _assertion(self, prefix: str, subject: str, name: str, value: str) -> Iterator[OwlAxiom]:
        role = self.read.of_role(name, value)
        if role and (role[0] == DATA) == (value[0] == LITERAL):
            target = value if role[0] == DATA else self.read.of_individual(value)
            yield f"{prefix}{kind_of(role)}PropertyAssertion", role, self.read.of_individual(subject), target

    def _atoms(self, head: str) -> list[str]:
        return [self._atom(self.triples.parts[member]) for member in self.triples.members(head)]

    def _atom(self, parts: dict[str, str]) -> str:
        """One that is not about a class or a property counts as a built-in, which HermiT refuses."""
        read = self.read
        arguments = [
            self._argument(parts[key]) for key in (SWRL + "argument1", SWRL + "argument2") if key in parts
        ]
        kind = parts.get(TYPE, "").removeprefix(SWRL)
        if SWRL + "classPredicate" in parts:
            return read.term("ClassAtom", read.of_class(parts[SWRL + "classPredicate"]), *arguments)
        if SWRL + "dataRange" in parts:
            return read.term("DataRangeAtom", read.of_range(parts[SWRL + "dataRange"]), *arguments)
        if kind in ("SameIndividualAtom", "DifferentIndividualsAtom"):
            return read.term(kind, *arguments)
        if roles := read.of_roles(parts.get(SWRL + "propertyPredicate", "")):
            role = roles[-1] if kind == "DatavaluedPropertyAtom" else roles[0]
            return read.term(f"{kind_of(role)}PropertyAtom", role, *arguments)
        return read.term("BuiltInAtom")

    def _argument(self, term: str) -> str:
        if term in self.triples.variables:
            return self.read.term("Variable", DATATYPE + term)
        return term if term[0] == LITERAL else self.read.of_individual(term)


def _disjoint(classes: list[str]) -> Iterator[OwlAxiom]:
    """A class that stands twice is disjoint with itself."""
    seen: dict[str, None] = {}
    for name in classes:
        if name in seen:
            yield "SubClassOf", name, NOTHING
        seen[name] = None
    if len(seen) > 1:
        yield "DisjointClasses", *seen


def _characteristic(name: str, role: str) -> Iterator[OwlAxiom]:
    if role[0] == DATA:
        yield from [("FunctionalDataProperty", role)] if name == "Functional" else []
    elif name == "Symmetric":
        yield as_axiom((role, inverse(role)))
    elif name == "InverseFunctional":
        yield "FunctionalObjectProperty", inverse(role)
    else:
        yield f"{name}ObjectProperty", role
