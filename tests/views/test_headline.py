"""A campaign whose headline is the macro-average. The data is made up."""

import pytest
from support import pairs, small_track, write

import omkg

REFERENCES = {"small": "a", "large": "a b c d e f g h i"}
SYSTEMS = {"Few": {"small": "a", "large": "z"}, "Many": {"small": "z", "large": "a b c d e f"}}
# By hand: recall is (1 + 0) / 2 and (0 + 6/9) / 2, against 1/10 and 6/10 pooled.
MACRO, MICRO = {"Few": 1 / 2, "Many": 1 / 3}, {"Few": 0.1, "Many": 0.6}


def recalls(rows):
    return pytest.approx({row["system"]: row["recall"] for row in rows})


def test_all_that_shows_a_total_follows_the_headline(tmp_path):
    given = small_track(tmp_path, REFERENCES, **SYSTEMS)
    assert recalls(omkg.evaluate(*given, profile="bio-ml-2026", save=False)) == MACRO
    table = omkg.evaluate(*given, "c", profile="bio-ml-2026")
    assert (recalls(table), table["tp"]) == (MACRO, [1, 6])
    assert recalls(omkg.view("c", aggregate="micro")) == MICRO
    assert recalls(omkg.query("leaderboard", {"campaign": "c"})) == MACRO
    assert omkg.compare("c", "Many", "Few", measures="recall")["change"] == pytest.approx([1 / 6])
    assert omkg.rank("c", weights={"recall": 1})["system"] == ["Few", "Many"]
    assert "are macro-averages" in omkg.report("c", tmp_path / "c.html")[0].read_text()
    assert (
        "Macro-averaged"
        in omkg.create_app().test_client().get("/campaign/c", headers={"Accept": "text/html"}).text
    )

    omkg.evaluate(*given, "c", headline="micro")
    assert recalls(omkg.query("leaderboard", {"campaign": "c"})) == MICRO
    assert omkg.query("rankings")["system"] == ["Many", "Few"]


@pytest.mark.parametrize(("profile", "counts"), [("default", (1, 0, 0)), ("melt", (1, 0, 1))])
def test_melt_excludes_cells_from_the_submission_alone(tmp_path, profile, counts):
    given = small_track(tmp_path, {"one": "a b"}, A={"one": "a b c"})
    write(tmp_path / "track/one/evaluationexclusion.tsv", pairs("b c"))
    (row,) = omkg.evaluate(*given, profile=profile, save=False)
    assert (row["tp"], row["fp"], row["fn"]) == counts
