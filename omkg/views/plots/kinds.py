"""The kinds of plot, and drawing one from a store. matplotlib is loaded only to draw."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from omkg.graph.campaigns import read_campaign
from omkg.graph.sparql.reader import Reader
from omkg.model import limits
from omkg.model.errors import OmkgError, unknown
from omkg.model.names import Names
from omkg.views.results import NoDataError, Selection

if TYPE_CHECKING:
    from omkg.views.plots.canvas import Picture

_DATED = """SELECT * {
    ?campaign a omkg:Campaign ; rdfs:label ?name ; omkg:year ?year ; omkg:track ?track ; omkg:origin ?origin .
    OPTIONAL { ?campaign omkg:profile/rdfs:label ?profile }
} ORDER BY ?name"""


@dataclass(frozen=True)
class PlotKind:
    title: str
    # The module of this package, and the function in it, that draws it.
    drawn_by: str
    # Whether a campaign has what it needs.
    possible: Callable[[Selection], bool]
    takes_measure: bool = True


def _scored(selection: Selection) -> bool:
    measures = (measure for summary in selection.summaries for measure in summary.measures.values())
    return any(measure.direction != "neutral" for measure in measures)


def _cases(selection: Selection) -> int:
    return len({run.test_name for member in selection.members for run in member.runs})


def _judged_cells(selection: Selection) -> bool:
    return selection.holds("tp") and selection.readable()[0].has_cells()


def _sized(selection: Selection) -> bool:
    tests = selection.campaigns[0].tests.values()
    sizes = {selection.reader.value(test, "omkg:entityCount") for test in tests} - {None}
    # Over a narrow range of sizes, a fitted exponent is noise.
    return selection.holds("runtime") and bool(sizes) and max(sizes) >= 4 * min(sizes)


def _has_other_years(selection: Selection) -> bool:
    return _scored(selection) and bool(_over_the_years(selection.reader, [selection.title]))


def _rankable(selection: Selection) -> bool:
    systems = len(selection.readable()[0].members)
    return _scored(selection) and _cases(selection) > 1 and 2 < systems <= limits.COMPARED_SYSTEMS


KINDS = {
    "triangle": PlotKind(
        "Precision and recall", "scatters:triangle", lambda s: s.holds("precision", "recall"), False
    ),
    "precision-recall": PlotKind("Precision/recall curves", "curves:precision_recall", _judged_cells, False),
    "threshold": PlotKind("Scores by threshold", "curves:threshold", _judged_cells),
    "heatmap": PlotKind(
        "Systems by test cases",
        "heatmap:heatmap",
        lambda s: _scored(s) and 1 < _cases(s) <= limits.HEAT_MAP_TESTS,
    ),
    "runtime": PlotKind("Quality against run time", "scatters:runtime", lambda s: s.holds("runtime", "f1")),
    "years": PlotKind("Change over the years", "trends:years", _has_other_years),
    "scaling": PlotKind("Scaling", "trends:scaling", _sized),
    "critical-difference": PlotKind("Critical differences", "critical:critical_difference", _rankable),
}
_SYNONYMS = {
    "pr": "precision-recall",
    "curves": "precision-recall",
    "cd": "critical-difference",
    "heat-map": "heatmap",
}


def available_plots(reader: Reader, campaign: str) -> list[str]:
    """The kinds for which this reader has the campaign's data."""
    return possible_plots(Selection.of(reader, [campaign]))


def possible_plots(selection: Selection) -> list[str]:
    readable = selection.readable()[0].members
    return [
        name for name, kind in KINDS.items() if (readable or name == "heatmap") and kind.possible(selection)
    ]


def render_plot(
    reader: Reader,
    kind: str,
    campaigns: Sequence[str],
    format: str = "svg",
    *,
    measure: str | None = None,
    systems: Names = (),
    tests: Names = (),
    title: str | None = None,
) -> bytes:
    """The bytes of an SVG, PNG or PDF file."""
    return draw(reader, kind, campaigns, measure=measure, systems=systems, tests=tests, title=title).render(
        format
    )


def draw(
    reader: Reader,
    kind: str,
    campaigns: Sequence[str],
    *,
    measure: str | None = None,
    systems: Names = (),
    tests: Names = (),
    title: str | None = None,
) -> "Picture":
    """For `years`, one campaign stands for all with its track and profile, and none for every such series."""
    kind = _SYNONYMS.get(kind.lower(), kind.lower())
    if kind not in KINDS:
        raise unknown("plot", kind, KINDS)
    named = [campaigns] if isinstance(campaigns, str) else campaigns
    if kind == "years" and len(named) < 2:
        if not (named := _over_the_years(reader, named)):
            raise NoDataError("no campaigns of two years share this track and profile; name those to draw")
        title = KINDS[kind].title if title is None else title
    if not named:
        raise OmkgError("name at least one campaign")
    selection = Selection.of(reader, named, systems, tests)
    return draw_selection(
        selection, kind, measure, f"{KINDS[kind].title}: {selection.title}" if title is None else title
    )


def draw_selection(
    selection: Selection, kind: str, measure: str | None, title: str | None = None
) -> "Picture":
    """With no title, not even an empty one, the notes are not drawn either: they are for a caption."""
    from omkg.views.plots.canvas import Picture, finish, styled

    if measure and not KINDS[kind].takes_measure:
        raise OmkgError(f"the plot {kind} shows precision and recall, and takes no measure")
    module, _, function = KINDS[kind].drawn_by.partition(":")
    with styled():
        axes, notes = getattr(import_module(f"omkg.views.plots.{module}"), function)(selection, measure)
        if selection.tests:
            notes.append(f"Only the test cases {', '.join(selection.tests)}.")
        return Picture(axes.figure, tuple(notes)) if title is None else finish(axes, title, notes)


def _over_the_years(reader: Reader, named: Sequence[str]) -> list[str]:
    """The campaigns that share their track and profile with one of another year, and with any named one."""
    rows = reader.select(_DATED)
    series = {row["name"]: (row["track"], row["origin"], row["profile"]) for row in rows}
    years = Counter(key for key, _ in {(series[row["name"]], row["year"]) for row in rows})
    lasting = {key for key, count in years.items() if count > 1}
    # Published tables on one track are often of different tasks, so they come only if there is nothing else.
    own = {key for key in lasting if key[1] != "published"} or lasting
    wanted = {series.get(read_campaign(reader, name).name) for name in named} or own
    return [name for name, key in series.items() if key in lasting and key in wanted]
