"""Axioms that HermiT does not take cost only the answers that depend on them."""

import pytest
from logic import SOURCE, TARGET, alignment, scores, task, values

from omkg.measures.comparison import judge
from omkg.measures.families.coherence import repair_of

# Only by cases is Mixed unsatisfiable under the cells, so that takes HermiT.
CASES = SOURCE + ":Mixed rdfs:subClassOf [ owl:unionOf (:Paper :Review) ] ."
CELLS = "Mixed < Human, Person = Human"
FACET = """:Odd rdfs:subClassOf [ owl:onProperty :d ; owl:someValuesFrom
    [ a rdfs:Datatype ; owl:onDatatype xsd:int ; owl:withRestrictions ([ xsd:pattern "1+" ]) ] ] ."""
RULE = """PREFIX swrl: <http://www.w3.org/2003/11/swrl#> :x a swrl:Variable . :author a :Author .
    [] a swrl:Imp ; swrl:head ([ swrl:classPredicate :Paper ; swrl:argument1 :x ]) ;
       swrl:body ([ swrl:classPredicate :%s ; swrl:argument1 :x ] [ swrl:builtin :lucky ; swrl:arguments (:x) ]) ."""


def count(cells, source, target=TARGET):
    found = scores(cells, task(source, target), "unsatisfiable_classes", "coherent")
    return (
        found.values["unsatisfiable_classes"],
        found.bounds.get("unsatisfiable_classes"),
        found.values.get("coherent"),
    )


def test_a_refused_facet_leaves_its_own_class_undecided_and_no_other():
    assert count(CELLS, CASES) == (1, None, 0)
    assert count(CELLS, CASES + FACET) == (1, "lower", 0)
    assert count("Person = Human", CASES + FACET) == (0, "lower", None)


def test_a_refused_rule_that_need_not_apply_costs_nothing():
    assert count(CELLS, CASES + RULE % "Review") == (1, None, 0)
    assert count(CELLS, CASES + RULE % "Person") == (1, "lower", 0)


def test_an_iri_that_is_both_kinds_of_property_is_two_properties():
    both = """:p a owl:ObjectProperty, owl:DatatypeProperty ; rdfs:domain :Person .
        :Linked rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :Paper ] .
        :Valued rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom xsd:int ] ."""
    assert count(CELLS + ", Linked < Text, Valued < Text, Document > Text", CASES + both) == (3, None, 0)


def test_a_merge_outside_owl_2_dl_is_decided_as_far_as_the_counting_does_not_matter():
    source = CASES + ":p a owl:TransitiveProperty ."
    target = TARGET + ":q a owl:ObjectProperty, owl:FunctionalProperty ."
    assert count(CELLS + ", p = q", source, target) == (1, None, 0)

    used = target + ":Text rdfs:subClassOf [ owl:onProperty :q ; owl:someValuesFrom :Human ] ."
    assert count(CELLS + ", p = q", source, used) == (1, "lower", 0)
    repair = repair_of(judge(alignment("p = q"), task(source, used)))
    assert not repair.verified
    assert "outside OWL 2 DL" in repair.limit


def test_a_reflexive_property_below_an_irreflexive_one_is_inconsistent_even_outside_owl_2_dl():
    sides = task(":p a owl:ReflexiveProperty, owl:TransitiveProperty .", ":q a owl:IrreflexiveProperty .")
    assert values("p = q", sides, "inconsistent", "min_removals") == (1, 1)


def test_a_hierarchy_is_exact_where_the_refused_axioms_can_add_nothing_to_it():
    source = CASES + ":p a owl:TransitiveProperty . :Linked owl:disjointUnionOf (:Left :Right) ."
    source += ":Linked rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 1 ] ."
    found = scores(
        "Paper = Article, Review = Short",
        task(source + ":Left rdfs:subClassOf :Mixed ."),
        "conservativity_violations",
    )
    # Review, Mixed and Left come below Paper, the last two only by cases.
    assert (found.values["conservativity_violations"], found.bounds) == (3, {})


def test_chains_in_a_circle_are_left_out_together():
    circle = ":p owl:propertyChainAxiom (:q :q) . :q owl:propertyChainAxiom (:p :p) ."
    uses = """:Loop rdfs:subClassOf [ owl:unionOf (:Paper :Review) ],
        [ owl:onProperty :p ; owl:someValuesFrom :Paper ],
        [ owl:onProperty :q ; owl:allValuesFrom :Paper ] ."""
    assert count(CELLS, CASES + circle + uses) == (1, "lower", 0)


@pytest.mark.parametrize(("members", "unsatisfiable"), [(":a :b", 0), (":a", 1)])
def test_individuals_that_look_alike_may_still_have_to_differ(members, unsatisfiable):
    target = (
        ":Pair rdfs:subClassOf [ owl:onProperty :p ; owl:minQualifiedCardinality 2 ; owl:onClass :Item ] ."
    )
    assert count("Code = Item", f":Code owl:oneOf ({members}) .", target)[:2] == (unsatisfiable, None)
