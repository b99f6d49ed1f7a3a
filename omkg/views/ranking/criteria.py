"""A campaign's scores on some criteria, for the systems that have them exactly and completely."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.observations import result_iri
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.interpretations.rankings import Evidence
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.measures.aggregation import home_of
from omkg.measures.catalogue import meant_by
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.ontology import ALL
from omkg.views.cube.answer import answer
from omkg.views.cube.dimensions import DIMENSIONS
from omkg.views.cube.plan import plan_view
from omkg.views.cube.summary import CampaignSummary
from omkg.views.cube.view import View
from omkg.views.results import Participant, participants_of


@dataclass(frozen=True)
class CriterionScores:
    # Exact values by system and measure id.
    scores: Mapping[str, Mapping[str, float]]
    # Why each of the other systems cannot be ranked.
    left_out: Mapping[str, str]
    # Ranked systems for which a missing or failed run counts as an empty alignment.
    with_gaps: tuple[str, ...]
    evidence: Evidence


def measure_for(summary: CampaignSummary, criterion: str) -> Measure | None:
    """The campaign's measure that a criterion's name stands for."""
    return next(filter(summary.has, meant_by(criterion, summary.measures)), None)


def criterion_scores(
    reader: Reader, summary: CampaignSummary, view: View, needed: Sequence[Measure]
) -> CriterionScores:
    """The scores of the systems and cases that `view` selects, averaged as it says."""
    usual = filter(None, (measure_for(summary, name) for name in ("precision", "recall", "f1")))
    measures = list({measure.id: measure for measure in (*needed, *usual)}.values())
    everyone = _selected(reader, replace(view, measures=tuple(measure.id for measure in measures)))
    cases = {m.id: sorted({test for each in everyone for test in each.measured(m)}) for m in measures}
    faults = {each: {m.id: each.shortfall(m, cases[m.id]) for m in measures} for each in everyone}
    reasons = {each: dict.fromkeys(filter(None, (faults[each][m.id] for m in needed))) for each in everyone}
    ranked = [each for each in everyone if not reasons[each]]
    scores = {
        each.system: {
            m.id: each.total(m, aggregate=view.aggregate) or 0 for m in measures if not faults[each][m.id]
        }
        for each in ranked
    }
    evidence = Evidence(
        summary.campaign.iri,
        sorted({each.dataset_of(m) for each in ranked for m in needed}),
        {each.system: each.stored[0].system for each in everyone},
        {each.system: list(_observations(each, needed)) for each in ranked},
    )
    left_out = {each.system: "; ".join(said) for each, said in reasons.items() if said}
    return CriterionScores(scores, left_out, tuple(each.system for each in ranked if each.absent), evidence)


def _selected(reader: Reader, view: View) -> list[Participant]:
    campaign = read_campaign(reader, view.campaigns[0])
    runs = read_runs(reader, campaign)
    if not view.where:
        return participants_of(reader, campaign, runs)
    plan = plan_view(reader, view)
    if DIMENSIONS["kind"] in plan.keys:
        raise OmkgError("a ranking is of one kind of entity at a time")
    systems = set(answer(reader, view)["system"])
    by_run = replace(view, by=("system", "test", "run"), where=tuple(each for _, each in plan.selections))
    keys = {
        (row["system"], row["test"], row["run"]) for row in answer(reader, by_run) if row["system"] in systems
    }
    kind = next((each.values[0] for by, each in plan.selections if by is DIMENSIONS["kind"]), ALL)
    return [
        replace(each, kind=kind)
        for each in participants_of(reader, campaign, (r for r in runs if r.key in keys))
    ]


def _observations(participant: Participant, measures: Sequence[Measure]) -> Iterator[Iri]:
    for cube in sorted({home_of(measure, participant.cubes) or "" for measure in measures}):
        for stored, run in zip(participant.stored, participant.runs, strict=True):
            if run.scores(cube, participant.kind):
                yield result_iri(stored, cube) / participant.kind
