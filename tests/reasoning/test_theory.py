import pytest
from logic import BEYOND_THE_GRAPH, SOURCE, S, cell, ontology, task, values

from omkg.model.errors import FormatError
from omkg.reasoning.merger import Merger
from omkg.reasoning.theory import Theory
from omkg.reasoning.worker import WORKER

CLASH = "Paper = Article, Author = Article"


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        (SOURCE, True),
        (":A rdfs:label 'a' ; :note 'b' . [] a owl:Axiom ; owl:annotatedSource :A ; :note 'c' .", True),
        (":A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom :B ] .", True),
        (":d a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :A ; rdfs:range xsd:date .", True),
        (":A owl:equivalentClass [ owl:onProperty :p ; owl:someValuesFrom :B ] .", False),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom :B ] .", False),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:hasSelf true ] .", False),
        (":A rdfs:subClassOf [ owl:onProperty :d ; owl:someValuesFrom xsd:int ] .", False),
        (":A owl:intersectionOf (:B :C) .", False),
        (":A owl:disjointUnionOf (:B :C) .", False),
        (":A a owl:Class ; owl:hasKey (:p) .", False),
        (":p a owl:ObjectProperty, owl:FunctionalProperty .", False),
        (":p a owl:IrreflexiveProperty .", False),
        (":p a owl:ObjectProperty ; owl:propertyChainAxiom (:q :r) .", False),
        (":p owl:propertyDisjointWith :q .", False),
        (":a owl:sameAs :b .", False),
        (":d a owl:DatatypeProperty . :a :d 1 .", False),
        ("[] a <http://www.w3.org/2003/11/swrl#Imp> .", False),
    ],
)
def test_the_graph_claims_only_its_fragment(text, complete):
    assert Theory.of(ontology(S, text)).complete == complete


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
    merger = Merger(
        ontology(S, SOURCE + ":p a owl:ObjectProperty ."), ontology(S.replace("/s", "/t"), ":A a owl:Class .")
    )
    silent = [*map(cell, ["p = A", "Unknown = A", "Paper % A", "Paper ? A"]), (S + "Paper", S + "Paper", "=")]
    said = list(map(cell, ["Paper = A", "Paper < A", "Thing > A"]))
    assert list(merger.translate(silent + said)) == said


def test_an_expression_that_contains_itself_is_refused():
    with pytest.raises(FormatError, match="nested more than 256 deep, or in itself"):
        Theory.of(ontology(S, ":A rdfs:subClassOf _:x . _:x owl:onProperty :p ; owl:someValuesFrom _:x ."))
