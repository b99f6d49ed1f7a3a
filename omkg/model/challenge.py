"""A challenge: a blind campaign that takes teams' submissions until a deadline."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from omkg.model import limits
from omkg.model.errors import AccessError, OmkgError
from omkg.model.excerpts import quoted
from omkg.model.notices import plural
from omkg.model.rows import Row

QUEUED, SCORED, FAILED = "queued", "scored", "failed"
_DAY = timedelta(days=1)


class QuotaError(OmkgError):
    """A team has sent all that it may for now."""


@dataclass(frozen=True)
class Upload:
    """One submission of one team: a file for each test case."""

    # Of its files' contents, so the same files are the same upload.
    id: str
    team: str
    received: datetime
    # When it was last sent or picked. The latest counts.
    chosen: datetime
    # The checksum of each case's file.
    files: Mapping[str, str]
    state: str = QUEUED
    totals: Row = field(default_factory=dict)
    # Why it failed. It may quote the reference, so only the organiser sees it.
    error: str = ""


@dataclass(frozen=True)
class Challenge:
    # Of its campaign.
    name: str
    # Random, so that a later challenge of the same name gets nothing that was sent to this one.
    key: str
    closes: datetime | None = None
    per_day: int = 5
    hides_leaderboard: bool = False
    # When the organiser closed it.
    closed: datetime | None = None
    # Slow measures, which follow each submission's first scores.
    later: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.per_day <= limits.UPLOADS_PER_DAY:
            raise OmkgError(f"the quota is 1 to {limits.UPLOADS_PER_DAY:,} submissions a day")

    @property
    def shows_leaderboard(self) -> bool:
        return bool(self.closed) or not self.hides_leaderboard

    def is_open(self, at: datetime) -> bool:
        return not self.closed and (self.closes is None or at <= self.closes)

    def check_open(self, at: datetime) -> None:
        if not self.is_open(at):
            ended = min(filter(None, (self.closed, self.closes)))
            raise AccessError(f"{self.name} took submissions until {shown_time(ended)}")

    def left(self, uploads: Iterable[Upload], at: datetime) -> int:
        """How many more a team may send: the quota holds for any 24 hours."""
        return max(0, self.per_day - sum(at - each.received < _DAY for each in uploads))

    def check_quota(self, uploads: Sequence[Upload], at: datetime) -> None:
        if not self.left(uploads, at):
            free = sorted(each.received for each in uploads)[-self.per_day] + _DAY
            quota = plural(self.per_day, "submission")
            raise QuotaError(
                f"the quota of {quota} in 24 hours is used; send the next from {shown_time(free)}"
            )


def counting(uploads: Iterable[Upload]) -> Upload | None:
    """The one of a team's uploads that stands on the leaderboard, or will once it is scored."""
    return max((each for each in uploads if each.state != FAILED), key=lambda each: each.chosen, default=None)


def shown_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def deadline(given: str | date) -> datetime:
    """A day lasts until its end. A time is in UTC unless it has an offset, or ends in AoE."""
    text = given if isinstance(given, str) else given.isoformat()
    stated, zone = re.fullmatch(r"(?is)\s*(.*?)\s*(utc|gmt|aoe)?\s*", text.replace("/", "-")).groups("")  # type: ignore[union-attr]
    try:
        is_day = ":" not in stated and "T" not in stated
        moment = (
            datetime.combine(date.fromisoformat(stated), time(23, 59, 59))
            if is_day
            else datetime.fromisoformat(stated)
        )
        behind = timedelta(hours=12 if zone.lower() == "aoe" else 0)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC) + behind
    except (ValueError, OverflowError):
        example = "2027-09-30, 2027-09-30 23:59 AoE or 2027-09-30T18:00+02:00"
        raise OmkgError(f"write the deadline with its year first, as {example}; not {quoted(text)}") from None
