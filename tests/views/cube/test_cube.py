import random
from dataclasses import replace

import numpy as np
import pyoxigraph
import pytest
import rdflib
from scipy import stats
from support import small_track

import omkg
from omkg import OmkgError, Store
from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.observations import put_observations
from omkg.graph.campaigns.runs import put_run, read_runs
from omkg.model.measure import Measure, Scores
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.run import Observation

CASES = ("101", "102", "201", "202", "203")
SYSTEMS = ("A", "B", "C")


@pytest.fixture(scope="module")
def cube(tmp_path_factory):
    """Two made-up campaigns of random results, and their counts by campaign, system and case."""
    folder, chance, counts = tmp_path_factory.mktemp("cube"), random.Random(5), {}
    for campaign in ("c-2020", "c-2021"):
        results = {system: {} for system in SYSTEMS}
        for system in SYSTEMS:
            for case in CASES:
                tp, fp = chance.randint(1, 10), chance.randint(0, 9)
                results[system][case] = " ".join([*map(str, range(tp)), *(f"{n}=x" for n in range(fp))])
                counts[campaign, system, case] = (tp, fp, 10 - tp)
        references = dict.fromkeys(CASES, " ".join(map(str, range(10))))
        omkg.evaluate(
            *small_track(folder / campaign, references, **results), campaign, store=folder / "store"
        )
    return folder / "store", counts


def precisions(counts, system, cases=CASES, campaign="c-2020"):
    return np.array([tp / (tp + fp) for tp, fp, _ in (counts[campaign, system, case] for case in cases)])


@pytest.mark.parametrize(
    ("aggregate", "function"),
    [
        ("mean", np.mean),
        ("harmonic", stats.hmean),
        ("sum", np.sum),
        ("min", np.min),
        ("max", np.max),
        ("variance", lambda values: np.var(values, ddof=1)),
        ("sd", lambda values: np.std(values, ddof=1)),
    ],
)
def test_aggregates_match_numpy(cube, aggregate, function):
    store, counts = cube
    table = omkg.view("c-2020", by="system,group", measures="precision,tp", aggregate=aggregate, store=store)
    assert len(table) == 6
    for row in table:
        cases = [case for case in CASES if case[0] == row["group"][0]]
        assert row["precision"] == pytest.approx(function(precisions(counts, row["system"], cases)), rel=1e-9)
        assert row["tp"] == pytest.approx(
            function([counts["c-2020", row["system"], case][0] for case in cases])
        )


def test_scanning_a_large_cube_gives_the_same_rows(cube, monkeypatch):
    def views():
        return [
            omkg.view("c-2020", "c-2021", by=by, store=cube[0])
            for by in ("system", "tool,group,year", "run,kind")
        ]

    looked_up = views()
    monkeypatch.setattr("omkg.views.cube.plan._MANY_TESTS", 1)
    monkeypatch.setattr("omkg.views.cube.plan._MANY_OBSERVATIONS", 1)
    assert views() == looked_up
    assert views()[0].query != looked_up[0].query


def test_one_value_has_no_spread(cube):
    assert set(omkg.view("c-2020", by="system,test", aggregate="sd", store=cube[0]).column("f1")) == {None}


def test_campaigns_stay_apart_unless_pooled(cube):
    store, counts = cube
    apart = omkg.view("c-2020", "c-2021", by="tool,year", measures="tp", store=store)
    assert (apart.columns, len(apart)) == (("tool", "year", "campaign", "tp"), 6)
    (pooled,) = omkg.view(
        "c-2020", "c-2021", by="tool", where={"tool": "a"}, measures="f2", pool=True, store=store
    )
    tp, fp, fn = np.sum([value for key, value in counts.items() if key[1] == "A"], axis=0)
    assert pooled["f2"] == pytest.approx(5 * tp / (5 * tp + fp + 4 * fn))


def test_filters_and_order(cube):
    store, counts = cube
    where = ["year>=2021", "test=101,203", "system!=B", "tp>3"]
    table = omkg.view(
        "c-2020", "c-2021", by="system,test", measures="fp", where=where, order="-tp", store=store
    )
    chosen = [
        v[0]
        for (c, s, t), v in counts.items()
        if c == "c-2021" and s != "B" and t in ("101", "203") and v[0] > 3
    ]
    assert chosen
    assert table.column("tp") == sorted(chosen, reverse=True)
    assert not omkg.view("c-2020", where='system="" } #', store=store)


def test_second_order_values(cube):
    store, counts = cube
    table = omkg.view(
        "c-2020", by="test,system", measures="precision,fp", derive="rank,normalise,distance", store=store
    )
    for index, case in enumerate(CASES):
        rows = table[3 * index : 3 * index + 3]
        values = np.array([precisions(counts, system, [case])[0] for system in SYSTEMS])
        assert [row["precision_rank"] for row in rows] == list(stats.rankdata(-values, "min"))
        assert [row["fp_rank"] for row in rows] == list(stats.rankdata([row["fp"] for row in rows], "min"))
        assert [row["precision_normalised"] for row in rows] == pytest.approx(values / values.max())
        assert [row["precision_distance"] for row in rows] == pytest.approx(values - values.mean())


def test_pivots(cube):
    store, counts = cube
    flat = omkg.view("c-2020", measures="tp", pivot="test", store=store)
    assert flat.columns == ("system", *CASES)
    assert flat[1] == {"system": "B"} | {case: counts["c-2020", "B", case][0] for case in CASES}
    deep = omkg.view("c-2020", "c-2021", by="system", measures="tp,fp", pivot="campaign,test", store=store)
    assert deep[2]["c-2021 202 fp"] == counts["c-2021", "C", "202"][1]
    assert deep.to_frame().shape == (3, 1 + 2 * 5 * 2)


def test_kinds_are_never_added_up(demo_store):
    totals = {
        kind: omkg.view("demo", by=(), where=f"kind={kind}")[0]["tp"] for kind in ("all", "class", "property")
    }
    assert omkg.view("demo", by=())[0]["tp"] == totals["all"] == totals["class"] + totals["property"]
    both = omkg.view("demo", by=(), where="kind=all,class")
    assert {row["kind"]: row["tp"] for row in both} == {kind: totals[kind] for kind in ("all", "class")}


def test_repeats_are_averaged_and_bounds_stay_marked(tmp_path):
    omkg.evaluate(*small_track(tmp_path, {"x": "a", "y": "a"}, S={"x": "a", "y": "a"}), "c")
    cost = Measure("effort", "Effort", "cost", "sum", integer=True)
    with Store.at().write() as change:
        for first in read_runs(change.reader, read_campaign(change.reader, "c")):
            second = replace(first, repeat=2)
            put_run(change, second)
            for run, value in ((first, 1), (second, 4)):
                scores = Scores({"effort": value}, {"effort": "lower"} if run.test_name == "y" else {})
                put_observations(change, run, "effort", [Observation("effort", (cost,), scores)])
    table = omkg.view("c", measures="tp,effort")
    spreads = {"tp_sd": 0, "effort_sd": None}
    assert table[0] == {"system": "S", "tp": 2, "effort": 5, "effort" + BOUND_SUFFIX: "lower", **spreads}
    assert "≥5" in omkg.render(table).decode()
    assert omkg.view("c", by="run", measures="effort").column("effort") == [2, 8]
    assert omkg.view("c", by="test", measures="effort").column("effort_bound") == [None, "lower"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "sytem"}, "Did you mean system"),
        ({"measures": "runtime"}, "has no values of runtime"),
        ({"where": "year>recent"}, "takes one number"),
        ({"where": "nonsense"}, "a condition looks like"),
        ({"order": "-x"}, "no column"),
        ({"aggregate": "median"}, "no aggregate"),
    ],
)
def test_mistakes(cube, options, message):
    with pytest.raises(OmkgError, match=message):
        omkg.view("c-2020", store=cube[0], **options)


def test_other_rules_cannot_be_pooled(tmp_path):
    inputs = small_track(tmp_path, {"x": "a"}, S={"x": ""})
    omkg.evaluate(*inputs, "c")
    assert omkg.evaluate(*inputs, "d", profile="alignment-api")[0]["precision"] == 1
    with pytest.raises(OmkgError, match="same profile"):
        omkg.view("c", "d", pool=True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": "tool,group", "aggregate": "sd", "measures": "f1"},
        {
            "by": "system,test",
            "where": ["test=101,201", "f1>0.3"],
            "measures": "f1",
            "derive": "rank,distance",
        },
    ],
)
def test_the_query_gives_the_same_rows_in_rdflib(tmp_path, options):
    results = {"A": {"101": "a", "102": "a b=c", "201": "b"}, "B": {"101": "a b", "102": "c"}}
    omkg.evaluate(*small_track(tmp_path, dict.fromkeys(CASES[:3], "a b"), **results), "c")
    dump = Store.at().read().database.dump(format=pyoxigraph.RdfFormat.N_QUADS)
    table = omkg.view("c", **options)
    theirs = list(rdflib.Dataset().parse(data=dump, format="nquads").query(table.query))
    assert len(theirs) == len(table) > 1
    for row, other in zip(table, theirs, strict=True):
        values = [value.toPython() for value in other if value is not None]
        known = [value for value in row.values() if value is not None]
        assert [value if isinstance(value, str) else float(value) for value in values] == pytest.approx(known)
