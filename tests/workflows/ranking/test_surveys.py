import pytest
from support import write

import omkg
from omkg.graph.preferences.surveys import read_survey

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

PANEL = (
    "expert,criterion,best_to_other,other_to_worst\nFirst,P,1,5\nFirst,R,5,1\nSecond,P,3,1\nSecond,R,1,4\n"
)


def stored(name):
    return [(a.best_to_other, a.other_to_worst) for a in read_survey(omkg.Store.at().read(), name).answers]


def test_answers_are_stored_under_pseudonyms_and_kept_private(tmp_path):
    with pytest.warns(omkg.Notice, match=r"1 contradictory answer used all the same \(Second\)"):
        table = omkg.import_survey(write(tmp_path / "panel.csv", PANEL))
    assert table.column("consistency_ratio") == pytest.approx([0, 1 / 12])
    assert stored("PANEL") == [((1, 5), (5, 1)), ((3, 1), (1, 4))]
    assert not omkg.query('SELECT * { ?s ?p ?o FILTER regex(concat(str(?s), str(?o)), "First|Second") }')
    omkg.weights("panel")
    assert not omkg.Store.at().read_public().ask("ASK { ?x omkg:weightValue ?y }")
    omkg.answer_survey("panel", "Third", {"P": (1, 2), "R": (2, 1)})
    omkg.weights("panel")
    public = omkg.Store.at().read_public()
    assert public.ask("ASK { ?x omkg:effectiveDraws ?y }")
    assert not public.ask("ASK { ?x omkg:pseudonym|omkg:bestToOther|omkg:pseudonymKey ?y }")


def test_a_stored_survey_and_its_file_give_the_same_weights(tmp_path):
    file = write(tmp_path / "panel.csv", PANEL)
    from_file = omkg.weights(file, importance={"first": 3})
    assert not omkg.Store.at().exists()
    omkg.import_survey(file)
    from_store = omkg.weights("panel", importance={"first": 3}, gamma_prior=(0.01, 0.01))
    assert list(from_store) == list(from_file)
    assert from_file[0]["mean"] > omkg.weights(file)[0]["mean"] + 0.05
    own = {(row["expert"], row["criterion"]): row["mean"] for row in from_file.experts}
    assert own["First", "P"] > own["Second", "P"]
    (row,) = omkg.query("SELECT ?mean { ?w rdfs:label 'P' ; omkg:weightSd ?sd ; omkg:weightValue ?mean }")
    assert row["mean"] == from_file[0]["mean"]
    with pytest.raises(omkg.OmkgError, match="no expert is named 'third'"):
        omkg.weights("panel", importance={"third": 3})


def test_an_open_survey_takes_and_replaces_answers():
    omkg.open_survey("needs", "time,recall")
    with pytest.raises(omkg.OmkgError, match="no answers yet"):
        omkg.weights("needs")
    assert omkg.answer_survey("needs", "one", {"time": (1, 2), "recall": (5, 1)}).contradiction
    omkg.weights("needs")
    assert omkg.answer_survey("needs", "One", {"Recall": (1, 4), "time": (4, 1)}).acceptable
    omkg.open_survey("needs", "time,recall")
    assert stored("needs") == [((4, 1), (1, 4))]
    assert not omkg.query("SELECT * { ?stale a omkg:WeightEstimate }")
    for survey, comparisons, message in (
        ("needs", {"time": (1, 1), "size": (1, 1)}, "compares other criteria"),
        ("needs", {"time": (1, 10), "recall": (1, 1)}, "10 is not a whole number from 1 to 9"),
        ("other", {"time": (1, 1), "recall": (1, 1)}, "no survey is named"),
    ):
        with pytest.raises(omkg.OmkgError, match=message):
            omkg.answer_survey(survey, "two", comparisons)


def test_a_nameless_answer_is_not_overwritten_by_accident(tmp_path):
    header = "Best to others,,Others to worst,\nP,R,P,R\n"
    omkg.import_survey(write(tmp_path / "a.csv", header + "1,5,5,1\n"), name="s")
    other = write(tmp_path / "b.csv", header + "2,1,1,2\n")
    with pytest.raises(omkg.OmkgError, match="has another answer from row 3"):
        omkg.import_survey(other, name="s")
    omkg.import_survey(other, name="s", overwrite=True)
    assert stored("s") == [((2, 1), (1, 2))]


def test_the_form_never_replaces_a_file(tmp_path):
    omkg.write_survey(tmp_path / "s.xlsx", "time,tokens")
    with pytest.raises(omkg.OmkgError, match="may hold answers"):
        omkg.write_survey(tmp_path / "s.xlsx", "time,recall")
