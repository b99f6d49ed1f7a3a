"""Cases worked by hand, each through the graph and through HermiT."""

import pytest
from logic import BEYOND_THE_GRAPH, SOURCE, TARGET, T, alignment, cell, scores, task, values

from omkg import Notice
from omkg.measures.comparison import judge
from omkg.measures.families.coherence import repair_of
from omkg.model.budget import Budget
from omkg.model.namespaces import OWL

CLASH = "Paper = Article 0.9, Author > Short 0.4, Person = Human"


@pytest.fixture(params=["", BEYOND_THE_GRAPH], ids=["graph", "hermit"])
def case(request):
    return lambda source="", target="", **details: task(
        SOURCE + source + request.param, TARGET + target, **details
    )


def test_a_clash_and_its_repair(case):
    # Short is an Article, so a Paper, so a Document; and an Author, so a Person.
    found = scores(CLASH, case(), "coherent", "unsatisfiable_classes", "min_removals").values
    assert (found["coherent"], found["inconsistent"], found["unsatisfiable_classes"]) == (0, 0, 1)
    assert found["unsatisfiability"] == 1 / found["satisfiable_before"]
    assert found["satisfiable_before"] in (9, 12)
    assert (found["min_removals"], found["max_cardinality"], found["precision_ceiling"]) == (1, 1 / 3, 2 / 3)
    repair = repair_of(judge(alignment(CLASH), case()))
    assert [(set(each.cells), each.unsatisfiable) for each in repair.conflicts] == [
        ({cell("Paper = Article"), cell("Author > Short")}, T + "Short")
    ]
    assert repair.removed == (cell("Author > Short"),)


def test_the_minimum_beats_removing_the_least_confident(case):
    star = "Author = Article, Paper > Short 0.1, Review > Short 0.1, Document = Text 0.1"
    assert repair_of(judge(alignment(star), case())).removed == (cell("Author = Article"),)


def test_an_inconsistent_merge_has_its_own_status(case):
    inhabited = case(target=":note a :Short .")
    names = ("inconsistent", "coherent", "unsatisfiable_classes", "conservativity_violations", "min_removals")
    assert values(CLASH, inhabited, *names) == (1, 0, None, None, 1)
    assert {each.unsatisfiable for each in repair_of(judge(alignment(CLASH), inhabited)).conflicts} <= {
        OWL + "Thing",
        T + "Short",
    }


def test_classes_that_were_unsatisfiable_before_do_not_count(case):
    broken = case(":Ghost rdfs:subClassOf :Paper, :Author .")
    with pytest.warns(Notice, match=r"of their own \(1\)"):
        assert values("Paper = Article", broken, "coherent", "unsatisfiable_classes") == (1, 0)
    assert values("Ghost = Human", broken, "unsatisfiable_classes", "min_removals") == (1, 1)


def test_inconsistent_ontologies_give_no_value(case):
    with pytest.warns(Notice, match="inconsistent before any cell"):
        assert not scores(CLASH, case(":x a :Paper, :Author ."), "coherent", "min_removals").values


def test_everything_is_below_thing(case):
    # All is a Text, and so a Document: nothing can be a Person or an Author.
    assert values("Thing = Text, Document > Text", case(), "unsatisfiable_classes") == (2,)


def test_conservativity_counts_indirect_subsumptions_on_both_sides(case):
    # Review ⊑ Paper; and Human ⊑ Short, Article and Text.
    assert values("Review = Short, Paper = Article, Review > Human", case(), "conservativity_violations") == (
        4,
    )


def test_the_empty_alignment_is_coherent(case):
    names = (
        "coherent",
        "unsatisfiability",
        "max_cardinality",
        "precision_ceiling",
        "conservativity_violations",
    )
    assert values("", case(), *names) == (1, 0, 0, 1, 0)


def test_semantic_measures_credit_consequences(case):
    against = case(reference="Paper = Article, Document > Short, Person = Human")
    # Paper > Short follows from the reference. Document > Short follows from what was found.
    found = "Paper > Short, Review = Text, Unknown = Text"
    assert values(found, against, "semantic_precision", "semantic_recall", "precision") == (1 / 3, 1 / 3, 0)


def test_restricted_semantic_measures_compare_closures(case):
    # R: Paper ⊑ Article, Text; Article, Short ⊑ Paper, Document. A: Short ⊑ Paper, Document; Author ⊑ Human.
    names = [f"restricted_semantic_{name}" for name in ("precision", "recall")]
    assert values("Paper > Short, Author < Human", case(reference="Paper = Article"), *names) == (
        2 / 3,
        2 / 6,
    )


def test_incoherence_raises_semantic_recall_and_is_shown_with_it(case):
    found = scores(CLASH, case(reference="Review > Short"), "semantic_recall").values
    assert (found["semantic_recall"], found["unsatisfiable_classes"]) == (1, 1)


def test_property_cells_are_entailed_too(case):
    source = """:p rdfs:subPropertyOf :q . :e a owl:DatatypeProperty .
        :d a owl:DatatypeProperty ; rdfs:range xsd:int ; rdfs:subPropertyOf :e ."""
    against = case(source, ":r a owl:ObjectProperty . :f a owl:DatatypeProperty .", reference="q = r, e = f")
    assert values("p < r, p > r, d < f, d = f", against, "semantic_precision") == (0.5,)


def test_at_a_limit_semantic_measures_are_lower_bounds_and_restricted_ones_absent():
    hurried = task(SOURCE + BEYOND_THE_GRAPH, reference="Paper = Article", budget=Budget(1e-6))
    found = scores("Paper > Short, Author = Human", hurried, "semantic_precision", "restricted_semantic_f1")
    assert (found.values["semantic_precision"], found.bounds["semantic_precision"]) == (0.5, "lower")
    assert "restricted_semantic_f1" not in found.values


def test_a_repair_of_a_complete_graph_is_coherent_even_out_of_time():
    ring = " ".join(f":A{n} owl:disjointWith :A{(n + 1) % 5} ." for n in range(5))
    cells = alignment(", ".join(f"A{n} > Short" for n in range(5)))
    hurried = repair_of(judge(cells, task(ring, budget=Budget(1e-9))))
    assert hurried.verified
    assert not hurried.minimum
    assert hurried.at_least < 3 <= len(hurried.removed)
    assert repair_of(judge(cells, task(ring))).at_least == 3
