"""Slow measures, such as coherence, which follow a submission's first scores."""

from collections.abc import Sequence
from itertools import groupby

from omkg.graph.campaigns import Campaign, read_campaign
from omkg.graph.campaigns.challenges import challenges_in
from omkg.graph.campaigns.observations import result_iri
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.campaigns.scored import put_scored
from omkg.graph.tracks.cases import stored_case
from omkg.measures.catalogue import families_of, resolve
from omkg.measures.family import Family
from omkg.model.profile import Profile
from omkg.scoring.batches import score_all
from omkg.scoring.cases import ScoringJob
from omkg.store.derived.scores import measure_ids
from omkg.store.store import Store


def add_later_measures(home: Store) -> None:
    """For each system that lacks them, in one commit, so that no total is over some of its cases only."""
    with home.inbox.locked("later"), home.read() as reader:
        for challenge in (each for each in challenges_in(reader) if each.later and not each.closed):
            campaign, families = read_campaign(reader, challenge.name), families_of(resolve(challenge.later))
            for _, own in groupby(read_runs(reader, campaign), lambda run: run.system_name):
                runs = [run for run in own if run.can_be_scored]
                if not all(reader.has(result_iri(run, family.id)) for run in runs for family in families):
                    _add(home, campaign, runs, families)


def _add(home: Store, campaign: Campaign, runs: Sequence[StoredRun], families: Sequence[Family]) -> None:
    files, profile = home.file_store, campaign.profile or Profile()
    with home.read() as reader:
        work = [
            ScoringJob(
                stored_case(reader, files, run.test),
                profile,
                [(run.submission(files), measure_ids(families))],
            )
            for run in runs
        ]
    scored = score_all(work)
    with home.write() as change:
        # The team may have sent another meanwhile, which then has its own turn.
        if set(runs) <= set(read_runs(change.reader, campaign)):
            for run, case in zip(runs, scored, strict=True):
                put_scored(change, run, case.runs[0], {})
