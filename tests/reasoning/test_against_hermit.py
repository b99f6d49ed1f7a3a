"""Random small ontologies: omkg against plain HermiT, and against brute force for the minimum."""

import operator
import os
import re
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from random import Random
from unittest.mock import patch

import pytest
from logic import S, T, scores
from plain_hermit import Refused, plain_hermit

from omkg.formats.ontology.ontologies import read_ontology
from omkg.measures.comparison import judge
from omkg.measures.families.coherence import repair_of
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.budget import Budget
from omkg.model.namespaces import OWL
from omkg.model.track import Document
from omkg.reasoning import merge, status
from omkg.reasoning.clock import Clock, UndecidedError
from omkg.reasoning.hermit import problem
from omkg.reasoning.hermit.worker import WORKER
from omkg.reasoning.knowledge import Knowledge
from omkg.reasoning.owl.reading import read_logic

pytestmark = pytest.mark.filterwarnings("ignore::omkg.model.notices.Notice")
SEEDS = int(os.environ.get("OMKG_TEST_SEEDS", 6))
THING, NOTHING = OWL + "Thing", OWL + "Nothing"
CLASSES, ROLES = [f"C{number}" for number in range(7)], ["r", "s", "t"]
VALUES = ["d", "e"]

# C is a class, R a property or its inverse, P a property, D a data property, I an individual.
GRAPH = [
    *["SubClassOf(C C)"] * 6,
    *["DisjointClasses(C C)"] * 3,
    *["SubClassOf(C ObjectSomeValuesFrom(R C))"] * 3,
    "DisjointClasses(C C)",
    "EquivalentClasses(C C)",
    "SubClassOf(C ObjectComplementOf(C))",
    "SubClassOf(ObjectUnionOf(C C) C)",
    "DisjointClasses(ObjectUnionOf(C C) C)",
    "SubClassOf(C ObjectSomeValuesFrom(R ObjectIntersectionOf(C ObjectSomeValuesFrom(R C))))",
    "SubClassOf(ObjectSomeValuesFrom(R owl:Thing) C)",
    *["ObjectPropertyDomain(P C)", "ObjectPropertyRange(P C)"] * 2,
    "ObjectPropertyDomain(P ObjectSomeValuesFrom(R C))",
    "SubObjectPropertyOf(P P)",
    "InverseObjectProperties(P P)",
    "SymmetricObjectProperty(P)",
    "DataPropertyDomain(D C)",
    "SubDataPropertyOf(D D)",
    "ClassAssertion(C I)",
    "ObjectPropertyAssertion(P I I)",
]
EL = [
    *["EquivalentClasses(C ObjectIntersectionOf(C ObjectSomeValuesFrom(P C)))"] * 3,
    *["SubClassOf(C ObjectSomeValuesFrom(P C))"] * 2,
    "EquivalentClasses(C ObjectIntersectionOf(C C C))",
    "EquivalentClasses(C ObjectSomeValuesFrom(P C))",
    "SubClassOf(ObjectSomeValuesFrom(P ObjectIntersectionOf(C ObjectSomeValuesFrom(P C))) C)",
    "SubClassOf(ObjectIntersectionOf(C C) owl:Nothing)",
    "DisjointClasses(C ObjectSomeValuesFrom(P C))",
    "TransitiveObjectProperty(P)",
    "SubObjectPropertyOf(ObjectPropertyChain(P1 P2) P3)",
    "SubObjectPropertyOf(ObjectPropertyChain(P3 P1) P3)",
]
HORN = [
    *["SubClassOf(C ObjectAllValuesFrom(R C))"] * 2,
    *["SubClassOf(C ObjectSomeValuesFrom(R C))"] * 2,
    "SubClassOf(C ObjectAllValuesFrom(R ObjectAllValuesFrom(R ObjectComplementOf(C))))",
    "EquivalentClasses(C ObjectIntersectionOf(C ObjectSomeValuesFrom(R C)))",
    "SubClassOf(ObjectSomeValuesFrom(R ObjectUnionOf(C C)) C)",
    "SubClassOf(C ObjectMaxCardinality(0 R C))",
]
BEYOND = [
    "EquivalentClasses(C ObjectUnionOf(C C))",
    "EquivalentClasses(C ObjectIntersectionOf(C ObjectAllValuesFrom(R C)))",
    "EquivalentClasses(C ObjectComplementOf(C))",
    "EquivalentClasses(C ObjectOneOf(I I))",
    "EquivalentClasses(C ObjectHasValue(P I))",
    "EquivalentClasses(C ObjectMinCardinality(2 R C))",
    "SubClassOf(C ObjectMaxCardinality(1 R))",
    "SubClassOf(C ObjectExactCardinality(1 P C))",
    "SubClassOf(C ObjectHasSelf(P))",
    "DisjointUnion(C C C)",
    "InverseFunctionalObjectProperty(P)",
    "IrreflexiveObjectProperty(P)",
    "AsymmetricObjectProperty(P)",
    "ReflexiveObjectProperty(P)",
    "DisjointObjectProperties(P1 P2)",
    "DataPropertyRange(D <http://www.w3.org/2001/XMLSchema#string>)",
    "SubClassOf(C DataMaxCardinality(0 D))",
    'DataPropertyAssertion(D I "a")',
    "DifferentIndividuals(I1 I2)",
    "SubClassOf(C ObjectUnionOf(C C))",
    "EquivalentClasses(C ObjectIntersectionOf(C C))",
    "EquivalentClasses(C ObjectSomeValuesFrom(R C))",
    "SubClassOf(C ObjectAllValuesFrom(R C))",
    "SubClassOf(C ObjectMinCardinality(2 P))",
    "SubClassOf(C ObjectHasValue(P I))",
    "FunctionalObjectProperty(P)",
    "SubClassOf(C DataSomeValuesFrom(D <http://www.w3.org/2001/XMLSchema#int>))",
    "ObjectPropertyDomain(P ObjectUnionOf(C C))",
]
TRANSITIVE = ["TransitiveObjectProperty(P)"]
ONE_WAY = [form for form in GRAPH if not re.search(r"\bR\b|Inverse|Symmetric|Assertion|Range", form)]
# Which forms a side has, and how many. OWL 2 DL does not allow a transitive property to be counted.
KINDS = {
    "graph": [(GRAPH, 7), (TRANSITIVE, 1)],
    "el": [(ONE_WAY, 4), (EL, 5)],
    "horn": [(GRAPH, 5), (HORN, 4)],
    "chains": [(GRAPH, 5), (EL, 4)],
    "beyond": [(GRAPH, 6), (HORN, 1), (BEYOND, 3)],
}


@pytest.fixture(scope="module")
def hermit():
    with plain_hermit() as classify:
        yield classify


def axioms(chance, namespace, kind):
    def fill(form):
        classes = chance.sample(CLASSES, 4)
        words = []
        for word in form.replace("(", "( ").replace(")", " )").split():
            role = f"<{namespace}{chance.choice(ROLES)}>"
            words.append(
                f"<{namespace}{classes.pop()}>"
                if word == "C"
                else {
                    "P": role,
                    **{f"P{place}": f"<{namespace}{name}>" for place, name in enumerate(ROLES, 1)},
                    **{f"I{place}": f"<{namespace}{name}>" for place, name in enumerate("ab", 1)},
                    "D": f"<{namespace}{chance.choice(VALUES)}>",
                    "R": role if chance.random() < 0.8 else f"ObjectInverseOf({role})",
                    "I": f"<{namespace}{chance.choice('ab')}>",
                }.get(word, word)
            )
        return " ".join(words)

    forms = [form for some, count in KINDS[kind] for form in chance.choices(some, k=count)]
    return [
        *(f"Declaration(Class(<{namespace}{name}>))" for name in CLASSES),
        *(f"Declaration(ObjectProperty(<{namespace}{name}>))" for name in ROLES),
        *(f"Declaration(DataProperty(<{namespace}{name}>))" for name in VALUES),
        *map(fill, forms),
    ]


def random_cells(chance):
    pairs = [(S + chance.choice(CLASSES), T + chance.choice(CLASSES)) for _ in range(4)]
    pairs += [(S + chance.choice(names), T + chance.choice(names)) for names in (ROLES, VALUES)]
    pairs += [(THING, T + chance.choice(CLASSES))] if chance.random() < 0.15 else []
    return Alignment({(*pair, chance.choice("===<>")): chance.random() for pair in pairs})


def directed(cell):
    forth, back = cell[:2], cell[1::-1]
    return {"=": [forth, back], "<": [forth], ">": [back]}[cell[2]]


def text(stated, cells=()):
    kinds = dict.fromkeys(ROLES, "ObjectProperty") | dict.fromkeys(VALUES, "DataProperty")
    bridges = [
        f"Sub{kinds.get(sub[-1], 'Class')}Of(<{sub}> <{sup}>)"
        for cell in cells
        for sub, sup in directed(cell)
    ]
    named = [f"Declaration(Class(<{THING}>))"]
    return (
        f"Prefix(owl:=<{OWL}>) Ontology(<http://example.org/made-up>\n"
        + "\n".join(stated + named + bridges)
        + ")"
    )


def empty(above):
    return {name for name, names in above.items() if NOTHING in names}


def holds(above, sub, sup):
    return above is None or sup in above[sub] or NOTHING in above[sub]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(SEEDS))
def test_logical_measures_agree_with_plain_hermit(seed, kind, hermit, tmp_path, monkeypatch):
    chance = Random(seed)
    # Small as they are, half of the cases take the way of those with many assertions.
    monkeypatch.setattr(status, "MANY_ASSERTIONS", 200 * (seed % 2))
    # Another half leave rules out, as large ontologies do.
    monkeypatch.setattr(merge, "FEW_RULE_NODES", 2000 * (seed // 2 % 2))
    # Two thirds keep every model that HermiT finds, and try it on the later merges.
    monkeypatch.setattr(problem, "SLOW_SECONDS", 0 if seed % 3 else 60)
    while True:
        # Chains that cells join into a circle leave the oracle without an answer.
        with suppress(Refused):
            return compare(chance, kind, hermit, tmp_path)


@pytest.mark.parametrize("kind", ["el", "horn", "chains", "beyond"])
def test_the_rules_that_are_left_out_could_make_no_class_empty(kind, tmp_path):
    for seed in range(5 * SEEDS):
        chance, sides = Random(seed), []
        for namespace in (S, T):
            (tmp_path / "side.ofn").write_text(text(axioms(chance, namespace, kind)))
            sides.append(read_ontology(Document.at(tmp_path / "side.ofn")))
        knowledge = Knowledge([read_logic(side, scope) for side, scope in zip(sides, "st", strict=True)])
        classes, clock = knowledge.graph.classes, Clock(Budget())
        cells = {0: [(chance.choice(classes), chance.choice(classes)) for _ in range(3)]}
        some = knowledge.closure(cells, clock)
        every = knowledge.closure(cells, clock, [*classes, *knowledge.graph.individuals], classify=True)
        assert some.consistent == every.consistent, seed
        for name in classes if some.consistent else ():
            assert (name in some.empty) == (name in every.empty), seed
            assert (name in some.doubtful) == (name in every.doubtful), seed


def check_without_hermit(found, task, truth, exact):
    """What the fast pass gives alone is either right or a bound that holds."""
    measures = ("coherent", "unsatisfiable_classes", "min_removals", "conservativity_violations")
    with patch.object(WORKER, "ask", side_effect=UndecidedError("no HermiT")):
        got = scores(found, replace(task, _shared={}), *measures, *([] if exact else ["semantic_recall"]))
    assert not (exact and got.bounds)
    assert ("coherent" in got.values) != got.values.pop("undecided")
    for name in got.values.keys() & truth.keys():
        holds = {None: operator.eq, "lower": operator.le, "upper": operator.ge}[got.bounds.get(name)]
        assert holds(got.values[name], truth[name]), name


def compare(chance, kind, hermit, tmp_path):
    sides = [axioms(chance, namespace, kind) for namespace in (S, T)]
    both = sides[0] + sides[1]
    found, reference = random_cells(chance), random_cells(chance)
    loaded = []
    for name, stated in zip("st", sides, strict=True):
        (tmp_path / f"{name}.ofn").write_text(text(stated))
        loaded.append(read_ontology(Document.at(tmp_path / f"{name}.ofn")))
    task = MatchingTask(reference=reference, load_source=lambda: loaded[0], load_target=lambda: loaded[1])
    measures = [
        "coherent",
        "unsatisfiable_classes",
        "min_removals",
        "conservativity_violations",
        "semantic_recall",
        "restricted_semantic_f1",
    ]
    before = hermit(text(both), True)
    merged, expected = (hermit(text(both, each.cells), True) for each in (found, reference))
    got = scores(found, task, *measures)
    if before is None:
        assert got.values.keys().isdisjoint([*measures, "inconsistent"])
        return
    assert not got.bounds
    check_without_hermit(found, task, got.values, exact=kind in ("graph", "horn"))

    def coherent(cells):
        above = hermit(text(both, cells))
        return above is not None and empty(above) == empty(before)

    assert got.values["inconsistent"] == (merged is None)
    assert got.values["coherent"] == coherent(found.cells)
    if merged is not None:
        assert got.values["unsatisfiable_classes"] == len(empty(merged) - empty(before))
        new = 0
        for namespace, stated in zip((S, T), sides, strict=True):
            own, names = hermit(text(stated)), {namespace + name for name in CLASSES} - empty(merged)
            new += sum(len((merged[name] - own[name]) & names) for name in names)
        assert got.values["conservativity_violations"] == new

    cells = list(found.cells)
    sizes = range(len(cells), -1, -1)
    most = next(size for size in sizes if any(map(coherent, combinations(cells, size))))
    assert got.values["min_removals"] == len(cells) - most
    repair = repair_of(judge(found, task))
    assert len(repair.removed) == len(cells) - most
    assert coherent(set(cells) - set(repair.removed))
    for conflict in repair.conflicts:
        above = hermit(text(both, conflict.cells))
        assert above is None or conflict.unsatisfiable in empty(above) - empty(before)

    for name, above, asked in (("entailed_expected", merged, reference), ("entailed_found", expected, found)):
        entailed = [all(holds(above, *pair) for pair in directed(cell)) for cell in asked.cells]
        assert got.values[name] == sum(entailed)
    across = [(S + a, T + b) for names in (CLASSES, ROLES, VALUES) for a in names for b in names]
    across = [pair for forth in across for pair in (forth, forth[::-1]) if not holds(before, *pair)]
    ours, theirs = ({pair for pair in across if holds(above, *pair)} for above in (merged, expected))
    counts = [got.values[f"restricted_semantic_{name}"] for name in ("tp", "fp", "fn")]
    assert counts == [len(ours & theirs), len(ours - theirs), len(theirs - ours)]
