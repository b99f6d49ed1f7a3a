import math
import shutil
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from support import small_track, write

import omkg
from omkg.measures.catalogue import MEASURES
from omkg.views.chart import chart, render_chart
from omkg.views.plots.canvas import frame, styled
from omkg.views.plots.critical import cliques
from omkg.views.plots.kinds import possible_plots, render_plot
from omkg.views.plots.labels import label_points, spread
from omkg.views.plots.scatters import in_triangle
from omkg.views.results import Selection

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

ODD = "=A_1&<b> $x^$"


def texts(svg):
    return ["".join(text.itertext()) for text in etree.fromstring(svg).iter("{*}text")]


def overlapping(axes):
    boxes = [(text.get_text(), text.get_window_extent()) for text in axes.texts]
    return [(one, other) for (one, a), (other, b) in combinations(boxes, 2) if a.overlaps(b)]


def keyed(picture):
    """Each line of the legend, by its name."""
    axes = picture.figure.axes[0]
    return dict(zip((text.get_text() for text in axes.get_legend().texts), axes.lines, strict=False))


@pytest.fixture(scope="module")
def flawed(tmp_path_factory):
    """Made up: an odd name, a missing result and an unreadable one."""
    folder = tmp_path_factory.mktemp("flawed")
    whole = {"t": "a b c d", "u": "e f g h"}
    systems = {ODD: whole, "_low": {"t": "a b c x=y", "u": "e f g"}, "Partial": {"t": "a b c d"}}
    track, results = small_track(folder, whole, **systems, Broken={"t": "a"})
    write(results / "u" / "Broken.rdf", "<rdf:RDF><Cell")
    omkg.evaluate(track, results, "c", store=folder / "store")
    return omkg.Store.at(folder / "store")


@given(st.floats(0, 1), st.floats(0, 1))
def test_the_triangle_puts_a_system_at_its_two_distances(precision, share):
    recall = 1 - precision * share
    point = in_triangle(precision, recall)
    assert (math.dist(point, (0, 0)), math.dist(point, (1, 0))) == pytest.approx(
        (precision, recall), abs=1e-6
    )


def test_names_of_crowded_and_coinciding_points_do_not_overlap():
    points = [*map(tuple, np.random.default_rng(0).normal(0.5, 0.04, (30, 2))), *[(0.99, 0.99)] * 10]
    with styled():
        axes = frame(8, 5.5)
        label_points(axes, points, [f"System {index}" for index in range(40)])
        assert len(axes.texts) == 40 and overlapping(axes) == []


@given(st.lists(st.floats(0, 1), min_size=2, max_size=10))
def test_spread_keeps_the_order_the_gap_and_the_limits(heights):
    placed = np.array(spread(heights, 0.1, 0, 1))[np.argsort(heights, kind="stable")]
    assert np.diff(placed).min() > 0.1 - 1e-9 and placed[0] > -1e-9 and placed[-1] < 1 + 1e-9


def test_cliques_are_the_longest_stretches_within_the_distance():
    assert cliques([1, 1.5, 2.4, 2.6, 5], 1.5) == [(0, 2), (1, 3)]


def test_names_stay_text_and_flaws_show_in_every_kind(flawed):
    kinds = possible_plots(Selection.of(flawed.read(), ["c"]))
    assert kinds == ["triangle", "precision-recall", "threshold", "heatmap", "critical-difference"]
    for kind in kinds:
        said = "\n".join(texts(render_plot(flawed.read(), kind, ["c"])))
        assert ODD in said and "_low" in said and "†" in said
        assert "Broken" in said and ("unreadable" in said or "could not be read" in said)


def test_the_heat_map_holds_each_score(flawed):
    axes = omkg.plot("heatmap", "c", measure="recall", store=flawed).figure.axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == [ODD, "_low", "Partial", "Broken"]
    assert [text.get_text() for text in axes.texts] == [
        "1.00",
        "1.00",
        ".75",
        ".75",
        "1.00",
        ".00†",
        ".25",
        "?",
    ]


def test_the_command_writes_each_format_the_same_each_time(flawed, omkg_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = ("--store", flawed.folder, "plot", "cd", "c")
    for name, magic in (("a.png", b"\x89PNG"), ("b.PDF", b"%PDF")):
        assert omkg_cli(*start, "-o", name).exit_code == 0 and (tmp_path / name).read_bytes().startswith(
            magic
        )
    omkg_cli(*start)
    assert (tmp_path / "cd.svg").read_bytes() == omkg_cli(*start, "-o", "-").stdout_bytes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["triangel", "c"], "Did you mean triangle"),
        (["triangle"], "at least one campaign"),
        (["triangle", "c", "-o", "x.gif"], ".svg, .png or .pdf"),
        (["triangle", "c", "--system", "Nobody"], "no system is named"),
        (["runtime", "c"], "no run times"),
        (["scaling", "c", "-m", "f1"], "different size"),
        (["years", "c"], "two years"),
        (["threshold", "c", "-m", "size"], "an F-measure"),
        (["threshold", "c", "--system", "Broken"], "readable"),
        (["cd", "c", "--test", "t"], "two test cases"),
    ],
)
def test_what_cannot_be_drawn_is_explained(flawed, omkg_cli, arguments, message):
    result = omkg_cli("--store", flawed.folder, "plot", *arguments)
    assert result.exit_code == 1 and message in result.stderr


def test_a_blind_campaign_has_no_public_curves(flawed, tmp_path):
    store = omkg.Store.at(shutil.copytree(flawed.folder, tmp_path / "store"))
    omkg.set_access("c", "blind")
    reader = store.read_public()
    assert possible_plots(Selection.of(reader, ["c"])) == ["triangle", "heatmap", "critical-difference"]
    with pytest.raises(omkg.OmkgError, match="blind"):
        render_plot(reader, "threshold", ["c"])


def test_curves_by_hand(tmp_path):
    track, results = small_track(tmp_path, {"t": "a b c d"}, Flat={"t": "a b"})
    cells = (("a", 0.9), ("x", 0.6), ("b", 0.3))
    rows = "".join(f"http://s#{name}\thttp://t#{name}\t{value}\n" for name, value in cells)
    write(results / "t" / "Graded.tsv", "source\ttarget\tconfidence\n" + rows)
    omkg.evaluate(track, results, "c")
    lines = keyed(omkg.plot("precision-recall", "c"))
    assert (lines["Flat"].is_dashed(), lines["Graded"].is_dashed()) == (True, False)
    assert [lines["Graded"].get_ydata()[step] for step in (25, 26, 50, 51)] == [1, 2 / 3, 2 / 3, 0]
    f1 = dict(keyed(omkg.plot("threshold", "c"))["Graded"].get_xydata())
    assert [f1[threshold] for threshold in (0.3, 0.6, 0.9, 0.95)] == pytest.approx([4 / 7, 2 / 6, 2 / 5, 0])


def test_run_times_bounds_and_the_fitted_exponent(tmp_path):
    omkg.generate(output=tmp_path / "track", sizes=[10, 20, 40])
    for case in (tmp_path / "track").iterdir():
        for reference in case.glob("reference.*") if case.is_dir() else ():
            size = int("".join(filter(str.isdigit, case.name)))
            for system in ("Square", "Untimed"):
                write(tmp_path / "results" / case.name / f"{system}{reference.suffix}", reference.read_text())
                if system == "Square" or size == 10:
                    log = f"MELT: Matcher finished within {size**2} seconds"
                    write(tmp_path / "results" / case.name / f"{system}_log.txt", log)
    omkg.evaluate(tmp_path / "track", tmp_path / "results", "c")
    assert list(keyed(omkg.plot("scaling", "c"))) == ["Square (2.00)", "Untimed"]
    assert {"Square", "Untimed (runtime ≥)"} <= set(texts(omkg.plot("runtime", "c").render()))


def test_real_names_do_not_overlap(melt_2018, filled_demo):
    demo = filled_demo / "omkg-store"
    for kind, campaign, store in (
        ("triangle", "anatomy", melt_2018),
        ("triangle", "conference", melt_2018),
        ("cd", "conference", melt_2018),
        ("runtime", "oaei-2018-anatomy", demo),
    ):
        axes = omkg.plot(kind, campaign, store=store).figure.axes[0]
        assert len(axes.texts) >= 12 and overlapping(axes) == []


def test_one_command_plots_a_tool_across_the_years_in_either_spelling(oaei, melt_2018, omkg_cli, tmp_path):
    shutil.copytree(melt_2018.folder, tmp_path / "store")
    results = oaei / "results" / "oaei2017-anatomy-alignments.zip"
    omkg.evaluate(oaei / "tracks" / "anatomy", results, "anatomy-2017", profile="melt")
    result = omkg_cli("plot", "years", "--tool", "LogMapLite", "-o", "-")
    assert {"LogMapLt", "2017", "2018"} <= set(texts(result.stdout_bytes))
    line = omkg.plot("years", systems="LogMapLt", measure="recall").figure.axes[0].lines[0]
    spelt = omkg.view(
        "anatomy-2017", "anatomy", where={"tool": "LogMapLt"}, measures="recall", order="system"
    )
    assert spelt.column("system") == ["LogMapLite", "LogMapLt"]
    assert line.get_xydata().T.tolist() == [[2017, 2018], spelt.column("recall")]
    assert overlapping(omkg.plot("years").figure.axes[0]) == []


def test_a_table_as_bars_shows_bounds_gaps_and_odd_names(flawed):
    rows = [{"system": ODD, "f1": 0.5, "f1_bound": "lower", "tp": 9}, {"system": "B", "unreadable": 1}]
    table = omkg.Table.of(rows, measures={name: MEASURES[name] for name in ("f1", "tp")}, keys=("system",))
    assert {ODD, "≥0.500", "–", "B (1 unreadable)"} <= set(texts(render_chart(table)))
    assert [bar.get_width() for bar in chart(table, columns=["tp"]).figure.axes[0].patches] == [9, 0]
    assert ODD in texts(render_chart(omkg.view("c", pivot="test", store=flawed)))
    with pytest.raises(omkg.OmkgError, match="no numbers"):
        chart(omkg.Table.of([{"system": "A"}]))


def test_a_table_with_years_becomes_lines():
    rows = [{"tool": "T", "year": year, "campaign": f"c{year}", "f1": year % 10} for year in (2018, 2017)]
    lines = keyed(chart(omkg.Table.of(rows, keys=("tool", "year", "campaign"))))
    assert lines["T"].get_xydata().tolist() == [[2017, 7], [2018, 8]]


def test_the_years_show_computed_and_published_series_apart_and_no_other_task(demo_store, tmp_path):
    for year in (2020, 2021):
        omkg.evaluate(*small_track(tmp_path / str(year), {"one": "a"}, Ann={"one": "a"}), f"own-{year}")
    picture = omkg.plot("years")
    titles = [axes.get_title("left") for axes in picture.figure.axes]
    assert titles == ["anatomy (published)", "conference (published)", "track"]
    assert "not drawn: oaei-2009-anatomy-task-2" in " ".join(picture.notes)
    lily = omkg.plot("years", systems="Lily").figure.axes[0].lines
    published = omkg.view("oaei-2009-anatomy", "oaei-2018-anatomy", where="tool=Lily", order="campaign")
    assert lily[0].get_ydata().tolist() == published["f1"]
