"""A leaderboard that is read from the stored totals is the one that the observations give."""

import warnings

import pytest
from support import small_track, write

import omkg

# A condition on the cases that all of them meet.
AGGREGATED = "test=one,two"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("totals")
    references = {"one": "a b c", "two": "d e"}
    systems = {"Ann": {"one": "a b x", "two": "d"}, "Bee": {"one": "a b c"}, "Cee": references}
    track, results = small_track(folder, references, **systems)
    write(
        next(path for path in results.rglob("*.tsv") if "Cee" in str(path.relative_to(results))), "<rdf:RDF"
    )
    with warnings.catch_warnings(action="ignore"):
        omkg.evaluate(track, results, "c", store=folder / "store")
    return folder / "store"


@pytest.mark.parametrize(
    ("options", "where"),
    [({}, []), ({"order": "-recall", "derive": "rank"}, []), ({"measures": "tp,f1"}, ["f1>0.7"])],
)
def test_the_totals_give_the_rows_of_the_observations(store, options, where):
    quick = omkg.view("c", where=where, store=store, **options)
    slow = omkg.view("c", where=[*where, AGGREGATED], store=store, **options)
    assert "omkg:totalOf" in quick.query
    assert "omkg:totalOf" not in slow.query
    assert {"missing", "unreadable"} <= set(quick.columns)
    assert quick.rows
    assert quick == slow


@pytest.mark.parametrize("options", [{"aggregate": "mean"}, {"measures": "f3"}, {"by": "tool"}])
def test_what_the_totals_do_not_hold_is_aggregated(store, options):
    assert "omkg:totalOf" not in omkg.view("c", store=store, **options).query
