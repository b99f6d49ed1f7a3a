from omkg.measures.families.interaction import knowledge_of, observe_changed, observe_dialogue
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.ontology import CLASS, Ontology
from omkg.model.oracle import Dialogue, OracleAnswer
from omkg.model.profile import Profile

REFERENCE = Alignment.of([("s:a", "t:a"), ("s:b", "t:b"), ("s:c", "t:c", "?"), ("s:d", "t:d", "not =")])


def test_the_oracles_own_precision_has_no_value_without_such_an_answer():
    answers = tuple(
        OracleAnswer((f"s:{n}", "t:a", "="), False, truth) for n, truth in enumerate([0, 0, 0, 1])
    )
    values = {k: v for o in observe_dialogue(Dialogue(0.1, 9, answers)) for k, v in o.scores.values.items()}
    assert values["oracle_negative_precision"] == 0.75 and "oracle_precision" not in values


def test_the_changed_reference_takes_questions_in_either_direction():
    answers = OracleAnswer(("t:b", "s:b", "="), False, True), OracleAnswer(("t:e", "s:e", "="), True, False)
    found = Alignment.of([("s:b", "t:b"), ("s:c", "t:c"), ("s:e", "t:e")])
    values = observe_changed(
        Dialogue(0.1, 2, answers), found, MatchingTask(reference=REFERENCE)
    ).scores.values
    # e is now right, b wrong and a missed; c counts neither way.
    assert [values[f"oracle_reference_{count}"] for count in ("tp", "fp", "fn")] == [1, 1, 1]


def test_the_oracle_knows_entities_as_the_ontologies_write_them():
    source = Ontology("source", kinds={"http://new/a": CLASS})
    reference = Alignment.of([("http://old/a", "t:a"), *list(REFERENCE)[2:]])
    task = MatchingTask(Profile(same_namespace=("http://old/ http://new/",)), reference, lambda: source)
    known = knowledge_of(task, 0)
    assert (known.right, known.unknown) == ({("http://new/a", "t:a", "=")}, {("s:c", "t:c")})
