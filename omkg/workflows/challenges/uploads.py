"""A team's uploads: its history, and accepting another within the quota and the deadline."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from omkg.graph.campaigns.challenges import linked_team, read_uploads
from omkg.graph.sparql.reader import Reader
from omkg.model.challenge import FAILED, Challenge, Upload, counting
from omkg.model.digests import digest, text_digest
from omkg.model.errors import NotFoundError
from omkg.store.inbox import InboxEntry
from omkg.store.store import Store


@dataclass(frozen=True)
class TeamState:
    challenge: Challenge
    team: str
    # The oldest first.
    uploads: tuple[Upload, ...]
    # Whether the leaderboard has yet to follow something that the team did.
    waiting: bool


@dataclass(frozen=True)
class CheckedFiles:
    """A valid upload in a draft folder. Both are by test case."""

    paths: Mapping[str, str]
    checksums: Mapping[str, str]


def uploads_of(
    reader: Reader, waiting: Iterable[InboxEntry], challenge: Challenge, team: str
) -> list[Upload]:
    """Those in the graph, and those in the inbox, which must have been read first."""
    uploads = {each.id: each for each in read_uploads(reader, challenge.name, team)}
    for entry in waiting:
        new = entry.upload
        if (entry.challenge, new.team) == (challenge.key, team):
            old = uploads.setdefault(new.id, new)
            if new.chosen > old.chosen:
                uploads[new.id] = new if old.state == FAILED else replace(old, chosen=new.chosen)
    return sorted(uploads.values(), key=lambda each: each.received)


def team_state(home: Store, token: str) -> TeamState:
    waiting = home.inbox.entries()
    with home.read() as reader:
        if (linked := linked_team(reader, text_digest(token))) is None:
            raise NotFoundError("This link is not known, or has been withdrawn.")
        challenge, team = linked
        is_waiting = any((each.challenge, each.upload.team) == (challenge.key, team) for each in waiting)
        return TeamState(challenge, team, tuple(uploads_of(reader, waiting, challenge, team)), is_waiting)


def accept(home: Store, token: str, draft: Path, files: CheckedFiles, received: datetime) -> Upload:
    """Keep the upload for scoring. One that was sent before uses no quota, and counts again."""
    with home.inbox.locked("accepting"):
        state = team_state(home, token)
        name = digest(sorted(files.checksums.items()))[:16]
        earlier = next((each for each in state.uploads if each.id == name), None)
        # Someone who never got the answer can ask again, even after the deadline.
        if earlier and earlier == counting(state.uploads):
            return earlier
        state.challenge.check_open(received)
        if earlier is None:
            state.challenge.check_quota(state.uploads, received)
        upload = Upload(
            name, state.team, earlier.received if earlier else received, datetime.now(UTC), files.checksums
        )
        home.inbox.add(state.challenge.key, upload, draft, files.paths)
    return upload


def pick(home: Store, token: str, name: str) -> None:
    """Let an earlier upload count, until the team sends or picks another."""
    with home.inbox.scratch() as scratch, home.inbox.locked("accepting"):
        state, now = team_state(home, token), datetime.now(UTC)
        state.challenge.check_open(now)
        picked = next((each for each in state.uploads if each.id == name and each.state != FAILED), None)
        if picked is None:
            raise NotFoundError("You have no such submission.")
        if picked != counting(state.uploads):
            home.inbox.add(state.challenge.key, replace(picked, chosen=now), scratch / "pick", {})
