import pytest
from support import expected, small_track, write

import omkg
from omkg.formats.config.task_profiles import task_profiles
from omkg.model.survey import single_answer
from omkg.views.ranking.systems import RankingRequest, rank_systems, weights_for

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

PAPER = {
    "anatomy": ("2_anatomy", "Anatomy"),
    "conference": ("3_conference", "Conference"),
    "multifarm": ("4_multifarm", "MultiFarm"),
    "phenotype": ("5_phenotype_hp_mp", "Phenotype and Disease"),
    "largebio": ("6_largebio_fma_nci_whole", "LargeBioMed"),
    "spimbench-sandbox": ("7_spimbench_sandbox", "SPIMBENCH"),
    "spimbench-mainbox": ("8_spimbench_mainbox", "SPIMBENCH"),
}
# With unsatisfiable classes as a cost, computed apart from omkg.
CORRECTED_TABLE_6 = {
    "AML": 0.976,
    "LogMap": 0.956,
    "XMap": 0.934,
    "DOME": 0.873,
    "LogMapLite": 0.855,
    "LogMapBio": 0.822,
    "FCAMapX": 0.659,
}


@pytest.fixture
def peek(filled_demo):
    """Rank in the demo's store without writing to it."""
    return lambda campaign, **given: omkg.rank(
        campaign, save=False, store=filled_demo / "omkg-store", **given
    )


def ecp(table):
    return {row["system"]: row["ecp"] for row in table}


def published(tmp_path, text, campaign="c", **given):
    return omkg.import_table(write(tmp_path / "t.csv", text), campaign, **given)


@pytest.mark.parametrize("track", PAPER)
def test_ecp_matches_the_paper_by_its_weights_and_by_its_survey(oaei, peek, track):
    table, sheet = PAPER[track]
    rows = expected(f"paper_table{table}.csv")
    printed = {row["system"].replace("LogMapLt", "LogMapLite"): float(row["ecp"]) for row in rows}
    wanted = CORRECTED_TABLE_6 if track == "largebio" else printed
    assert ecp(peek(f"oaei-2018-{track}")) == pytest.approx(wanted, abs=0.011)
    workbook = oaei / "surveys" / "Preferences- Anonymized.xlsx"
    found = peek(f"oaei-2018-{track}", survey=workbook, sheet=sheet)
    # The conference sheet gives consistency 0.185, where the paper prints 0.17.
    assert ecp(found) == pytest.approx(wanted, abs=0.015 if track == "conference" else 0.011)
    if track == "anatomy":
        chances = {(row["system"], row["other"]): row["probability"] for row in found.outranking}
        assert chances["KEPLER", "ALIN"] == pytest.approx(0.80, abs=0.02)
        assert [found[2][name] for name in ("system", "rank", "f1_rank")] == ["LogMap", 3, 5]


def test_task_profiles_give_the_reports_weights(peek):
    assert len(task_profiles()) == 10
    found = peek("oaei-2018-multifarm", task="Web service composition")
    assert {row["measure"]: row["mean"] for row in found.weights} == pytest.approx(
        {"runtime": 5 / 11, "precision": 5 / 11, "recall": 1 / 11}
    )
    assert ecp(found)["KEPLER"] == pytest.approx((5 * 0.4 / 0.72 + 0.21 / 0.35) / 11)
    assert "which systems are automatic" in found.notes[0]


def test_a_task_counts_automation_where_it_is_known(tmp_path):
    published(tmp_path, "system,time,P,R,automatic\na,1,1,1,no\nb,1,1,1,yes\n")
    assert ecp(omkg.rank("c", task="query-answering", save=False)) == {"b": 11 / 16, "a": 8 / 16}


def test_a_ranking_is_stored_with_its_survey_and_scores(demo_store):
    found = omkg.rank("oaei-2018-multifarm", survey="demo-survey", without="Recall+,consistency", seed=3)
    omkg.rank("oaei-2018-multifarm", survey="demo-survey", without="Recall+,consistency", seed=3)
    assert ecp(omkg.query("rankings")) == ecp(found)
    assert len(omkg.query("rankings")) == 4
    (row,) = omkg.query("""SELECT ?survey ?seed ?engine ?low (COUNT(?score) AS ?scores) {
        ?ranking omkg:standing ?standing ; omkg:weightSet ?set .
        ?set omkg:survey/rdfs:label ?survey ; omkg:samplingSeed ?seed ; omkg:engine ?engine .
        ?standing omkg:ecpRank 1 ; omkg:credibleLow ?low ; prov:wasDerivedFrom ?score
    } GROUP BY ?survey ?seed ?engine ?low""")
    assert row == {"survey": "demo-survey", "seed": 3, "engine": "numpy", "low": found[0]["low"], "scores": 3}
    totals = omkg.query("""SELECT ?link (SUM(?chance) AS ?total) {
        { ?owner a omkg:Ranking } UNION { ?owner a omkg:Standing } ?owner ?link ?x . ?x omkg:chance ?chance
    } GROUP BY ?link""")
    # Four systems' ranks, and six pairs.
    assert sorted(totals.column("total")) == pytest.approx([4, 6])


def test_a_ranking_is_as_public_as_its_campaign_and_own_weights_never_are(tmp_path):
    answers = "".join(f"{expert},P,1,3\n{expert},R,3,1\n" for expert in "ijk")
    panel = write(tmp_path / "p.csv", "expert,criterion,best_to_other,other_to_worst\n" + answers)
    published(tmp_path, "system,P,R\na,0.9,0.5\nb,0.5,0.9\n", private=True)
    omkg.rank("c", survey=panel)

    def public(pattern):
        return omkg.Store.at().read_public().ask(f"ASK {{ {pattern} }}")

    shown = ("?x omkg:ecp ?y", "?x omkg:chance ?y", "?x omkg:weightValue ?y", "?x a omkg:Survey")
    assert not any(map(public, shown))
    omkg.set_access("c", "public", kind="campaign")
    assert all(map(public, shown))
    assert not public("?x omkg:pseudonym|omkg:bestToOther|omkg:pseudonymKey|omkg:importance ?y")


def test_a_corrected_score_changes_the_stored_ranking(tmp_path):
    published(tmp_path, "system,P\na,0.9\nb,0.5\n")
    omkg.rank("c", weights={"precision": 1})
    published(tmp_path, "system,P\na,0.9\nb,0.5\n")
    assert omkg.query("rankings")["system"] == ["a", "b"]
    published(tmp_path, "system,P\nb,0.95\n")
    assert omkg.query("rankings")["system"] == ["b", "a"]
    assert omkg.query("earlier-results")["system"] == ["b"]


def test_gaps_and_bounds_are_named_and_left_out(tmp_path):
    rows = [
        "a,1,10,1",
        "a,2,10,1",
        "bounded,1,>5,1",
        "bounded,2,5,1",
        "half,1,1,1",
        "half,2,-,1",
        "none,1,-,1",
    ]
    published(tmp_path, "\n".join(["system,test,time,R", *rows, "b,1,5,0.5", "b,2,5,0.5"]))
    with pytest.warns(omkg.Notice, match="half is left out"):
        found = omkg.rank("c", weights={"time": 1, "recall": 3})
    assert ecp(found) == {"a": 0.75, "b": 0.5}
    assert found.left_out == {
        "bounded": "its runtime is only a bound",
        "half": "it has no runtime for 2",
        "none": "it has no runtime; it has no recall for 2",
    }
    assert len(omkg.query("SELECT * { ?ranking omkg:leftOut ?system }")) == 3
    assert "half" in ecp(omkg.rank("c", weights={"time": 1}, where="test=1", save=False))


def test_an_unreadable_run_is_left_out_and_a_missing_one_counts_as_empty(tmp_path):
    both = {"one": "a b", "two": "c d"}
    track, results = small_track(tmp_path, both, Whole=both, Broken=both, Absent={"one": "a b"})
    (results / "two" / "Broken.tsv").write_text("")
    omkg.evaluate(track, results, "c")
    found = omkg.rank("c", weights={"recall": 1}, save=False)
    assert (ecp(found), list(found.left_out)) == ({"Whole": 1, "Absent": 0.5}, ["Broken"])
    assert "count as empty alignments for Absent" in found.notes[-1]


def test_any_measure_can_be_a_criterion(tmp_path, peek):
    published(tmp_path, "system,Tokens,Satisfaction\na,100,very good\nb,400,poor\n", cost="tokens")
    assert ecp(omkg.rank("c", weights={"tokens": 1, "satisfaction": 1})) == {"a": 0.875, "b": 0.2}
    assert peek("demo", weights={"size": 1}, cost="size")[0]["system"] == "Literal"
    assert peek("demo", weights={"f0.5": 1})[0]["system"] == "Careful"
    assert peek("demo", weights={"care": 1}, criteria={"care": "fp"})[0]["system"] == "Careful"


def test_uncertain_scores_soften_the_outranking(peek):
    sure, unsure = (peek("demo", weights={"f1": 1}, uncertain=flag).outranking[0] for flag in (False, True))
    assert (sure["system"], sure["other"], sure["probability"]) == ("Eager", "Careful", 1)
    assert 0.55 < unsure["probability"] < 0.8


@pytest.mark.parametrize(
    ("campaign", "given", "message"),
    [
        ("demo", {}, "not published with weights"),
        ("demo", {"task": "query-answering", "weights": {"f1": 1}}, "only one of"),
        ("demo", {"task": "query-answering"}, "no measure for 'speed'"),
        ("demo", {"task": "query-answer"}, "Did you mean query-answering"),
        ("demo", {"weights": {"size": 1}}, "better or worse"),
        ("demo", {"weights": {"f1": 1}, "cost": "f1"}, "f1 is a benefit"),
        ("demo", {"weights": {"f1": 1, "F-measure": 1}}, "both stand for f1"),
        ("demo", {"weights": {"f1": 1}, "without": "f1"}, "no criterion is left"),
        ("demo", {"weights": {"f1": 1}, "where": "system=Nobody"}, "no system of demo can be ranked"),
        ("demo", {"weights": {"f1": 1}, "aggregation": "median"}, "no aggregation is named"),
        ("oaei-2018-anatomy", {"uncertain": True}, "need tp, fp and fn"),
    ],
)
def test_requests_that_cannot_be_met(peek, campaign, given, message):
    with pytest.raises(omkg.OmkgError, match=message):
        peek(campaign, **given)


def test_one_persons_answer_ranks_through_the_public_reader(demo_store):
    reader = demo_store.read_public()

    def rank_for(campaign, comparisons=None, task=None):
        request = RankingRequest(campaign, task=task)
        return rank_systems(
            reader, request, weights_for(reader, request, comparisons and single_answer(comparisons))
        ).tables()

    precise = rank_for("demo", comparisons={"precision": (1, 9), "recall": (9, 1)})
    thorough = rank_for("demo", comparisons={"precision": (9, 1), "recall": (1, 9)})
    assert (precise[0]["system"], thorough[0]["system"]) == ("Careful", "Eager")
    assert ">Careful</text>" in precise.graph.svg()
    assert rank_for("oaei-2018-anatomy", task="data-integration")[0]["system"] == "AML"
