"""The kinds of plot, and drawing one from a store. matplotlib is loaded only to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from omkg.graph.campaigns import campaign_names, read_campaign
from omkg.graph.sparql.reader import Reader
from omkg.measures.families.efficiency import USUAL_COSTS
from omkg.model import limits
from omkg.model.errors import OmkgError, unknown
from omkg.model.names import Names, names
from omkg.views.cube.conditions import Conditions
from omkg.views.plots.series import over_the_years
from omkg.views.results import NoDataError, Selection

if TYPE_CHECKING:
    from omkg.views.plots.canvas import Picture


@dataclass(frozen=True)
class PlotKind:
    title: str
    # The module of this package, and the function in it, that draws it.
    drawn_by: str
    # Whether a campaign has what it needs.
    possible: Callable[[Selection], bool]
    takes_measure: bool = True
    # The further keywords of its function: `cost`, a measure, and `by`, a factor.
    options: tuple[str, ...] = ()


def _scored(selection: Selection) -> bool:
    measures = (measure for summary in selection.summaries for measure in summary.measures.values())
    return any(measure.direction != "neutral" for measure in measures)


def _cases(selection: Selection) -> int:
    return len({run.test_name for participant in selection.participants for run in participant.stored})


def _judged_cells(selection: Selection) -> bool:
    return selection.holds("tp") and selection.readable().has_cells()


def _sized(selection: Selection) -> bool:
    tests = selection.campaigns[0].tests.values()
    sizes = {selection.reader.value(test, "omkg:entityCount") for test in tests} - {None}
    # Over a narrow range of sizes, a fitted exponent is noise.
    return selection.holds("runtime") and bool(sizes) and max(sizes) >= 4 * min(sizes)


def _has_other_years(selection: Selection) -> bool:
    return _scored(selection) and bool(over_the_years(selection.reader, [selection.title]))


def _has_cost(selection: Selection) -> bool:
    return any(selection.holds(name, "f1") for name in USUAL_COSTS)


def _has_factors(selection: Selection) -> bool:
    return _scored(selection) and any(len(each.levels) > 1 for each in selection.factors.values())


def _rankable(selection: Selection) -> bool:
    systems = len(selection.readable().participants)
    return _scored(selection) and _cases(selection) > 1 and 2 < systems <= limits.COMPARED_SYSTEMS


PlotName = Literal[
    "triangle",
    "precision-recall",
    "threshold",
    "heatmap",
    "runtime",
    "years",
    "scaling",
    "critical-difference",
    "effects",
]
KINDS = {
    "triangle": PlotKind(
        "Precision and recall", "scatters:triangle", lambda s: s.holds("precision", "recall"), False, ("by",)
    ),
    "precision-recall": PlotKind("Precision/recall curves", "curves:precision_recall", _judged_cells, False),
    "threshold": PlotKind("Scores by threshold", "curves:threshold", _judged_cells),
    "heatmap": PlotKind(
        "Systems by test cases",
        "heatmap:heatmap",
        lambda s: _scored(s) and 1 < _cases(s) <= limits.HEAT_MAP_TESTS,
    ),
    "runtime": PlotKind("Quality against cost", "scatters:runtime", _has_cost, options=("cost", "by")),
    "years": PlotKind("Change over the years", "trends:years", _has_other_years),
    "scaling": PlotKind("Scaling", "trends:scaling", _sized),
    "critical-difference": PlotKind("Critical differences", "critical:critical_difference", _rankable),
    "effects": PlotKind("Effects of the factors", "effects:effects", _has_factors, options=("by",)),
}
_SYNONYMS = {
    "cost": "runtime",
    "pr": "precision-recall",
    "curves": "precision-recall",
    "cd": "critical-difference",
    "heat-map": "heatmap",
}


def kind_named(name: str) -> str:
    """The key of `KINDS` that a name stands for."""
    kind = _SYNONYMS.get(name.lower(), name.lower())
    if kind not in KINDS:
        raise unknown("plot", kind, KINDS)
    return kind


def possible_plots(selection: Selection) -> list[str]:
    readable = selection.readable().participants
    return [
        name for name, kind in KINDS.items() if (readable or name == "heatmap") and kind.possible(selection)
    ]


def render_plot(
    reader: Reader, kind: str, campaigns: Sequence[str], format: str = "svg", **options: Any
) -> bytes:
    """The bytes of an SVG, PNG or PDF file. The options are those of `draw`."""
    return draw(reader, kind, campaigns, **options).render(format)


def draw(
    reader: Reader,
    kind: str,
    campaigns: Sequence[str],
    *,
    measure: str | None = None,
    systems: Names = (),
    tests: Names = (),
    where: Conditions = (),
    cost: str | None = None,
    by: str | None = None,
    title: str | None = None,
) -> "Picture":
    """For `years`, one campaign stands for its series, and none for every series."""
    kind = kind_named(kind)
    named = [campaigns] if isinstance(campaigns, str) else campaigns
    if kind == "years" and len(named) < 2:
        selection = replace(
            Selection.of(reader, _years_of(reader, named, systems), systems, tests), named=False
        )
        usual = KINDS[kind].title
    elif named:
        selection = Selection.of(reader, named, systems, tests)
        usual = f"{KINDS[kind].title}: {selection.title}"
    else:
        raise OmkgError("name at least one campaign")
    options = {name: value for name, value in (("cost", cost), ("by", by)) if value}
    return draw_selection(selection.where(where), kind, measure, usual if title is None else title, **options)


def draw_selection(
    selection: Selection, kind: str, measure: str | None, title: str | None = None, **options: str
) -> "Picture":
    """With no title, not even an empty one, the notes are not drawn either: they are for a caption."""
    from omkg.views.plots.canvas import Picture, finish, styled

    if measure and not KINDS[kind].takes_measure:
        raise OmkgError(f"the plot {kind} shows precision and recall, and takes no measure")
    for name in options.keys() - set(KINDS[kind].options):
        able = ", ".join(other for other, each in KINDS.items() if name in each.options)
        raise OmkgError(f"the plot {kind} takes no `{name}=`; these do: {able}")
    module, _, function = KINDS[kind].drawn_by.partition(":")
    with styled():
        axes, notes = getattr(import_module(f"omkg.views.plots.{module}"), function)(
            selection, measure, **options
        )
        if selection.tests:
            notes.append(f"Only the test cases {', '.join(selection.tests)}.")
        return Picture(axes.figure, tuple(notes)) if title is None else finish(axes, title, notes)


def campaigns_drawn(reader: Reader, kind: str, named: Sequence[str], systems: Names = ()) -> Sequence[str]:
    """The campaigns whose results `draw` shows, when it is given these."""
    return _years_of(reader, named, systems) if kind == "years" and len(named) < 2 else named


def _years_of(reader: Reader, named: Sequence[str], systems: Names) -> list[str]:
    """The campaigns to draw when at most one is named."""
    found = over_the_years(reader, [read_campaign(reader, name).name for name in named])
    if names(systems) and not named:
        # A tool that is in no series still has its points.
        everyone = Selection.of(reader, list(campaign_names(reader)), systems).participants
        placed = {each.tool for each in everyone if each.campaign.name in found}
        own = [
            each.campaign.name for each in everyone if each.campaign.name in found or each.tool not in placed
        ]
        return list(dict.fromkeys(own))
    if not found:
        raise NoDataError("no campaigns of two years share this track and profile; name those to draw")
    return found
