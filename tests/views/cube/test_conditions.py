"""Filters mean what they say, and only whole, exact values are called best."""

import pytest
from support import small_track, write

import omkg
from omkg.model.display import best_of


def bold(table):
    return {(table[index]["system"], column) for index, column in best_of(table)}


@pytest.mark.parametrize(
    ("where", "systems"),
    [
        ("system=Eager,Eager,eager", ["Eager"]),
        ("system!=eager", ["Careful", "Structural", "Literal"]),
        ("system!=Eager and fmeasure>0.7", ["Careful"]),
        ("size>25; system<>Eager", ["Structural"]),
        ('system="Eager;f1>0"', []),
    ],
)
def test_a_filter_selects_what_it_says(filled_demo, where, systems):
    table, whole = (omkg.view("demo", where=each, store=filled_demo / "omkg-store") for each in (where, ()))
    assert list(table) == [row for row in whole if row["system"] in systems]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("system!=Eagre", "Did you mean Eager"),
        ("system=Eager or f1>0", "joined by or"),
        ("system=Eager and Careful", "no system is named"),
        ("sytem=A", "Did you mean system"),
    ],
)
def test_a_mistaken_filter_is_named(filled_demo, where, cause):
    with pytest.raises(omkg.OmkgError, match=cause):
        omkg.view("demo", where=where, store=filled_demo / "omkg-store")


def test_an_unreadable_file_counts_for_every_kind_and_wins_nothing(filled_demo, tmp_path):
    results = tmp_path / "results"
    for file in (filled_demo / "demo" / "results").iterdir():
        write(results / file.name, "<" if file.name == "Eager-town-campus.tsv" else file.read_text())
    omkg.evaluate(filled_demo / "demo" / "libraries", results, "c")
    for options in ({"by": "system,kind"}, {"where": "kind=class,property"}):
        assert {row["unreadable"] for row in omkg.view("c", **options) if row["system"] == "Eager"} == {1}
    assert "Eager" not in {system for system, _ in bold(omkg.view("c", pivot="kind", measures="recall"))}
    ranked = omkg.view("c", measures="recall", derive="rank")
    assert (ranked["system"][-1], ranked["recall_rank"]) == ("Eager", [1, 2, 3, None])


def test_the_steadiest_system_ranks_first_and_the_highest_score_of_two_campaigns_is_bold(tmp_path):
    references = {"one": "a b", "two": "a b"}
    omkg.evaluate(
        *small_track(tmp_path, references, Steady={"one": "a", "two": "a"}, Wild={"one": "a b", "two": "x"}),
        "c",
    )
    spreads = omkg.view("c", measures="f1", aggregate="sd", derive="rank")
    assert (spreads["system"], spreads["f1_rank"]) == (["Steady", "Wild"], [1, 2])
    omkg.evaluate(*small_track(tmp_path / "d", references, Best=references), "d")
    assert bold(omkg.view("c", "d", measures="f1")) == {("Best", "f1")}
