"""Plots of change: tools over the years, and cost against the size of the input."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Sized

from matplotlib.axes import Axes

from omkg.model.measure import Measure
from omkg.model.rows import Row, bound_in, sign_of
from omkg.model.track import OK
from omkg.statistics.scaling import fit_power_law
from omkg.views.plots.canvas import FAINT, caption, frame, legend, logarithmic, look, short
from omkg.views.plots.labels import spread
from omkg.views.plots.notes import absences, left_out, the_best, unreadable
from omkg.views.plots.scatters import Drawn
from omkg.views.plots.series import Series, dated_campaigns
from omkg.views.results import NoDataError, Participant, Selection

_MOST_LINES, _MOST_PANELS = 24, 8
# In inches.
_PANEL_WIDTH, _LINE_HEIGHT = 3.2, 0.155

Scored = tuple[Participant, Row]


def years(selection: Selection, name: str | None) -> Drawn:
    measure = selection.measure(name)
    readable, notes = selection.readable(), unreadable(selection)
    rows = readable.rows([measure.id])
    rows = [
        (participant, row)
        for participant, row in rows
        if participant.campaign.year and row[measure.id] is not None
    ]
    if not rows:
        raise NoDataError(f"no campaign with a year has {measure.id}; `omkg evaluate --year` gives one")
    if undated := [campaign.name for campaign in selection.campaigns if not campaign.year]:
        notes.append(f"Left out, because it has no year: {', '.join(undated)}.")
    dated = dated_campaigns(selection.reader)
    panels = _panels(rows, dated, selection.named)
    notes += _not_drawn(selection, dated)
    lines = {title: the_best(_series(scored, measure), _MOST_LINES) for title, scored in panels.items()}
    tools = list(dict.fromkeys(label for series, _ in lines.values() for label, _ in series))
    height = max(2.6, *(_LINE_HEIGHT * 1.5 * len(series) for series, _ in lines.values()))
    first = frame(_PANEL_WIDTH, height)
    # The second column begins where the longest name of the first must have ended.
    pitch = 1 + (1.8 + 0.07 * max(len(short(label)) for label in tools)) / _PANEL_WIDTH
    for index, (title, (series, more)) in enumerate(lines.items()):
        place = (index % 2 * pitch, -(index // 2) * (1 + 0.8 / height), 1, 1)
        axes = first.figure.add_axes(place) if index else first
        axes.set_title(title, loc="left", size=10)
        _panel(axes, series, measure, tools)
        notes += more + _changes(selection, title, panels[title])
    if any(bound_in(row, measure.id) for _, row in rows):
        notes.append("A hollow mark is only a bound.")
    return first, [*notes, *absences([participant for participant, _ in rows])]


def _panels(
    rows: Sequence[Scored], dated: Mapping[str, tuple[Series, int]], named: bool
) -> dict[str, list[Scored]]:
    """One for each series. But campaigns that were chosen one for each year are meant as one, whatever their tracks."""
    years = {each.campaign.name: each.campaign.year for each, _ in rows}
    panels: dict[Series, list[Scored]] = {}
    for each, row in rows:
        panels.setdefault(dated[each.campaign.name][0], []).append((each, row))
    if named and len(panels) == len(years) == len(set(years.values())):
        return {short(", ".join(dict.fromkeys(series.track for series in panels))): list(rows)}
    if len(panels) > _MOST_PANELS:
        raise NoDataError(
            f"a plot has room for {_MOST_PANELS} tracks, not {len(panels)}; name fewer campaigns"
        )
    return {_title(series, panels): panels[series] for series in sorted(panels)}


def _title(series: Series, drawn: Collection[Series]) -> str:
    """The track, and whatever tells this series from the track's others."""
    others = [each for each in drawn if each.track == series.track and each != series]
    said = [series.origin] if others or series.origin != "computed" else []
    if any(each.origin == series.origin for each in others):
        said += filter(None, (series.profile, series.task))
    return f"{short(series.track)} ({', '.join(said)})" if said else short(series.track)


def _not_drawn(selection: Selection, dated: Mapping[str, tuple[Series, int]]) -> list[str]:
    chosen = {campaign.name for campaign in selection.campaigns}
    tracks = {dated[name][0].track for name in chosen if name in dated}
    others = [name for name, (series, _) in dated.items() if series.track in tracks and name not in chosen]
    return [f"Other campaigns on these tracks, not drawn: {', '.join(others)}."] if others else []


def _series(rows: Sequence[Scored], measure: Measure) -> list[tuple[str, list[Scored]]]:
    """A line for each tool, the best first. A tool with two results in a year has a line for each system."""
    yearly = Counter((participant.tool, participant.campaign.year) for participant, _ in rows)
    named = Counter((participant.system, participant.campaign.year) for participant, _ in rows)
    split = {tool for (tool, _), results in yearly.items() if results > 1}
    series: dict[str, list[Scored]] = {}
    for participant, row in sorted(rows, key=lambda pair: pair[0].campaign.year or 0):
        label = participant.system if participant.tool in split else participant.tool
        label = participant.name if named[participant.system, participant.campaign.year] > 1 else label
        series.setdefault(label, []).append((participant, row))
    better = -1 if measure.direction == "cost" else 1
    return sorted(series.items(), key=lambda item: -better * item[1][-1][1][measure.id])


def _panel(
    axes: Axes, series: Sequence[tuple[str, list[Scored]]], measure: Measure, tools: list[str]
) -> None:
    dates = sorted({participant.campaign.year or 0 for _, rows in series for participant, _ in rows})
    ends = []
    for label, rows in series:
        style = look(tools.index(label))
        points = [(participant.campaign.year or 0, row[measure.id]) for participant, row in rows]
        axes.plot(*zip(*points, strict=True), linewidth=1.4, **style)
        for point, (_, row) in zip(points, rows, strict=True):
            if bound_in(row, measure.id):
                axes.plot(*point, **style, markerfacecolor="white")
        ends.append(points[-1])
    room = max(0.25, (dates[-1] - dates[0]) * 0.04) if len(dates) != 2 else 0.08 * (dates[1] - dates[0])
    axes.set(ylabel=caption(measure), xlim=(dates[0] - room, dates[-1] + room))
    shown = range(dates[0], dates[-1] + 1, (dates[-1] - dates[0]) // 6 + 1)
    axes.set_xticks(shown, list(map(str, shown)))
    axes.grid(axis="y")
    low, high = axes.get_ylim()
    # A change in the third decimal should not fill the plot.
    if measure.maximum == 1 and high - low < 0.1:
        top = min(1.005, max(0.1, (low + high) / 2 + 0.05))
        low, high = axes.set_ylim(min(low, top - 0.1), max(high, top))
    gap = _LINE_HEIGHT * 72 / axes.bbox.height
    heights = spread([(value - low) / (high - low) for _, value in ends], gap, 0, 1)
    for (label, rows), (year, value), height in zip(series, ends, heights, strict=True):
        side = sign_of(bound_in(rows[-1][1], measure.id))
        dagger = "†" if any(each.absent for each, _ in rows) else ""
        text = f"{short(label)}{dagger} {side}" + ("" if year == dates[-1] else f" ({year})")
        axes.plot(1.09, height, transform=axes.transAxes, clip_on=False, **look(tools.index(label)))
        axes.text(1.125, height, " ".join(text.split()), transform=axes.transAxes, va="center", size=8.5)
        if year == dates[-1]:
            start = (value - low) / (high - low)
            axes.plot(
                [1, 1.07],
                [start, height],
                transform=axes.transAxes,
                clip_on=False,
                color=FAINT,
                linewidth=0.5,
            )


def _changes(selection: Selection, title: str, rows: Sequence[Scored]) -> list[str]:
    """What else changed between the years, and may explain a trend."""
    campaigns = {participant.campaign.name: participant.campaign for participant, _ in rows}.values()
    data = {
        frozenset(
            (name, selection.reader.value(iri, "dcat:version") or iri)
            for name, iri in campaign.tests.items()
            if not selection.tests or name in selection.tests
        )
        for campaign in campaigns
    }
    varying: dict[str, Sized] = {
        "test data": data,
        "scoring rules": {campaign.profile for campaign in campaigns},
        "origins (computed or published)": {campaign.origin for campaign in campaigns},
    }
    return [
        f"{title}: the {what} differ between the campaigns."
        for what, seen in varying.items()
        if len(seen) > 1
    ]


def scaling(selection: Selection, name: str | None) -> Drawn:
    if name is None and not selection.holds("runtime"):
        raise NoDataError(f"{selection.title} has no run times; `omkg run` gives them")
    measure = selection.measure(name or "runtime")
    series: dict[str, list[Row]] = {}
    for participant, row in selection.rows([measure.id], ["test", "test_size", "status"]):
        if row["test_size"] and (row[measure.id] or 0) > 0:
            series.setdefault(participant.name, []).append(row)
    sizes = [row["test_size"] for rows in series.values() for row in rows]
    if len(set(sizes)) < 2:
        raise NoDataError(f"{selection.title} has {measure.id} on no two cases of different size")
    order = sorted(
        series, key=lambda label: max((row["test_size"], row[measure.id]) for row in series[label])[1]
    )
    labels, notes = the_best(order, _MOST_LINES)
    axes = frame()
    axes.set(xlabel="Entities in the two ontologies", ylabel=caption(measure))
    logarithmic(axes.xaxis, sizes)
    logarithmic(axes.yaxis, [row[measure.id] for label in labels for row in series[label]])
    axes.grid()
    keys = [
        _growth(axes, index, label, series[label], measure) for index, label in enumerate(reversed(labels))
    ]
    legend(axes, *zip(*keys, strict=True))
    notes.insert(0, "Each line is a power law fitted to the system's runs; its exponent is beside the name.")
    if not all(_exact(row, measure) for label in labels for row in series[label]):
        notes.append("A hollow mark is a failed run or a bound, and is not fitted.")
    if absent := [
        participant.name
        for participant in selection.participants
        if participant.name in series and participant.absent
    ]:
        notes.append(f"Some runs gave no alignment: {', '.join(absent)}.")
    return axes, notes + left_out(
        f"it has no {measure.id}", [m for m in selection.participants if m.name not in series]
    )


def _exact(row: Row, measure: Measure) -> bool:
    return row["status"] == OK and not bound_in(row, measure.id)


def _growth(axes: Axes, index: int, label: str, rows: Sequence[Row], measure: Measure) -> tuple[object, str]:
    style = look(index)
    exact, others = (
        [(r["test_size"], r[measure.id]) for r in rows if _exact(r, measure) == e] for e in (True, False)
    )
    for points, fill in ((exact, style["color"]), (others, "white")):
        axes.plot([x for x, _ in points], [y for _, y in points], linestyle="", markerfacecolor=fill, **style)
    if law := fit_power_law(exact):
        ends = min(exact)[0], max(exact)[0]
        axes.plot(ends, list(map(law.at, ends)), color=style["color"], linewidth=1.2)
    key = axes.plot([], linewidth=1.2, linestyle="-" if law else "", **style)[0]
    return key, short(label) + (f" ({law.exponent:.2f})" if law else "")
