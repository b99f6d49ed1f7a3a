"""Views over HTTP, as pages and as data."""

from collections.abc import Sequence
from contextlib import suppress

from omkg.graph.campaigns import campaign_names
from omkg.graph.campaigns.runs import run_iri
from omkg.graph.sparql.reader import Reader
from omkg.measures.aggregation import HEADLINE
from omkg.model.errors import NotFoundError, OmkgError
from omkg.model.names import names
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.service.grids import Links, PageTable, grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import PICTURE_TYPES, TABLE_TYPES, limited, page, picture_reply, table_reply
from omkg.views.cube.dimensions import DIMENSIONS
from omkg.views.cube.pivot import pivoted
from omkg.views.cube.summary import CampaignSummary, factors_in, read_summary
from omkg.views.cube.view import AGGREGATES, DERIVED, View

_AGGREGATES = {
    "micro": "micro-average",
    "mean": "mean (macro-average)",
    "harmonic": "harmonic mean",
    "min": "minimum",
    "max": "maximum",
    "sd": "standard deviation",
}


def view(reader: Reader, request: HttpRequest) -> HttpReply:
    format_name = request.format(TABLE_TYPES | PICTURE_TYPES)
    if format_name == "html":
        return _explorer(reader, request)
    table = _table(reader, request)
    if format_name in PICTURE_TYPES:
        from omkg.views.chart import render_chart

        return picture_reply(render_chart(table, format_name), format_name, request.one("campaign"))
    return limited(table_reply(table, format_name, request.one("campaign")), request)


def _view_of(request: HttpRequest) -> View:
    return View.of(
        request.all("campaign"),
        request.all("by") or "system",
        request.all("measures"),
        request.all("where"),
        request.one("aggregate", View.aggregate),
        request.all("derive"),
        request.all("order"),
        bool(request.one("pool")),
    )


def _table(reader: Reader, request: HttpRequest) -> Table:
    across = names(request.all("pivot"))
    return pivoted(reader, _view_of(request), across, same_data=bool(request.one("same_data")))


def _explorer(reader: Reader, request: HttpRequest) -> HttpReply:
    stored = list(campaign_names(reader))
    request = request.changed(campaign=request.all("campaign") or stored[:1])
    summaries = [read_summary(reader, name) for name in request.all("campaign") if name in stored]
    order, result, caption, problem = request.all("order"), None, None, None
    if stored:
        try:
            table, request = _ordered_if_possible(reader, request)
            result, caption = _for_the_page(reader, table, request), _caption(table, request, summaries)
        except OmkgError as error:
            problem = error
    return page(
        "explore",
        reader,
        request,
        campaigns=stored,
        dimensions={name: each.meaning for name, each in {**DIMENSIONS, **factors_in(summaries)}.items()},
        measures={
            name: each.measures[name].label
            for each in summaries
            for name in each.campaign.measures
            if name in each.measures
        },
        chosen={name: names(request.all(name)) for name in ("by", "pivot", "measures", "derive", "order")},
        aggregates=AGGREGATES,
        derived=dict.fromkeys(DERIVED, ""),
        result=result,
        caption=caption,
        lost_order=() if request.all("order") else order,
        problem=problem,
    )


def _ordered_if_possible(reader: Reader, request: HttpRequest) -> tuple[Table, HttpRequest]:
    """The form keeps the order, also when the visitor takes its column away."""
    if request.all("order"):
        with suppress(NotFoundError):
            return _table(reader, request), request
        request = request.changed(order=[])
    return _table(reader, request), request


def _for_the_page(reader: Reader, table: Table, request: HttpRequest) -> PageTable:
    """A row about one system on one case leads to its run."""
    campaigns = campaign_names(reader)

    def run_of(row: Row) -> str | None:
        campaign = campaigns[row.get("campaign") or request.one("campaign")]
        iri = run_iri(campaign, row["system"], row["test"], row.get("run") or 1)
        return iri if reader.has(iri) else None

    of_runs = {"system", "test"} <= set(table.keys) and not request.one("pool")
    links: Links = {"run" if "run" in table.keys else "test": run_of} if of_runs else {}
    # A pivot's columns are none of the view's, so they cannot order it.
    return grid(table, links, None if request.all("pivot") else request, whole=bool(request.all("measures")))


def _caption(table: Table, request: HttpRequest, summaries: Sequence[CampaignSummary]) -> str:
    """What the numbers are, which a pivot's headings do not say."""
    asked, across = _view_of(request), names(request.all("pivot"))
    labels = dict.fromkeys(measure.label for measure in table.measures.values()) or asked.measures
    what = ", ".join(labels) if across and labels else "Each measure"
    columns = f", with a column for each {' and '.join(across)}" if across else ""
    how = _AGGREGATES.get(asked.aggregate, asked.aggregate)
    if asked.aggregate == HEADLINE:
        headlines = sorted({each.campaign.headline for each in summaries})
        how = f"{' or '.join(headlines)}-average" + (", as each campaign has it" if headlines[1:] else "")
    return f"{what} by {', '.join(table.keys or asked.by)}{columns}. Aggregate: {how}."
