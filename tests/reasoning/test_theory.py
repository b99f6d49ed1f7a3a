import pytest
from logic import BEYOND_THE_GRAPH, SOURCE, S, alignment, cell, merger, ontology, task, values

from omkg.measures.comparison import judge
from omkg.measures.families.coherence import repair_of
from omkg.model.budget import Budget
from omkg.model.errors import FormatError
from omkg.model.profile import Profile
from omkg.reasoning.clock import Clock
from omkg.reasoning.hermit.worker import WORKER
from omkg.reasoning.knowledge import Knowledge
from omkg.reasoning.owl.reading import read_logic

CLASH = "Paper = Article, Author = Article"


SOME = ":A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ] ."
DEFINED = ":D owl:equivalentClass [ owl:intersectionOf (:C [ owl:onProperty :p ; owl:someValuesFrom :B ]) ] ."


@pytest.mark.parametrize(
    ("text", "doubtful"),
    [
        (SOURCE, ""),
        (":A rdfs:label 'a' ; :note 'b' . [] a owl:Axiom ; owl:annotatedSource :A ; :note 'c' .", ""),
        (":d a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :A ; rdfs:range xsd:date .", ""),
        (SOME + DEFINED + ":p a owl:TransitiveProperty ; owl:propertyChainAxiom (:p :q) .", ""),
        (
            SOME + ":A rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom :C ] . :p owl:inverseOf :q .",
            "",
        ),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 1 ] .", ""),
        (SOME + ":p a owl:FunctionalProperty . :C rdfs:subClassOf :A .", "A C"),
        (SOME + DEFINED + ":p a owl:TransitiveProperty, owl:SymmetricProperty .", "A D"),
        (SOME + ":B owl:disjointUnionOf (:C :D) . :E a owl:Class .", "A B C D"),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:hasSelf true ] .", "A"),
        (":A rdfs:subClassOf [ owl:onProperty :d ; owl:someValuesFrom xsd:int ] .", "A"),
        (":A owl:intersectionOf (:B [ owl:complementOf :C ]) .", "A B"),
        (":A owl:complementOf :B . :C a owl:Class .", "A B C"),
        (":A owl:oneOf (:a :b) . :B a owl:Class .", "A"),
    ],
)
def test_only_what_an_axiom_beyond_the_rules_speaks_of_is_in_doubt(text, doubtful):
    knowledge = Knowledge([read_logic(ontology(S, text), "s")])
    found = knowledge.closure({}, Clock(Budget())).doubtful.intersection(knowledge.graph.classes)
    assert found == {S + name for name in doubtful.split()}


def test_a_definition_and_a_chain_give_a_conflict_without_java(monkeypatch):
    monkeypatch.setattr(WORKER, "ask", None)
    # A finger is in a hand, which is part of an arm. So it is in an arm, which no Leaf may be.
    source = """:Finger rdfs:subClassOf [ owl:onProperty :in ; owl:someValuesFrom :Hand ] .
        :Hand rdfs:subClassOf [ owl:onProperty :partOf ; owl:someValuesFrom :Arm ] .
        :in owl:propertyChainAxiom (:in :partOf) ."""
    target = """:LimbPart owl:equivalentClass [ owl:onProperty :within ; owl:someValuesFrom :Limb ] .
        :LimbPart owl:disjointWith :Leaf . :Other a owl:Class ."""
    needed = "in < within, Arm < Limb, Finger < Leaf"
    repair = repair_of(judge(alignment(needed + ", Hand = Other"), task(source, target)))
    assert [(set(each.cells), each.unsatisfiable) for each in repair.conflicts] == [
        (set(alignment(needed).cells), S + "Finger")
    ]


def test_where_nothing_can_make_a_class_empty_there_is_no_need_of_java(monkeypatch):
    monkeypatch.setattr(WORKER, "ask", None)
    source = ":A owl:oneOf (:a :b) . :p a owl:FunctionalProperty . " + SOME
    assert values("A = Short, B = Text", task(source), "coherent", "min_removals") == (1, 0)


def test_a_profile_can_leave_out_the_assertions():
    source = SOURCE + ":x a :Paper ."
    names = ("inconsistent", "unsatisfiable_classes")
    assert values(CLASH, task(source), *names) == (1, None)
    assert values(CLASH, task(source, profile=Profile(drop_assertions=True)), *names) == (0, 4)


def test_a_defined_datatype_stands_for_its_definition():
    source = """:Size a rdfs:Datatype ; owl:equivalentClass [ a rdfs:Datatype ; owl:oneOf ("S" "L") ] .
        :d a owl:DatatypeProperty ; rdfs:range :Size ."""
    target = """:Small rdfs:subClassOf [ owl:onProperty :e ; owl:hasValue "S" ] .
        :Odd rdfs:subClassOf [ owl:onProperty :e ; owl:hasValue "say \\"M\\"" ] ."""
    assert values("d = e", task(source, target), "unsatisfiable_classes") == (1,)


def test_the_fragment_needs_no_java(monkeypatch):
    monkeypatch.setattr(WORKER, "ask", None)
    found = values(
        CLASH,
        task(reference="Paper = Article"),
        "min_removals",
        "conservativity_violations",
        "semantic_recall",
    )
    assert found == (1, 0, 1)


@pytest.mark.parametrize("extra", ["", BEYOND_THE_GRAPH], ids=["graph", "hermit"])
class TestBothWays:
    def test_every_pair_of_a_disjoint_group_clashes(self, extra):
        source = "[] a owl:AllDisjointClasses ; owl:members (:A :B :C) ." + extra
        assert values("B = Short, C = Short", task(source), "unsatisfiable_classes") == (3,)

    def test_names_that_are_not_valid_iris(self, extra):
        source = f"<{S}é%41|> owl:disjointWith :B ." + extra
        assert values("é%41| = Short, B > Short", task(source), "unsatisfiable_classes") == (2,)

    def test_data_properties_carry_their_domains(self, extra):
        source = ":d a owl:DatatypeProperty ; rdfs:domain :Person ." + SOURCE + extra
        target = ":Text rdfs:subClassOf [ owl:onProperty :e ; owl:someValuesFrom xsd:date ] ."
        assert values("d = e, Document > Text", task(source, target), "unsatisfiable_classes") == (1,)


def test_only_cells_between_known_entities_of_one_kind_give_axioms():
    known = merger(task(SOURCE + ":p a owl:ObjectProperty .", ":A a owl:Class ."))
    silent = [*map(cell, ["p = A", "Unknown = A", "Paper % A", "Paper ? A"]), (S + "Paper", S + "Paper", "=")]
    said = list(map(cell, ["Paper = A", "Paper < A", "Thing > A"]))
    assert list(known.translate(silent + said)) == said


def test_an_expression_that_contains_itself_is_refused():
    with pytest.raises(FormatError, match="nested more than 128 deep, or in itself"):
        read_logic(
            ontology(S, ":A rdfs:subClassOf _:x . _:x owl:onProperty :p ; owl:someValuesFrom _:x ."), "s"
        )


def test_an_expression_that_doubles_at_each_level_is_refused():
    levels = (f"_:x{n} owl:unionOf (_:x{n + 1} [ owl:complementOf _:x{n + 1} ]) ." for n in range(40))
    with pytest.raises(FormatError, match="more than 10,000,000 parts"):
        read_logic(ontology(S, ":A rdfs:subClassOf _:x0 ." + "".join(levels)), "s")


def test_the_deepest_expression_gets_through_every_stage():
    levels = (f"_:x{n} owl:intersectionOf (:B _:x{n + 1}) ." for n in range(127))
    source = SOURCE + ":A owl:equivalentClass _:x0 . _:x127 owl:unionOf (:Paper :Review) ." + "".join(levels)
    assert values("A < Human, Person = Human", task(source), "unsatisfiable_classes") == (1,)
