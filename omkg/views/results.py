"""Stored results as comparisons, rankings, plots and pages read them: some systems of some campaigns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from omkg.graph.alignments.cells import LINKS, alignment_iri, read_cells
from omkg.graph.campaigns import Campaign, read_campaign
from omkg.graph.campaigns.observations import read_scores
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.tools.systems import tool_names
from omkg.measures.aggregation import Cubes, home_of
from omkg.measures.catalogue import find_measure
from omkg.measures.results import Errors, SystemResults
from omkg.model.errors import OmkgError, unknown
from omkg.model.factors import Level
from omkg.model.measure import Measure, leading_measure
from omkg.model.names import Names, names
from omkg.model.ontology import ALL
from omkg.model.profile import Headline
from omkg.model.rows import Row
from omkg.model.run import Observation, Run
from omkg.model.track import UNREADABLE, Submission
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition, Conditions, parse_conditions
from omkg.views.cube.dimensions import Factors, factor_dimensions, find_dimension
from omkg.views.cube.plan import lacking_measures, plan_view
from omkg.views.cube.summary import CampaignSummary, Cube, read_summary
from omkg.views.cube.view import View
from omkg.views.resources.cells import cell_rows


class NoDataError(OmkgError):
    """The results lack what was asked of them."""


@dataclass(eq=False)
class Participant(SystemResults):
    """One system in one stored campaign. Scores and cells are read when first needed."""

    reader: Reader
    campaign: Campaign
    summary: CampaignSummary
    system: str
    tool: str
    # The system's name, and its campaign's if there are several.
    name: str
    stored: Sequence[StoredRun]
    kind: str = ALL
    _errors: dict[str, Errors] = field(default_factory=dict, init=False, repr=False)

    @property
    def headline(self) -> Headline:
        return self.campaign.headline

    @cached_property
    def submissions(self) -> list[Submission]:
        return [
            Submission(run.system_name, run.test_name, None, run.status, run.repeat) for run in self.stored
        ]

    @cached_property
    def runs(self) -> list[Run]:
        return [
            Run(submission, tuple(self._observations(run)))
            for submission, run in zip(self.submissions, self.stored, strict=True)
        ]

    @cached_property
    def data_sets(self) -> Mapping[str, Cube]:
        return {cube.name: cube for cube in self.summary.cubes if cube.by_kind == (self.kind != ALL)}

    @cached_property
    def cubes(self) -> Cubes:
        return {name: cube.properties for name, cube in self.data_sets.items()}

    @cached_property
    def first_runs(self) -> Mapping[str, StoredRun]:
        """Its first run on each case."""
        return {run.test_name: run for run in sorted(self.stored, key=lambda run: -run.repeat)}

    @cached_property
    def has_cells(self) -> bool:
        runs = [run for run in self.stored if run.status != UNREADABLE]
        return bool(runs) and all(self.reader.has(alignment_iri(run.iri)) for run in runs)

    @property
    def factors(self) -> Mapping[str, Level]:
        return self.summary.factors.get(self.stored[0].system, {})

    def dataset_of(self, measure: Measure) -> Iri:
        """The data set that its values of the measure are read from."""
        return self.data_sets[home_of(measure, self.cubes) or ""].dataset

    def errors(self, test: str) -> Errors:
        if test not in self._errors:
            iri, profile = alignment_iri(self.first_runs[test].iri), self.campaign.profile
            missed, wrong = (read_cells(self.reader, iri, LINKS[verdict]) for verdict in ("missed", "wrong"))
            self._errors[test] = Errors.of(missed, wrong, not profile or profile.compare_relations)
        return self._errors[test]

    def labels(self, test: str) -> dict[str, str]:
        run = self.first_runs[test].iri
        rows = (row for verdict in ("missed", "wrong") for row in cell_rows(self.reader, run, verdict))
        return {row[end]: row[f"{end}_label"] for row in rows for end in ("source", "target")}

    def _observations(self, run: StoredRun) -> Iterator[Observation]:
        read = {
            name: read_scores(self.reader, run, name, self.kind, cube.properties)
            for name, cube in self.data_sets.items()
        }
        values = {name: value for scores in read.values() if scores for name, value in scores.values.items()}
        for name, scores in read.items():
            if scores:
                borrowed = {part: values[part] for part in self.data_sets[name].borrowed if part in values}
                yield Observation(name, (), replace(scores, values={**scores.values, **borrowed}), self.kind)


def participants_of(reader: Reader, campaign: Campaign, runs: Iterable[StoredRun]) -> list[Participant]:
    """The systems that made these runs of the campaign."""
    summary, own = read_summary(reader, campaign.name), dict[str, list[StoredRun]]()
    for run in runs:
        own.setdefault(run.system_name, []).append(run)
    tools = {
        name: reader.value(reader.value(its[0].system, "omkg:tool"), "rdfs:label")
        for name, its in own.items()
    }
    return [Participant(reader, campaign, summary, name, tools[name], name, its) for name, its in own.items()]


@dataclass(frozen=True)
class Selection:
    """Some systems of some campaigns, on some of their cases."""

    reader: Reader
    campaigns: tuple[Campaign, ...]
    participants: tuple[Participant, ...]
    # Empty for all.
    tests: tuple[str, ...] = ()
    # False where omkg found the campaigns itself.
    named: bool = True

    @classmethod
    def of(
        cls, reader: Reader, campaigns: Sequence[str], systems: Names = (), tests: Names = ()
    ) -> "Selection":
        """A system is named by its own name or by any spelling of its tool's; a case, also by its group."""
        stored = tuple(read_campaign(reader, name) for name in dict.fromkeys(campaigns))
        cases = _find_tests(reader, stored, names(tests))
        everyone = [each for campaign in stored for each in _tagged(reader, campaign, stored, set(cases))]
        wanted = set()
        for spelling in names(systems):
            if not (found := called(everyone, spelling)):
                raise unknown("system", spelling, {each.system for each in everyone})
            wanted.update(found)
        return cls(reader, stored, tuple(each for each in everyone if not wanted or each in wanted), cases)

    @property
    def title(self) -> str:
        return ", ".join(campaign.name for campaign in self.campaigns)

    @cached_property
    def summaries(self) -> tuple[CampaignSummary, ...]:
        return tuple({each.campaign.name: each.summary for each in self.participants}.values())

    @cached_property
    def measures(self) -> Mapping[str, Measure]:
        return {name: measure for summary in self.summaries for name, measure in summary.measures.items()}

    @cached_property
    def cases(self) -> tuple[str, ...]:
        """The names of the chosen cases, or of all."""
        return self.tests or tuple(
            dict.fromkeys(name for campaign in self.campaigns for name in campaign.tests)
        )

    def holds(self, *measures: str) -> bool:
        return any(set(measures) <= summary.measures.keys() for summary in self.summaries)

    def measure(self, name: str | None) -> Measure:
        """The named measure; by default F1 or, failing that, the first by which systems can be judged."""
        if name is None:
            leading = leading_measure(
                sorted(self.measures.values(), key=lambda each: each.direction != "benefit")
            )
            if leading is None:
                raise NoDataError(f"{self.title} has no scores")
            return leading
        measure = find_measure(name, self.measures)
        if not any(summary.has(measure) for summary in self.summaries):
            raise lacking_measures(
                [campaign.name for campaign in self.campaigns], [measure.id], self.measures
            )
        return measure

    def rows(self, measures: Sequence[str], by: Sequence[str] = ()) -> list[tuple[Participant, Row]]:
        """A view's rows for the participants, each with its own."""
        where = (Condition.of("test", *self.tests),) if self.tests else ()
        campaigns = tuple(campaign.name for campaign in self.campaigns)
        table = answer(self.reader, View(campaigns, ("campaign", "system", *by), tuple(measures), where))
        own = {(each.campaign.name, each.system): each for each in self.participants}
        return [(each, row) for row in table if (each := own.get((row["campaign"], row["system"])))]

    def where(self, conditions: Conditions) -> "Selection":
        """Only the systems that meet conditions such as model=small or f1>0.5."""
        if not (parsed := parse_conditions(conditions)):
            return self
        on_cases = (Condition.of("test", *self.tests),) if self.tests else ()
        view = View(tuple(each.name for each in self.campaigns), ("campaign", "system"), where=parsed)
        for by, _ in plan_view(self.reader, view).selections:
            if by.via not in ("", "system"):
                raise OmkgError(
                    f"these conditions choose systems, which {by.column} does not; `tests=` chooses cases"
                )
        met = {
            (row["campaign"], row["system"])
            for row in answer(self.reader, replace(view, where=parsed + on_cases))
        }
        if not (
            chosen := tuple(each for each in self.participants if (each.campaign.name, each.system) in met)
        ):
            raise NoDataError(f"no system of {self.title} has {' and '.join(map(str, parsed))}")
        return replace(self, participants=chosen)

    @cached_property
    def factors(self) -> Factors:
        return factor_dimensions(each.factors for each in self.participants)

    def factor(self, name: str) -> str:
        """The factor that a name stands for."""
        if (found := find_dimension(name, self.factors)) not in self.factors.values() or found is None:
            raise unknown(f"factor of {self.title}", name, self.factors)
        return found.column

    def has_cells(self) -> bool:
        """Whether this reader may see the cells of every run that has any."""
        scored = [each for each in self.participants if len(each.unreadable) < len(each.stored)]
        return bool(scored) and all(each.has_cells for each in scored)

    def readable(self) -> "Selection":
        """Without the systems whose totals would lack an unreadable result."""
        return replace(self, participants=tuple(each for each in self.participants if not each.unreadable))


def called(participants: Sequence[Participant], spelling: str) -> list[Participant]:
    """The participants that go by this name, or whose tool does."""
    tool = tool_names(participants[0].reader).get(spelling.casefold()) if participants else None
    return [
        each for each in participants if each.tool == tool or each.system.casefold() == spelling.casefold()
    ]


def _tagged(
    reader: Reader, campaign: Campaign, campaigns: Sequence[Campaign], tests: set[str]
) -> list[Participant]:
    """Among several campaigns, a name has its year if those tell them apart, or else its campaign's name."""
    runs = (run for run in read_runs(reader, campaign) if not tests or run.test_name in tests)
    found = participants_of(reader, campaign, runs)
    if len(campaigns) == 1:
        return found
    if len({each.headline for each in campaigns}) > 1:
        # One system's micro-average says nothing against another's macro-average.
        found = [replace(each, campaign=replace(campaign, headline="micro")) for each in found]
    by_year = len({each.year for each in campaigns} - {None}) == len(campaigns)
    return [
        replace(each, name=f"{each.system} ({campaign.year if by_year else campaign.name})") for each in found
    ]


def _find_tests(reader: Reader, campaigns: Sequence[Campaign], wanted: Sequence[str]) -> tuple[str, ...]:
    """The cases with these names, or in these test groups."""
    if not wanted:
        return ()
    groups = {name: reader.value(iri, "omkg:testGroup") for c in campaigns for name, iri in c.tests.items()}
    for name in set(wanted) - groups.keys() - set(groups.values()):
        raise unknown("test case or group", name, {*groups, *filter(None, groups.values())})
    return tuple(name for name, group in groups.items() if name in wanted or group in wanted)
