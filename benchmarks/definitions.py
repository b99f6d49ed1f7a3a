"""A made-up pair of OWL 2 EL ontologies in the style of Bio-ML's, and alignments between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from omkg.model.namespaces import OWL, RDF, RDFS

BRANCHES, ROLES, WRONG_CELLS = 8, 4, 25
DEFINED, RESTRICTED, ALIGNED = 0.25, 0.15, 0.1
SIDES = {side: f"http://example.org/{side}#" for side in "st"}


@dataclass(frozen=True)
class Concept:
    parent: int
    # "some role.filler", which with the parent either defines the class or is only above it.
    restriction: tuple[int, int] | None = None
    defined: bool = False


def tree(size: int, seed: int = 1) -> list[Concept]:
    """The first classes are the disjoint roots. Each other has any earlier one as its parent, and as its filler."""
    chance = Random(seed)
    concepts = [Concept(-1)] * BRANCHES
    for number in range(BRANCHES, size):
        parent, kind = chance.randrange(number), chance.random()
        restriction = (chance.randrange(ROLES), chance.randrange(number))
        concepts.append(Concept(parent, restriction if kind < DEFINED + RESTRICTED else None, kind < DEFINED))
    return concepts


def even_tree(size: int, seed: int = 2) -> list[Concept]:
    """Another shape: about four children each, twice as many definitions, and general classes as fillers."""
    chance = Random(seed)
    concepts = [Concept(-1)] * BRANCHES
    for number in range(BRANCHES, size):
        parent, kind = chance.randint(number // 5, number // 3), chance.random()
        restriction = (chance.randrange(ROLES), chance.randint(number // 50, number // 10))
        concepts.append(Concept(parent, restriction, True) if kind < 2 * DEFINED else Concept(parent))
    return concepts


def cells(size: int, seed: int, wrong: int = WRONG_CELLS) -> list[tuple[str, str, float]]:
    chance = Random(seed)
    pairs = [(f"r{role}", f"r{role}", 1.0) for role in range(ROLES)]
    pairs += [
        (f"C{n}", f"C{n}", chance.uniform(0.6, 1)) for n in chance.sample(range(size), int(ALIGNED * size))
    ]
    pairs += [
        (f"C{chance.randrange(size)}", f"C{chance.randrange(size)}", chance.uniform(0.4, 0.9))
        for _ in range(wrong)
    ]
    return [(SIDES["s"] + source, SIDES["t"] + target, confidence) for source, target, confidence in pairs]


def write_pair(folder: Path, concepts: list[Concept]) -> None:
    """As s.owl and t.owl, in RDF/XML."""
    for side, base in SIDES.items():
        (folder / f"{side}.owl").write_text("".join(_rdf_xml(base, concepts)))


def write_alignment(path: Path, pairs: list[tuple[str, str, float]]) -> None:
    path.write_text(
        "source\ttarget\tconfidence\n" + "".join(f"{a}\t{b}\t{value:.3f}\n" for a, b, value in pairs)
    )


def write_merge(path: Path, concepts: list[Concept], pairs: list[tuple[str, str, float]]) -> None:
    """Both ontologies and the cells in OWL/XML, without labels, for the peers."""
    lines = [line for base in SIDES.values() for line in _owl_xml(base, concepts)]
    for source, target, _ in pairs:
        kind, plural = ("ObjectProperty", "ObjectProperties") if "#r" in source else ("Class", "Classes")
        lines.append(
            f'<Equivalent{plural}><{kind} IRI="{source}"/><{kind} IRI="{target}"/></Equivalent{plural}>'
        )
    head = f'<?xml version="1.0"?>\n<Ontology xmlns="{OWL}" ontologyIRI="http://example.org/merge">'
    path.write_text("\n".join([head, *lines, "</Ontology>"]))


def _rdf_xml(base: str, concepts: list[Concept]) -> Iterator[str]:
    yield f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}">\n'
    for role in range(ROLES):
        yield f'<owl:ObjectProperty rdf:about="{base}r{role}"/>\n'
    for number, concept in enumerate(concepts):
        yield f'<owl:Class rdf:about="{base}C{number}"><rdfs:label>class {number}</rdfs:label>'
        for other in range(number if number < BRANCHES else 0):
            yield f'<owl:disjointWith rdf:resource="{base}C{other}"/>'
        if concept.parent >= 0 and not concept.defined:
            yield f'<rdfs:subClassOf rdf:resource="{base}C{concept.parent}"/>'
        if concept.restriction:
            role, filler = concept.restriction
            some = (
                f'<owl:Restriction><owl:onProperty rdf:resource="{base}r{role}"/>'
                f'<owl:someValuesFrom rdf:resource="{base}C{filler}"/></owl:Restriction>'
            )
            yield (
                '<owl:equivalentClass><owl:Class><owl:intersectionOf rdf:parseType="Collection">'
                f'<rdf:Description rdf:about="{base}C{concept.parent}"/>{some}'
                "</owl:intersectionOf></owl:Class></owl:equivalentClass>"
                if concept.defined
                else f"<rdfs:subClassOf>{some}</rdfs:subClassOf>"
            )
        yield "</owl:Class>\n"
    yield "</rdf:RDF>\n"


def _owl_xml(base: str, concepts: list[Concept]) -> Iterator[str]:
    names = [f'<Class IRI="{base}C{number}"/>' for number in range(len(concepts))]
    roles = [f'<ObjectProperty IRI="{base}r{role}"/>' for role in range(ROLES)]
    yield from (f"<Declaration>{entity}</Declaration>" for entity in roles + names)
    yield f"<DisjointClasses>{''.join(names[:BRANCHES])}</DisjointClasses>"
    for name, concept in list(zip(names, concepts, strict=True))[BRANCHES:]:
        above = [names[concept.parent]]
        if concept.restriction:
            role, filler = concept.restriction
            above.append(f"<ObjectSomeValuesFrom>{roles[role]}{names[filler]}</ObjectSomeValuesFrom>")
        if concept.defined:
            both = f"<ObjectIntersectionOf>{''.join(above)}</ObjectIntersectionOf>"
            yield f"<EquivalentClasses>{name}{both}</EquivalentClasses>"
        else:
            yield from (f"<SubClassOf>{name}{each}</SubClassOf>" for each in above)
