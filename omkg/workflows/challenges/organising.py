"""What the organiser of a challenge does: open it, invite teams, see what they sent, and close it."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from omkg.formats.track.places import open_track
from omkg.graph.access import unreleased_challenges
from omkg.graph.campaigns import campaign_iri, find_campaign, read_campaign
from omkg.graph.campaigns.challenges import (
    find_challenge,
    put_challenge,
    put_team,
    read_challenge,
    read_teams,
)
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.measures.catalogue import MeasureChoice, family_of, is_built_in, measure_names, resolve
from omkg.measures.declared import installed_families
from omkg.measures.families.coherence import LOGICAL
from omkg.measures.families.semantic import SEMANTIC
from omkg.model import limits
from omkg.model.challenge import Challenge, counting, deadline, shown_time
from omkg.model.digests import text_digest
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.measure import Measure
from omkg.model.names import check_name
from omkg.model.notices import notify
from omkg.model.profile import Headline, Profile
from omkg.model.table import Table
from omkg.scoring.batches import check_measurable, score_all
from omkg.scoring.preparing import check_track_rules, stated_rules
from omkg.store.store import Store
from omkg.views.cube.answer import answer
from omkg.views.cube.view import View
from omkg.workflows.campaigns.measure import measure
from omkg.workflows.campaigns.planning import jobs, plan_evaluation
from omkg.workflows.campaigns.storing import Access, commit
from omkg.workflows.challenges.queue import score_waiting
from omkg.workflows.challenges.uploads import uploads_of


def open_challenge(
    name: str,
    track: str | Path,
    *,
    closes: str | date | None = None,
    per_day: int | None = None,
    profile: str | Path | Profile | None = None,
    skip_unmet_rules: bool = False,
    measures: MeasureChoice = (),
    headline: Headline | None = None,
    hide_leaderboard: bool | None = None,
    description: str | None = None,
    year: int | None = None,
    store: StoreLike = None,
) -> Table:
    """Make a blind campaign that takes submissions. Opening it again changes what is stated, and keeps the rest.

    >>> omkg.open_challenge("libraries-2027", "demo/libraries", closes="2099-09-30")["per_day"]
    [5]
    """
    home, chosen = Store.at(store), resolve(measure_names(measures))
    later = _slow(chosen)
    stated = {
        "closes": closes and deadline(closes),
        "per_day": per_day,
        "hides_leaderboard": hide_leaderboard,
    }
    with open_track(track) as cases, home.read(or_empty=True) as reader:
        challenge = _reopened(reader, name)
        challenge = replace(
            challenge,
            closed=None,
            later=tuple(sorted({*challenge.later, *later})),
            **{key: value for key, value in stated.items() if value is not None},  # type: ignore[arg-type]
        )
        check_measurable([*resolve(["f1"]), *chosen], cases)
        if scoring := stated_rules(profile, None, None, None, (), skip_unmet_rules, track=cases):
            check_track_rules(scoring, cases.cases)
        quick = [each.id for each in chosen if each.id not in later]
        evaluation = plan_evaluation(reader, name, cases, scoring, quick, year, description, headline)
        scored = score_all(jobs(reader, home.file_store, evaluation, ()))
        commit(home, evaluation, scored, Access(blind=True), also=partial(put_challenge, challenge=challenge))
    if not challenge.is_open(datetime.now(UTC)):
        notify(f"the deadline of {name} has passed, so it takes no submission")
    closing = challenge.closes and shown_time(challenge.closes)
    return Table.of(
        [{"challenge": name, "cases": len(cases.cases), "closes": closing, "per_day": challenge.per_day}]
    )


def _slow(measures: Sequence[Measure]) -> list[str]:
    """The ids of those that need the reasoner. One that the server could not work out is refused."""
    for each in measures:
        family = family_of(each)
        if family.compute is None or {"sample", "unaided"} & set(family.needs):
            raise OmkgError(f"{each.id} does not follow from a submission alone")
        if not is_built_in(each.id) and family not in installed_families():
            raise OmkgError(f"the server knows only installed measures, and {each.id} is not one")
    return [each.id for each in measures if family_of(each) in (*LOGICAL, *SEMANTIC)]


def _reopened(reader: Reader, name: str) -> Challenge:
    stored = find_challenge(reader, name)
    if stored is None and find_campaign(reader, name):
        raise OmkgError(f"there is already a campaign {name}; choose another name, or `omkg remove` it first")
    if stored and campaign_iri(reader.base, name) not in unreleased_challenges(reader):
        raise OmkgError(f"the references of {name} have been released, so it cannot take submissions again")
    return stored or Challenge(name, secrets.token_hex(8))


def invite_teams(name: str, *teams: str, address: str | None = None, store: StoreLike = None) -> Table:
    """A secret link for each team, in place of any that it had. Only their digests are stored.

    >>> _ = omkg.open_challenge("libraries-2027", "demo/libraries")
    >>> omkg.invite_teams("libraries-2027", "Eager", "Careful")["team"]
    ['Eager', 'Careful']
    """
    home = Store.at(store)
    home.read().close()
    with home.write() as change:
        spelt = _as_known(change, name, teams)
        if not teams or len({*spelt, *read_teams(change.reader, name)}) > limits.TEAMS:
            raise OmkgError(f"a challenge has 1 to {limits.TEAMS:,} teams")
        ran = {run.system_name for run in read_runs(change.reader, read_campaign(change.reader, name))}
        if taken := ran.intersection(spelt).difference(read_teams(change.reader, name)):
            raise OmkgError(
                f"{name} has your own results of {min(taken)}, which a team of that name would replace"
            )
        tokens = {team: secrets.token_urlsafe(24) for team in spelt}
        for team, token in tokens.items():
            put_team(change, name, team, text_digest(token))
        if renewed := sorted(tokens.keys() & read_teams(change.reader, name)):
            notify(f"any earlier link of {', '.join(renewed)} no longer works")
        root = (address or change.base).rstrip("/")
    return Table.of({"team": team, "link": f"{root}/submit/{token}"} for team, token in tokens.items())


def withdraw_teams(name: str, *teams: str, store: StoreLike = None) -> None:
    """Make the teams' links stop working. Their submissions stay, and `invite_teams` gives new links.

    >>> _ = omkg.open_challenge("libraries-2027", "demo/libraries"), omkg.invite_teams("libraries-2027", "Eager")
    >>> omkg.withdraw_teams("libraries-2027", "Eager")
    """
    home = Store.at(store)
    home.read().close()
    with home.write() as change:
        for team in _as_known(change, name, teams):
            if team not in (known := read_teams(change.reader, name)):
                raise unknown(f"team of {name}", team, known)
            put_team(change, name, team, None)


def _as_known(change: Change, name: str, teams: Iterable[str]) -> list[str]:
    """Each team once. In another letter case it is the same team, with the same quota."""
    read_challenge(change.reader, name)
    known = {team.casefold(): team for team in read_teams(change.reader, name)}
    for team in teams:
        check_name("team", team)
    return list(dict.fromkeys(known.setdefault(team.strip().casefold(), team.strip()) for team in teams))


def challenge_submissions(name: str, *, store: StoreLike = None) -> Table:
    """Who sent what, and when, with each upload's state and totals.

    >>> _ = omkg.open_challenge("libraries-2027", "demo/libraries")
    >>> len(omkg.challenge_submissions("libraries-2027"))
    0
    """
    home, rows = Store.at(store), []
    waiting = home.inbox.entries()
    with home.read() as reader:
        challenge = read_challenge(reader, name)
        for team in read_teams(reader, name):
            uploads = uploads_of(reader, waiting, challenge, team)
            for each in uploads:
                row = {
                    "team": team,
                    "submission": each.id,
                    "received": shown_time(each.received),
                    "state": each.state,
                }
                failure = {"error": each.error} if each.error else {}
                rows.append({**row, "counts": each == counting(uploads), **each.totals, **failure})
    return Table.of(
        sorted(rows, key=lambda row: row["received"]), ("team", "submission", "received", "state", "counts")
    )


def close_challenge(name: str, *, store: StoreLike = None) -> Table:
    """Take no more submissions, score those that wait, and give the final leaderboard. It stays blind.

    >>> _ = omkg.open_challenge("libraries-2027", "demo/libraries")
    >>> len(omkg.close_challenge("libraries-2027"))
    0
    """
    home = Store.at(store)
    read_challenge(home.read(), name)
    with home.inbox.locked("accepting"), home.write() as change:
        challenge = read_challenge(change.reader, name)
        put_challenge(change, replace(challenge, closed=challenge.closed or datetime.now(UTC)))
    score_waiting(home)
    return (
        measure(name, challenge.later, store=home) if challenge.later else answer(home.read(), View.of(name))
    )
