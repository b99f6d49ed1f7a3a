"""Choosing a matcher by one visitor's own preferences. Nothing is stored: the link holds the answers."""

import base64
from typing import Any

from omkg.formats.config.task_profiles import task_profile, task_profiles
from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.survey import single_answer
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.pages.questions import comparisons
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.cube.summary import CampaignSummary, read_summary

# Counts say the same as precision and recall, and F1 mixes the two.
_NOT_OFFERED = ("tp", "fp", "fn", "inconsistent", "undecided")
_NOT_TICKED = ("f1",)


def choose(reader: Reader, request: HttpRequest) -> HttpReply:
    campaigns = list(campaign_names(reader))
    name = request.one("campaign", next(iter(campaigns), ""))
    summary = read_summary(reader, name) if name else None
    offered = _criteria(summary) if summary else {}
    ticked = [key for key in offered if key in request.all("use")] or [
        key for key in offered if key not in _NOT_TICKED
    ]
    format_name = request.format(TABLE_TYPES)
    if format_name != "html":
        if summary is None:
            raise OmkgError("there is no campaign to rank")
        return table_reply(_rank(reader, request, summary, ticked)[0], format_name, f"{name}-ranking")
    outcome = problem = None
    if summary and (request.one("task") or "best" in request.arguments):
        try:
            outcome = _shown(*_rank(reader, request, summary, ticked))
        except OmkgError as error:
            problem = error
    return page(
        "choose",
        reader,
        request,
        campaigns=campaigns,
        campaign=name,
        criteria={key: measure.label for key, measure in offered.items()},
        ticked=ticked,
        tasks=task_profiles(),
        outcome=outcome,
        problem=problem,
    )


def _criteria(summary: CampaignSummary) -> dict[str, Measure]:
    listed = (
        summary.measures[name]
        for name in summary.campaign.measures or summary.measures
        if name in summary.measures
    )
    return {m.id: m for m in listed if m.direction != "neutral" and m.id not in _NOT_OFFERED}


def _rank(
    reader: Reader, request: HttpRequest, summary: CampaignSummary, ticked: list[str]
) -> tuple[Any, list[str]]:
    """The ranking, and what its reader should be told."""
    from omkg.views.ranking.criteria import measure_for
    from omkg.views.ranking.systems import RankingRequest, rank_systems, weights_for

    name, task = summary.campaign.name, request.one("task")
    needs = task_profile(task).needs if task else ()
    unmeasured = [need for need in needs if need != "automatic" and not measure_for(summary, need)]
    asked = RankingRequest(name, task=task, without=unmeasured)
    own = None if task else single_answer(comparisons(request.arguments, ticked, ticked))
    ranked = rank_systems(reader, asked, weights_for(reader, asked, own))
    return ranked.tables(), [
        *(f"{name} has no measure of {need}, so it is left out" for need in unmeasured),
        *ranked.notes,
    ]


def _shown(ranking: Any, notes: list[str]) -> dict[str, Any]:
    return {
        "winner": ranking[0],
        "ranking": grid(ranking),
        "weights": ranking.weights,
        "graph": base64.b64encode(ranking.graph.svg().encode()).decode(),
        "notes": notes,
    }
