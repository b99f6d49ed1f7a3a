"""The results that a plot or a report shows: some systems of some campaigns, on some of their cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from omkg.graph.alignments.cells import alignment_iri
from omkg.graph.campaigns import Campaign, read_campaign
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.names import Names, names
from omkg.model.notices import plural
from omkg.model.rows import BOUND_SUFFIX, Row
from omkg.model.track import OK, UNREADABLE
from omkg.views.comparison.stored import campaign_tags, find_measures, find_tests, systems_called, tools_of
from omkg.views.cube.answer import answer
from omkg.views.cube.summary import CampaignSummary, read_summary
from omkg.views.cube.view import Condition, View

SIGNS = {"lower": "≥", "upper": "≤", "inexact": "≈"}


class NoDataError(OmkgError):
    """The results lack what a plot needs."""


@dataclass(frozen=True)
class Member:
    """One system in one campaign."""

    campaign: Campaign
    system: str
    tool: str
    # The system's name, and its campaign's if there are several.
    label: str
    runs: tuple[StoredRun, ...]

    @property
    def unreadable(self) -> bool:
        return any(run.status == UNREADABLE for run in self.runs)

    @property
    def absent(self) -> int:
        """How many of its runs gave no alignment."""
        return sum(run.status not in (OK, UNREADABLE) for run in self.runs)


@dataclass(frozen=True)
class Selection:
    reader: Reader
    campaigns: tuple[Campaign, ...]
    members: tuple[Member, ...]
    # Empty for all.
    tests: tuple[str, ...] = ()
    # What was costly to read, for the next plot or table of the same results.
    kept: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(
        cls, reader: Reader, campaigns: Sequence[str], systems: Names = (), tests: Names = ()
    ) -> "Selection":
        """A system is named by its own name or by any spelling of its tool's; a case, also by its group."""
        stored = tuple(read_campaign(reader, name) for name in dict.fromkeys(campaigns))
        cases = find_tests(reader, stored, tests) if names(tests) else ()
        members = [member for each in stored for member in _members(reader, each, stored, set(cases))]
        tools = {member.system: member.tool for member in members}
        wanted = set()
        for spelling in names(systems):
            if not (found := systems_called(reader, tools, spelling)):
                raise unknown("system", spelling, tools)
            wanted.update(found)
        return cls(reader, stored, tuple(m for m in members if not wanted or m.system in wanted), cases)

    @property
    def title(self) -> str:
        return ", ".join(campaign.name for campaign in self.campaigns)

    @cached_property
    def summaries(self) -> tuple[CampaignSummary, ...]:
        return tuple(read_summary(self.reader, campaign.name) for campaign in self.campaigns)

    def holds(self, *measures: str) -> bool:
        return any(set(measures) <= summary.measures.keys() for summary in self.summaries)

    def measure(self, name: str | None) -> Measure:
        """The named measure; by default F1 or, failing that, the first by which systems can be judged."""
        if name is None:
            judged = [
                m for summary in self.summaries for m in summary.measures.values() if m.direction != "neutral"
            ]
            if not judged:
                raise NoDataError(f"{self.title} has no scores")
            return min(judged, key=lambda measure: (measure.id != "f1", measure.direction != "benefit"))
        for campaign in self.campaigns[:-1]:
            try:
                return find_measures(self.reader, campaign.name, name)[0]
            except OmkgError:
                continue
        return find_measures(self.reader, self.campaigns[-1].name, name)[0]

    def rows(self, measures: Sequence[str], by: Sequence[str] = ()) -> list[tuple[Member, Row]]:
        """A view's rows for the members, each with its own."""
        where = (Condition("test", "=", self.tests),) if self.tests else ()
        campaigns = tuple(campaign.name for campaign in self.campaigns)
        table = answer(self.reader, View(campaigns, ("campaign", "system", *by), tuple(measures), where))
        members = {(member.campaign.name, member.system): member for member in self.members}
        return [(member, row) for row in table if (member := members.get((row["campaign"], row["system"])))]

    def has_cells(self) -> bool:
        """Whether this reader may see the cells of every run that has any."""
        runs = [run for member in self.members for run in member.runs if run.status != UNREADABLE]
        return bool(runs) and all(self.reader.has(alignment_iri(run.iri)) for run in runs)

    def readable(self) -> tuple["Selection", list[str]]:
        """Without the systems whose totals would lack an unreadable result, and a note that says so."""
        kept = tuple(member for member in self.members if not member.unreadable)
        lost = [member for member in self.members if member.unreadable]
        return replace(self, members=kept), left_out("a result could not be read", lost)


def _members(
    reader: Reader, campaign: Campaign, campaigns: Sequence[Campaign], tests: set[str]
) -> Iterator[Member]:
    runs = [run for run in read_runs(reader, campaign) if not tests or run.test_name in tests]
    tag = f" ({campaign_tags(campaigns)[campaign.name]})" if len(campaigns) > 1 else ""
    own: dict[str, list[StoredRun]] = {}
    for run in runs:
        own.setdefault(run.system_name, []).append(run)
    for system, tool in tools_of(reader, runs).items():
        yield Member(campaign, system, tool, system + tag, tuple(own[system]))


def left_out(reason: str, members: Sequence[Member]) -> list[str]:
    return [f"Left out, because {reason}: {', '.join(m.label for m in members)}."] if members else []


def absences(members: Sequence[Member]) -> list[str]:
    """The note for the dagger that `marked` puts on a name."""
    said = ", ".join(f"{m.label} ({plural(m.absent, 'run')})" for m in members if m.absent)
    return [f"† A missing or failed result counts as an empty alignment: {said}."] if said else []


def marked(member: Member, row: Mapping[str, Any] | None = None, measures: Sequence[Measure] = ()) -> str:
    """What follows a member's name: a dagger if results are missing, and each value that is only a bound."""
    sides = ((measure, (row or {}).get(measure.id + BOUND_SUFFIX)) for measure in measures)
    bounds = "".join(f" ({measure.id} {SIGNS[side]})" for measure, side in sides if side)
    return "†" * bool(member.absent) + bounds


def the_best(ranked: Sequence[Any], most: int) -> tuple[Sequence[Any], list[str]]:
    """As many as a plot can tell apart, and a note if there are more."""
    note = f"Only the best {most} of {len(ranked)} are drawn; choose others by name."
    return ranked[:most], [note] if len(ranked) > most else []
