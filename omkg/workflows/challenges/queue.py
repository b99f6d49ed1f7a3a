"""Scoring the uploads that wait in the inbox, and putting each team's counting one on the leaderboard."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from omkg.graph.campaigns import Campaign, read_campaign
from omkg.graph.campaigns.challenges import challenges_in, put_submitted, put_upload
from omkg.graph.campaigns.observations import result_iri
from omkg.graph.campaigns.runs import read_runs, run_iri
from omkg.graph.change import Change
from omkg.graph.database.workers import Workers
from omkg.graph.tracks.cases import stored_track
from omkg.measures.aggregation import HEADLINE
from omkg.measures.catalogue import families_of, lookup
from omkg.model.challenge import FAILED, QUEUED, SCORED, Challenge, Upload, counting
from omkg.model.errors import FormatError, LimitError, OmkgError, ShapeError
from omkg.model.track import Document
from omkg.scoring.cases import ScoredCase
from omkg.scoring.totals import totals_table
from omkg.store.inbox import InboxEntry
from omkg.store.store import Store
from omkg.workflows.campaigns.planning import plan_evaluation
from omkg.workflows.campaigns.storing import commit
from omkg.workflows.challenges.reading import limited_workers, score_upload
from omkg.workflows.challenges.uploads import uploads_of

# Entries are committed together up to this size, since their cells are all in memory until then.
_BATCH_BYTES = 32 * 2**20


@dataclass(frozen=True)
class _Outcome:
    """What one team's entries come to."""

    uploads: Sequence[Upload]
    counting: Upload | None
    # Empty if the leaderboard has the counting upload already.
    scored: Sequence[ScoredCase]


def score_waiting(home: Store) -> None:
    """An entry leaves the inbox only once it is in the graph, so whatever was interrupted is done again."""
    with home.inbox.locked("scoring"):
        while waiting := home.inbox.entries():
            batch = _batch([entry for entry in waiting if entry.challenge == waiting[0].challenge])
            with home.read() as reader:
                challenge = next(
                    (each for each in challenges_in(reader) if each.key == batch[0].challenge), None
                )
            if challenge:
                _store(home, challenge, batch)
            for entry in batch:
                home.inbox.discard(entry)


def _batch(waiting: Sequence[InboxEntry]) -> Sequence[InboxEntry]:
    size = 0
    for count, entry in enumerate(waiting, 1):
        if (size := size + sum(each.path.stat().st_size for each in entry.documents.values())) > _BATCH_BYTES:
            return waiting[:count]
    return waiting


def _store(home: Store, challenge: Challenge, entries: Sequence[InboxEntry], failure: str = "") -> None:
    """One upload that the store refuses must not hold up the others."""
    with home.read() as reader:
        campaign = read_campaign(reader, challenge.name)
        track = stored_track(reader, home.file_store, campaign.track, campaign.tests)
        evaluation = plan_evaluation(reader, challenge.name, track, None, ())
    teams = dict.fromkeys(entry.upload.team for entry in entries)
    outcomes = [_outcome(home, challenge, campaign, team, entries, failure) for team in teams]
    scored = [case for outcome in outcomes for case in outcome.scored]
    try:
        commit(home, evaluation, scored, also=partial(_put, home, challenge, campaign, entries, outcomes))
    except ShapeError as error:
        if failure:
            raise
        for entry in entries:
            _store(home, challenge, [entry], "" if len(entries) > 1 else str(error))


def _outcome(
    home: Store,
    challenge: Challenge,
    campaign: Campaign,
    team: str,
    entries: Sequence[InboxEntry],
    failure: str,
) -> _Outcome:
    with home.read() as reader:
        before = counting(uploads_of(reader, (), challenge, team))
        uploads = {each.id: each for each in uploads_of(reader, entries, challenge, team)}
    sent = {
        entry.upload.id: entry.documents for entry in entries if entry.upload.team == team and entry.documents
    }
    scored: dict[str, Sequence[ScoredCase]] = {}
    for name in (name for name, each in uploads.items() if each.state == QUEUED):
        uploads[name], scored[name] = _scored(home, campaign, uploads[name], sent.get(name), failure)
    # A picked upload is scored again, since only its totals were kept.
    while (chosen := counting(uploads.values())) and chosen.id not in (*scored, before and before.id):
        uploads[chosen.id], scored[chosen.id] = _scored(home, campaign, chosen, None, failure)
    changed = {*scored, *(entry.upload.id for entry in entries)}
    return _Outcome(
        [uploads[name] for name in changed & uploads.keys()],
        chosen,
        scored.get(chosen.id, ()) if chosen else (),
    )


def _scored(
    home: Store, campaign: Campaign, upload: Upload, sent: Mapping[str, Document] | None, failure: str
) -> tuple[Upload, Sequence[ScoredCase]]:
    """The upload with its totals, or with why it has none."""
    files = home.file_store
    documents = sent or {
        case: files.get(sha256, f"{upload.team} on {case}") for case, sha256 in upload.files.items()
    }
    try:
        arguments = files, campaign.name, upload.team, documents
        cases = (
            [] if failure else _worker(os.getpid()).call(home.generations.folder, score_upload, *arguments)
        )
    except (LimitError, FormatError, RuntimeError) as error:
        failure = str(error)
    else:
        runs = [run for case in cases for run in case.runs]
        failure = failure or next((run.error for run in runs if run.error), "")
    if failure:
        return replace(upload, state=FAILED, totals={}, error=failure), ()
    (row,) = totals_table(
        runs, list(filter(None, map(lookup, campaign.measures))), (), HEADLINE, campaign.headline
    )
    return replace(upload, state=SCORED, totals=row, error=""), cases


@cache
def _worker(_process: int) -> Workers:
    return limited_workers(1)


def _put(
    home: Store,
    challenge: Challenge,
    campaign: Campaign,
    entries: Sequence[InboxEntry],
    outcomes: Sequence[_Outcome],
    change: Change,
) -> None:
    if not change.has(campaign.iri):
        raise OmkgError(f"{campaign.name} was removed while its submissions were scored")
    for document in (document for entry in entries for document in entry.documents.values()):
        home.file_store.keep(document)
    for upload in (upload for outcome in outcomes for upload in outcome.uploads):
        put_upload(change, challenge.name, upload)
    new = {
        outcome.counting.team: outcome.counting for outcome in outcomes if outcome.counting and outcome.scored
    }
    for team, upload in new.items():
        put_submitted(change, (run_iri(campaign.iri, team, case) for case in upload.files), upload.received)
    # A slow measure of only those cases that did not change would pass for the team's total.
    slow = families_of(filter(None, map(lookup, set(challenge.later) - set(campaign.measures))))
    for run in (run for run in read_runs(change.reader, campaign) if run.system_name in new) if slow else ():
        for family in slow:
            change.remove(result_iri(run, family.id))
