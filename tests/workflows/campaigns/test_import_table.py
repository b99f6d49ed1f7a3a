import pytest
from support import expected, small_track, write

import omkg

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

BOTH = {"one": "a b", "two": "c d"}


@pytest.fixture
def imported(tmp_path):
    return lambda text, **given: omkg.import_table(write(tmp_path / "t.csv", text), "c", **given)


@pytest.fixture
def computed(tmp_path):
    inputs = small_track(tmp_path, BOTH, LogMapLt=BOTH, AML={"one": "a x", "two": "c"})
    omkg.evaluate(*inputs, "c")
    return inputs


def column(name, **given):
    return {row["system"]: row[name] for row in omkg.view("c", measures=name, **given)}


def test_times_join_a_computed_campaign_through_aliases(computed, imported):
    with pytest.warns(omkg.Notice) as notices:
        imported(
            "System,Time (min),Precision\nLogMapLite,1,0.1\naml,2,0.1\nOther,3,0.1\n", citation="A paper"
        )
    assert "has its own precision" in str(notices[0].message)
    assert "left out: Other" in str(notices[1].message)
    # Evaluating again leaves them be.
    omkg.evaluate(*computed, "c")
    assert column("runtime") == {"LogMapLt": 60, "AML": 120}
    assert column("precision") == pytest.approx({"LogMapLt": 1, "AML": 2 / 3})
    assert omkg.rank("c", task="data-integration", save=False).column("system") == ["LogMapLt", "AML"]
    (row,) = omkg.query("""SELECT DISTINCT ?origin ?citation {
        ?o omkg:runtime ?time ; prov:wasGeneratedBy ?m .
        ?m omkg:origin ?origin ; dcterms:bibliographicCitation ?citation ;
            omkg:readFrom/spdx:checksum ?sum }""")
    assert row == {"origin": "published", "citation": "A paper"}


def test_times_by_test_add_up_and_cannot_mix_with_totals(computed, imported):
    imported("system,time\nAML,1\n", test="ONE")
    imported("system,test,time\nAML,two,2\n")
    assert column("runtime")["AML"] == 3
    with pytest.raises(omkg.OmkgError, match="both for the whole track and for single tests"):
        imported("system,time\nAML,3\n")
    with pytest.raises(omkg.OmkgError, match="no test of c is named 'three'"):
        imported("system,time\nAML,3\n", test="three")


def test_a_measure_is_computed_or_published_never_both(computed, imported):
    with pytest.raises(omkg.OmkgError, match="has its own f2"):
        imported("system,F2\nAML,0.5\n")
    imported("system,weighted_recall\nAML,0.5\n")
    with pytest.raises(omkg.OmkgError, match="published"):
        omkg.measure("c", "weighted_recall")


def test_a_defined_measure_is_known_from_then_on(imported):
    imported("system,Tokens\na,5\n", cost="tokens")
    imported("system,TOKENS\nA,6\nb,7\n")
    assert column("tokens") == {"a": 6, "b": 7}
    with pytest.raises(omkg.OmkgError, match="direction is cost"):
        imported("system,tokens\na,5\n", benefit="tokens")


def test_consistency_as_a_share_of_violations_is_not_taken_for_coherence(imported):
    text = "system,Consistency\na,0.007\nb,58.1\nc,18\n"
    with pytest.raises(omkg.OmkgError, match=r'columns={"Consistency": "MEASURE"}'):
        imported(text)
    imported(text, columns={"consistency": "unsatisfiability"})
    assert column("unsatisfiability")["b"] == 0.581


def test_two_rows_for_one_system_are_refused(computed, imported):
    with pytest.raises(omkg.OmkgError, match="LogMapLt and LogMapLite are both LogMapLt"):
        imported("system,time\nLogMapLt,1\nLogMapLite,2\n")


def test_the_demo_holds_the_papers_anatomy_table_as_published(oaei, filled_demo):
    store = filled_demo / "omkg-store"
    names = {
        "runtime": "time_s",
        **{name: name for name in ("precision", "recall", "recall_plus", "coherent")},
    }
    ours = omkg.view("oaei-2018-anatomy", by="tool,origin", store=store)
    assert {row["tool"]: [row[name] for name in names] for row in ours} == {
        row["system"]: [float(row[name]) for name in names.values()]
        for row in expected("paper_table2_anatomy.csv")
    }
    assert set(ours.column("origin")) == {"published"}
    cited = omkg.query(
        "SELECT ?text { ?c a omkg:Campaign ; dcterms:bibliographicCitation ?text }", store=store
    )
    assert {text.split()[-1] for text in cited.column("text")} == {*"2345678", "6.2", "6.3", "6.4", "6.5"}


def test_a_leaderboard_names_the_totals_over_fewer_cases(tmp_path):
    omkg.import_table(write(tmp_path / "t.csv", "system,test,f1\nA,one,0.9\nB,one,0.8\nB,two,0.4\n"), "c")
    with pytest.warns(omkg.Notice, match=r"over 2 test cases, since they have fewer: A \(1\)"):
        assert omkg.view("c")["system"] == ["A", "B"]
