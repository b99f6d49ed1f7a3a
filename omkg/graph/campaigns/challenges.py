"""Challenges in the graph: their rules, which are public, and their teams and uploads, which are the operator's."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from omkg.graph.campaigns import campaign_iri
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, checksum_of, node
from omkg.model.challenge import FAILED, SCORED, Challenge, Upload
from omkg.model.errors import OmkgError, unknown

_LINKED = """SELECT ?team ?name {
    ?iri omkg:tokenDigest $digest ; omkg:teamIn ?challenge ; rdfs:label ?team .
    ?campaign omkg:challenge ?challenge ; rdfs:label ?name
}"""
_NAMES = "SELECT ?name { ?campaign omkg:challenge ?challenge ; rdfs:label ?name } ORDER BY ?name"


def challenge_iri(base: Iri, name: str) -> Iri:
    return campaign_iri(base, name) / "challenge"


def put_challenge(change: Change, challenge: Challenge) -> None:
    campaign, iri = campaign_iri(change.base, challenge.name), challenge_iri(change.base, challenge.name)
    facts = {
        "dcterms:identifier": challenge.key,
        "omkg:closesAt": challenge.closes,
        "omkg:closedAt": challenge.closed,
        "omkg:submissionsPerDay": challenge.per_day,
        "omkg:hidesLeaderboard": challenge.hides_leaderboard,
        "omkg:laterMeasure": challenge.later,
    }
    change.put(
        iri, [campaign], node(campaign, None, {"omkg:challenge": iri}) + node(iri, "omkg:Challenge", facts)
    )


def find_challenge(reader: Reader, name: str) -> Challenge | None:
    iri = challenge_iri(reader.base, name)
    if not reader.has(iri):
        return None
    return Challenge(
        name,
        reader.value(iri, "dcterms:identifier"),
        _time(reader.value(iri, "omkg:closesAt")),
        reader.value(iri, "omkg:submissionsPerDay"),
        reader.value(iri, "omkg:hidesLeaderboard"),
        _time(reader.value(iri, "omkg:closedAt")),
        tuple(sorted(reader.values(iri, "omkg:laterMeasure"))),
    )


def challenges_in(reader: Reader) -> list[Challenge]:
    return list(filter(None, (find_challenge(reader, name) for name in reader.select(_NAMES)["name"])))


def read_challenge(reader: Reader, name: str) -> Challenge:
    if (challenge := find_challenge(reader, name)) is None:
        raise unknown("challenge", name, reader.select(_NAMES)["name"])
    return challenge


def _time(text: str | None) -> Any:
    return datetime.fromisoformat(text) if text else None


def _team_iri(base: Iri, name: str, team: str) -> Iri:
    return challenge_iri(base, name) / "team" / team


def put_team(change: Change, name: str, team: str, digest: str | None) -> None:
    """With no digest, the team has no link. Its uploads stay."""
    challenge, iri = challenge_iri(change.base, name), _team_iri(change.base, name, team)
    facts = {"rdfs:label": team, "omkg:teamIn": challenge, "omkg:tokenDigest": digest}
    change.put(iri, [challenge, OPERATOR], node(iri, "omkg:Team", facts))


def read_teams(reader: Reader, name: str) -> list[str]:
    teams = reader.subjects("omkg:teamIn", challenge_iri(reader.base, name))
    return sorted(reader.value(iri, "rdfs:label") for iri in teams)


def check_unfrozen(reader: Reader, name: str, system: str) -> None:
    """Refuse a result from the organiser where the teams' submissions must stand."""
    if reader.value(challenge_iri(reader.base, name), "omkg:closedAt"):
        raise OmkgError(f"{name} is a closed challenge, so its results are frozen")
    if reader.has(_team_iri(reader.base, name, system)):
        raise OmkgError(f"{system} is a team of {name}; use another name, or `omkg submit` with its link")


def linked_team(reader: Reader, digest: str) -> tuple[Challenge, str] | None:
    """The challenge and the team whose link has this digest."""
    rows = reader.select(_LINKED, digest=digest)
    return (read_challenge(reader, rows[0]["name"]), rows[0]["team"]) if rows else None


def put_upload(change: Change, name: str, upload: Upload) -> None:
    team = _team_iri(change.base, name, upload.team)
    iri = team / upload.id
    facts = {
        "omkg:uploadedBy": team,
        "dcterms:identifier": upload.id,
        "dcterms:dateSubmitted": upload.received,
        "omkg:chosenAt": upload.chosen,
        "omkg:uploadedFile": [iri / case for case in upload.files],
        "omkg:uploadTotals": json.dumps(upload.totals) if upload.state == SCORED else None,
        "omkg:error": upload.error or None,
    }
    files = (
        node(iri / case, None, {"rdfs:label": case}) + checksum_of(iri / case, sha256)
        for case, sha256 in upload.files.items()
    )
    change.put(iri, [team], [node(iri, "omkg:Upload", facts), *files])


def upload_iris(reader: Reader, name: str, team: str) -> list[Iri]:
    return reader.subjects("omkg:uploadedBy", _team_iri(reader.base, name, team))


def read_uploads(reader: Reader, name: str, team: str) -> list[Upload]:
    """Those that have been scored, or have failed."""
    return [_upload(reader, iri, team) for iri in upload_iris(reader, name, team)]


def _upload(reader: Reader, iri: Iri, team: str) -> Upload:
    totals = reader.value(iri, "omkg:uploadTotals")
    files = {
        reader.value(file, "rdfs:label"): reader.value(file / "checksum", "spdx:checksumValue")
        for file in reader.values(iri, "omkg:uploadedFile")
    }
    return Upload(
        reader.value(iri, "dcterms:identifier"),
        team,
        _time(reader.value(iri, "dcterms:dateSubmitted")),
        _time(reader.value(iri, "omkg:chosenAt")),
        dict(sorted(files.items())),
        SCORED if totals else FAILED,
        json.loads(totals or "{}"),
        reader.value(iri, "omkg:error") or "",
    )


def put_submitted(change: Change, runs: Iterable[Iri], received: datetime) -> None:
    """Say that a team sent these runs' files, and the organiser did not run its system."""
    for run in runs:
        change.put(run / "submitted", [run], node(run, None, {"dcterms:dateSubmitted": received}))


def submitted_at(reader: Reader, runs: Iterable[StoredRun]) -> datetime | None:
    return max(
        filter(None, (_time(reader.value(run.iri, "dcterms:dateSubmitted")) for run in runs)), default=None
    )
