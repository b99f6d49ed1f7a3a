import csv
import io
import json

import pytest
from scipy import stats
from support import pairs, small_track, write

import omkg
from omkg.views.comparison.differences import pairs_table
from omkg.views.comparison.pairs import Procedure
from omkg.views.comparison.stored import within

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

# The new version loses b and c, gains e, drops one wrong cell and adds two: F1 falls from 8/11 to 6/11.
REFERENCE, OLD, NEW = "a b c d e f", "a b c d x=y", "a d e p=q r=s"
COMPARISONS = "SELECT * { ?c a omkg:SystemComparison ; omkg:finding/omkg:significanceTest ?test }"


@pytest.fixture
def files(tmp_path):
    texts = {"old": OLD, "new": NEW, "reference": REFERENCE}
    old, new, reference = (write(tmp_path / f"{name}.tsv", pairs(text)) for name, text in texts.items())
    return old, new, "--reference", reference


def campaign(folder, name="c", cases=("t",), systems=None, reference=REFERENCE, **options):
    given = {s: dict.fromkeys(cases, cells) for s, cells in (systems or {"Old": OLD, "New": NEW}).items()}
    inputs = small_track(folder / name, dict.fromkeys(cases, reference), **given)
    omkg.evaluate(*inputs, name, **options)
    return inputs


def public():
    return omkg.Store.at().read_public()


def test_two_files_need_no_store(files, omkg_cli):
    result = omkg_cli("compare", *files, "-m", "f1,recall,precision", "--format", "json")
    f1, recall, precision = json.loads(result.stdout)
    assert (f1["a_value"], f1["b_value"], f1["gained"], f1["lost"]) == (8 / 11, 6 / 11, 1, 2)
    assert [(row["a_wins"], row["b_wins"]) for row in (f1, recall, precision)] == [
        (4, 2),
        (2, 1),
        (None, None),
    ]
    assert f1["p"] == pytest.approx((2 * 22 - 15) / 64)
    assert result.exit_code == 0 and not omkg.Store.at().exists()


def test_cells_gained_and_lost_are_listed_the_worst_first(files, omkg_cli):
    rows = csv.DictReader(
        io.StringIO(omkg_cli("compare", *files, "--show", "cells", "--format", "csv").stdout)
    )
    assert [f"{row['change']} {row['verdict']} {row['source'][-1]}" for row in rows] == [
        *(
            "lost right b",
            "lost right c",
            "gained wrong p",
            "gained wrong r",
            "gained right e",
            "lost wrong x",
        )
    ]


@pytest.mark.parametrize(
    ("limits", "code"),
    [
        (["0.18"], 1),
        (["0,19"], 0),
        (["19%"], 0),
        (["precision=0.2"], 0),
        (["precision=0.19"], 1),
        (["f1=0.5,Recall=0.1"], 1),
        (["0.1", "f1=0.5"], 0),
        (["fp=1"], 0),
        (["fp=0"], 1),
    ],
)
def test_the_gate(files, omkg_cli, limits, code):
    result = omkg_cli("compare", *files, *(f"--max-drop={limit}" for limit in limits))
    assert (result.exit_code, "worse by" in result.stderr) == (code, bool(code))
    assert "a_value" in result.stdout


def test_a_gain_passes_and_cells_in_memory_work(files):
    old, new, _, reference = files
    assert omkg.compare(new, old, reference=reference, max_drop=0).errors == ()
    lost = omkg.compare([("a:a", "b:a")], [], reference=[("a:a", "b:a")], max_drop={"recall": 0.5})
    assert lost.errors == ("recall is 0 for new and was 1 for old: worse by 1, and the limit is 0.5",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-drop", "-1"], "looks like 0.01"),
        (["--max-drop", "nan"], "looks like 0.01"),
        (["--max-drop", "f11x=1"], "no measure is named"),
        (["--method", "wilcoxon"], "needs several cases"),
        (["--method", "exact", "-m", "precision"], "not precision"),
        (["-m", "size"], "neither more nor less"),
        (["--show", "ranks"], "three systems"),
        (["--alpha", "5"], "level of significance"),
    ],
)
def test_bad_options_are_explained(files, omkg_cli, options, message):
    result = omkg_cli("compare", *files, *options)
    assert result.exit_code == 1 and message in result.stderr


def test_an_unreadable_file_never_passes(files, omkg_cli):
    files[1].write_text("<rdf:RDF><Cell")
    result = omkg_cli("compare", *files, "--max-drop", "1")
    assert result.exit_code == 1 and "new.tsv" in result.stderr and not result.stdout


def test_folders_count_a_missing_case_as_empty(tmp_path):
    references = {"big": "a b c d e f g h i", "small": "z"}
    track, old = small_track(tmp_path / "1", references, v1=references)
    _, new = small_track(tmp_path / "2", references, v2={"big": references["big"]})
    table = omkg.compare(old, new, track=track, measures="recall", max_drop=0.1)
    assert (table[0]["b_value"], table[0]["b_missing"], table[0]["lost"], table.errors) == (0.9, 1, 1, ())
    (error,) = omkg.compare(old, new, track=track, max_test_drop=0.5).errors
    assert error.startswith("f1 on small is 0 ")
    assert omkg.compare(old, new, track=track, tests="big", max_test_drop=0).errors == ()


def test_a_system_that_has_vanished_fails_the_gate(tmp_path):
    track, old = small_track(tmp_path / "1", {"t": "a"}, A={"t": "a"}, B={"t": "a"})
    _, new = small_track(tmp_path / "2", {"t": "a"}, A={"t": "a"})
    assert omkg.compare(old, new, track=track).errors == ()
    assert "B is in" in omkg.compare(old, new, track=track, max_drop=1).errors[0]


def test_stored_systems_give_what_their_files_give(files, tmp_path):
    campaign(tmp_path)
    for show in ("pairs", "cells"):
        stored = omkg.compare("c", "Old", "new", show=show)
        direct = omkg.compare(*files[:2], reference=files[3], show=show)
        for name in set(stored.columns) - {"a", "b", "test"}:
            assert stored.column(name) == direct.column(name)


def test_a_comparison_is_stored_once_and_follows_its_runs(tmp_path):
    _, results = campaign(tmp_path)
    omkg.compare("c", save=False)
    assert not omkg.query(COMPARISONS)
    rows = [omkg.compare("c", "Old", "New")[0] for _ in range(2)]
    found = omkg.query("SELECT * { ?f omkg:systemA/rdfs:label ?a ; omkg:pValue ?p ; omkg:cellsLost ?lost }")
    assert [(row["a"], row["p"], row["lost"]) for row in found] == [("Old", rows[0]["p"], 2)]
    write(results / "t" / "New.tsv", pairs("a"))
    omkg.evaluate(results.parent / "track", results, "c")
    (again,) = omkg.compare("c", "Old", "New", save=False)
    assert omkg.query("SELECT ?n { ?f omkg:cellsLost ?n }")["n"] == [again["lost"]] != [2]
    with pytest.warns(omkg.Notice, match="comparison of c is withdrawn"):
        omkg.remove("c", system="New")
    assert not omkg.query(COMPARISONS)


def test_what_was_counted_from_blind_cells_stays_blind(tmp_path):
    campaign(tmp_path, cases="tuvwxy", blind=True)
    omkg.compare("c")
    omkg.compare("c", show="tests")
    assert set(omkg.query(COMPARISONS).column("test")) == {"wilcoxon", "mid-p"}
    assert public().select(COMPARISONS).column("test") == ["wilcoxon"]
    assert not public().ask("ASK { ?f omkg:cellsLost ?n }")
    (row,) = pairs_table(within(public(), "c", ("Old", "New")), Procedure())
    assert (row["p"], row["winner"], "lost" in row) == (2 / 64, "Old", False)
    assert pairs_table(within(public(), "c", ("Old", "New"), tests="t"), Procedure())[0]["p"] is None
    with pytest.raises(omkg.OmkgError, match="blind"):
        pairs_table(within(public(), "c", ("Old", "New")), Procedure("exact"))
    omkg.set_access("New", "private")
    assert not public().select(COMPARISONS)


def test_a_tool_in_two_campaigns_whatever_its_spelling(tmp_path):
    campaign(tmp_path, "c2017", systems={"LogMapLite": OLD, "Gone": OLD})
    campaign(tmp_path, "c2018", systems={"LogMapLt": NEW}, private=True)
    table = omkg.compare("c2017", to="c2018", max_drop=0.1)
    assert [(row["a"], row["b"], row["lost"]) for row in table] == [
        ("LogMapLite (2017)", "LogMapLt (2018)", 2)
    ]
    assert len(table.errors) == 1 and omkg.compare("c2017", "logmaplt", to="c2018").rows == table.rows
    assert omkg.query(COMPARISONS) and not public().select(COMPARISONS)
    omkg.remove("c2018")
    assert not omkg.query(COMPARISONS)


def test_campaigns_on_other_data_or_rules_are_refused(tmp_path):
    campaign(tmp_path)
    campaign(tmp_path, "other", reference="a b")
    campaign(tmp_path, "cut", threshold=0.5)
    for later, message in (("other", "different test data"), ("cut", "different profiles")):
        with pytest.raises(omkg.OmkgError, match=message):
            omkg.compare("c", "Old", to=later)
    with pytest.raises(omkg.OmkgError, match='to="other"'):
        omkg.compare("c", "other")
    with pytest.raises(omkg.OmkgError, match="an old and a new version"):
        omkg.compare("c", max_drop=0)


def test_an_unreadable_result_is_named_and_never_compared(tmp_path):
    track, results = campaign(tmp_path)
    write(results / "t" / "Broken.rdf", "<rdf:RDF><Cell")
    omkg.evaluate(track, results, "c")
    with pytest.warns(omkg.Notice, match="Broken cannot be compared: it has an unreadable result for t"):
        assert omkg.compare("c").column("b") == ["New"]
    with pytest.raises(omkg.OmkgError, match="unreadable"):
        omkg.compare("c", "Old", "Broken", max_drop=1)


def test_published_figures_are_compared_without_a_test(demo_store):
    (row,) = omkg.compare("oaei-2018-anatomy", "AML", "LogMap", measures="runtime")
    assert (row["change"], row["method"], row["p"], row["winner"]) == (23 - 42, None, None, None)


def test_conference_2018_against_scipy_on_the_views_values(melt_2018):
    scores = omkg.view("conference", by="system,test", measures="f1", store=melt_2018)
    f1 = {name: [r["f1"] for r in scores if r["system"] == name] for name in scores.column("system")}
    totals = {row["system"]: row["f1"] for row in omkg.view("conference", store=melt_2018)}
    table = omkg.compare("conference", "AML", save=False, store=melt_2018)
    assert len(table) == 11 and set(table.column("winner")) == {"AML", None}
    for row in table:
        gains = [round(b - a, 12) for a, b in zip(f1["AML"], f1[row["b"]], strict=True)]
        assert row["p"] == pytest.approx(stats.wilcoxon([gain for gain in gains if gain]).pvalue)
        assert row["low"] < row["change"] == pytest.approx(totals[row["b"]] - totals["AML"])
    assert min(table.column("p_adjusted")) == pytest.approx(11 * min(table.column("p")))
    ranks = omkg.compare("conference", show="ranks", save=False, store=melt_2018)
    assert ranks[0]["system"] == "AML" and sum(ranks.column("mean_rank")) == pytest.approx(12 * 13 / 2)
    assert ranks[0]["friedman_p"] == pytest.approx(stats.friedmanchisquare(*f1.values()).pvalue, abs=0)


def test_nemenyi_finds_only_the_pair_beyond_the_critical_difference(tmp_path):
    campaign(tmp_path, cases="tuvw", systems={"A": "a b c", "B": "a b", "C": "a"})
    assert omkg.compare("c", method="nemenyi").column("winner") == [None, "A", None]
    omkg.compare("c", show="ranks")
    stored = omkg.query("SELECT ?rank { ?f omkg:friedmanRank ?rank ; omkg:comparedSystem/rdfs:label 'C' }")
    assert stored.column("rank") == [3]
