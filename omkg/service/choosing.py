"""Choosing a matcher by one visitor's own preferences. Nothing is stored: the link holds the answers."""

import base64
from typing import Any

from omkg.formats.task_profiles import task_profile, task_profiles
from omkg.graph.campaigns import campaign_names
from omkg.graph.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.service.exchange import Reply, Visit
from omkg.service.grids import grid
from omkg.service.questions import comparisons
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.holdings import Holdings, read_holdings

# Counts say the same as precision and recall, and F1 mixes the two.
_NOT_OFFERED = ("tp", "fp", "fn", "inconsistent")
_NOT_TICKED = ("f1",)


def choose(reader: Reader, visit: Visit) -> Reply:
    campaigns = list(campaign_names(reader))
    name = visit.one("campaign", next(iter(campaigns), ""))
    held = read_holdings(reader, name) if name else None
    offered = _criteria(held) if held else {}
    ticked = [key for key in offered if key in visit.all("use")] or [
        key for key in offered if key not in _NOT_TICKED
    ]
    format_name = visit.format(TABLE_TYPES)
    if format_name != "html":
        if held is None:
            raise OmkgError("there is no campaign to rank")
        return table_reply(_rank(reader, visit, held, ticked)[0], format_name, f"{name}-ranking")
    outcome = problem = None
    if held and (visit.one("task") or "best" in visit.arguments):
        try:
            outcome = _shown(*_rank(reader, visit, held, ticked))
        except OmkgError as error:
            problem = error
    return page(
        "choose",
        reader,
        visit,
        campaigns=campaigns,
        campaign=name,
        criteria={key: measure.label for key, measure in offered.items()},
        ticked=ticked,
        tasks=task_profiles(),
        outcome=outcome,
        problem=problem,
    )


def _criteria(held: Holdings) -> dict[str, Measure]:
    listed = (
        held.measures[name] for name in held.campaign.measures or held.measures if name in held.measures
    )
    return {m.id: m for m in listed if m.direction != "neutral" and m.id not in _NOT_OFFERED}


def _rank(reader: Reader, visit: Visit, held: Holdings, ticked: list[str]) -> tuple[Any, list[str]]:
    """The ranking, and what its reader should be told."""
    from omkg.views.criteria import measure_for
    from omkg.workflows.contests import rank_for

    name = held.campaign.name
    if task := visit.one("task"):
        unmeasured = [
            need for need in task_profile(task).needs if need != "automatic" and not measure_for(held, need)
        ]
        ranking = rank_for(reader, name, task=task, without=unmeasured)
        return ranking, [
            *(f"{name} has no measure of {need}, so it is left out" for need in unmeasured),
            *ranking.notes,
        ]
    ranking = rank_for(reader, name, comparisons=comparisons(visit.arguments, ticked, ticked))
    return ranking, list(ranking.notes)


def _shown(ranking: Any, notes: list[str]) -> dict[str, Any]:
    return {
        "winner": ranking[0],
        "ranking": grid(ranking),
        "weights": ranking.weights,
        "graph": base64.b64encode(ranking.graph.svg().encode()).decode(),
        "notes": notes,
    }
