"""Choosing a matcher by one visitor's own preferences. Nothing is stored: the link holds the answers."""

import base64
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from omkg.formats.config.task_profiles import task_profile, task_profiles
from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.measures.catalogue import lookup
from omkg.measures.families.compliance import f_family
from omkg.model.errors import OmkgError
from omkg.model.survey import Survey
from omkg.ranking.consistency import consistency
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.pages.questions import Criterion, read_answer
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.cube.summary import CampaignSummary, read_summary

if TYPE_CHECKING:
    from omkg.views.ranking.tables import Ranking

# Counts say the same as precision and recall, and a published ECP is a ranking already.
_NOT_OFFERED = ("tp", "fp", "fn", "inconsistent", "undecided", "published_ecp")
_ANSWERS = ("use", "best", "worst", "over", "under")


def choose(reader: Reader, request: HttpRequest) -> HttpReply:
    campaigns = list(campaign_names(reader))
    name = request.one("campaign", next(iter(campaigns), ""))
    summary = read_summary(reader, name) if name else None
    offered = _offered(summary) if summary else {}
    ticked, by = _ticked(request, offered), _ranked_by(request)
    format_name = request.format(TABLE_TYPES)
    if format_name != "html":
        if summary is None:
            raise OmkgError("there is no campaign to rank")
        ranking, _ = _rank(reader, request, summary, None if by == "task" else _own(request, ticked))
        return table_reply(ranking, format_name, f"{name}-ranking")
    outcome = problem = None
    if summary and by in ("task", "answers"):
        try:
            own = None if by == "task" else _own(request, ticked)
            outcome = _shown(*_rank(reader, request, summary, own), own)
        except OmkgError as error:
            problem = error
    absent = [key for key in request.all("use") if key not in offered]
    return page(
        "choose",
        reader,
        request,
        campaigns=campaigns,
        campaign=name,
        criteria=offered,
        ticked=ticked,
        # The form keeps their answers, for a later campaign that has them.
        absent={key: Criterion.of(key, lookup(key)).label for key in absent},
        by=by,
        tasks=task_profiles(),
        outcome=outcome,
        problem=problem,
    )


def _offered(summary: CampaignSummary) -> dict[str, Criterion]:
    listed = (
        summary.measures[name]
        for name in summary.campaign.measures or summary.measures
        if name in summary.measures
    )
    return {
        m.id: Criterion.of(m.id, m) for m in listed if m.direction != "neutral" and m.id not in _NOT_OFFERED
    }


def _ticked(request: HttpRequest, offered: Mapping[str, Criterion]) -> dict[str, Criterion]:
    """Those that the visitor ticked. Until they rank, also any that is new to the form, but no F-measure."""
    by, used = request.one("by"), request.all("use")
    undecided = by == "nothing" or not (used or by == "answers")

    def is_usual(key: str) -> bool:
        # An F-measure mixes precision and recall.
        return undecided and not f_family(key) and not (by and f"over_{key}" in request.arguments)

    return {key: each for key, each in offered.items() if key in used or is_usual(key)}


def _ranked_by(request: HttpRequest) -> str:
    """ "task", "answers" or "nothing": as the button that was pressed says, or else as the address implies."""
    answered = any(request.all(name) for name in request.arguments if name.partition("_")[0] in _ANSWERS)
    return request.one("by") or ("task" if request.one("task") else "answers" if answered else "nothing")


def _own(request: HttpRequest, ticked: Mapping[str, Criterion]) -> Survey:
    if len(ticked) < 2:
        raise OmkgError("Tick at least two criteria.")
    return Survey("you", tuple(ticked), (read_answer(request.arguments, ticked),))


def _rank(
    reader: Reader, request: HttpRequest, summary: CampaignSummary, own: Survey | None
) -> tuple["Ranking", list[str]]:
    """The ranking by the visitor's own answer or else by the task, and what its reader should be told."""
    from omkg.views.ranking.criteria import measure_for
    from omkg.views.ranking.systems import RankingRequest, rank_systems, weights_for

    name, task = summary.campaign.name, "" if own else request.one("task")
    needs = () if own else task_profile(task).needs
    unmeasured = [need for need in needs if need != "automatic" and not measure_for(summary, need)]
    asked = RankingRequest(name, task=task, without=unmeasured)
    ranked = rank_systems(reader, asked, weights_for(reader, asked, own))
    return ranked.tables(), [
        *(f"{name} has no measure of {need}, so it is left out" for need in unmeasured),
        *ranked.notes,
    ]


def _shown(ranking: "Ranking", notes: list[str], own: Survey | None) -> dict[str, Any]:
    return {
        "winners": [row["system"] for row in ranking if row["rank"] == 1],
        "uncertain": "low" in ranking.columns,
        "consistency": consistency(own.answers[0], own.criteria) if own else None,
        "ranking": grid(ranking),
        "weights": ranking.weights,
        "graph": base64.b64encode(ranking.graph.svg().encode()).decode(),
        "notes": notes,
    }
