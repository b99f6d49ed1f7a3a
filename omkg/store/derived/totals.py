"""Each system's totals, from its runs."""

from omkg.graph.access import totals_on_show
from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.challenges import submitted_at
from omkg.graph.campaigns.observations import number_of
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.campaigns.totals import SystemTotals, copy_totals, put_totals, total_iri
from omkg.graph.change import Change
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.measure import leading_measure
from omkg.model.track import TALLIES
from omkg.store.derived.inputs import runs_digest
from omkg.views.results import Participant, participants_of


def follow_totals(draft: DraftGeneration, change: Change, campaign: Campaign) -> None:
    """Those of each system whose runs were touched."""
    stale = set(draft.reader.subjects("omkg:totalOf", campaign.iri))
    # The campaign's own graph says which average the totals are.
    reshaped = draft.touched(campaign.iri / "cube") or draft.wrote(campaign.iri)
    for each in participants_of(draft.reader, campaign, read_runs(draft.reader, campaign)):
        iri = total_iri(campaign.iri, each.system)
        if (
            reshaped
            or iri not in stale
            or draft.touched(iri)
            or draft.touched(campaign.iri / "run" / each.system)
        ):
            put_totals(change, campaign, _totals(each))
        stale.discard(iri)
    change.removed |= stale


def show_totals(change: Change, whole: Reader, campaign: Iri) -> None:
    """On the public side of an unreleased challenge, which has no runs to work them out from."""
    public, shown = change.reader, totals_on_show(whole, campaign)
    wanted = {iri for iri in shown if all(map(public.has, whole.values(iri, "omkg:belongsTo")))}
    for iri in wanted:
        copy_totals(change, whole, iri)
    change.removed |= set(public.subjects("omkg:totalOf", campaign)) - wanted


def _totals(participant: Participant) -> SystemTotals:
    values, bounds = {}, {}
    properties = {
        name: iri for cube in participant.data_sets.values() for name, iri in cube.properties.items()
    }
    for name, iri in properties.items():
        measure = participant.summary.measures[name]
        if (value := participant.total(measure)) is not None:
            values[iri] = number_of(measure, value)
        if side := participant.bound(measure):
            bounds[iri] = side
    statuses = [run.status for run in participant.stored]
    tallies = {name: sum(status in counted for status in statuses) for name, counted in TALLIES.items()}
    leading = leading_measure(participant.summary.measures.values())
    cases = len(participant.measured(leading) if leading else participant.tests)
    system = participant.stored[0].system
    return SystemTotals(
        system,
        participant.system,
        values,
        bounds,
        cases,
        len(participant.repeats),
        tallies,
        runs_digest(participant),
        submitted_at(participant.reader, participant.stored),
    )
