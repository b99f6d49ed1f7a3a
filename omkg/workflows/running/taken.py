"""Measures that are taken while a matcher runs: its time and memory, its usage, and its use of the oracle."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.observations import put_observations, result_iri
from omkg.graph.campaigns.published import published_measures
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.measures.families.efficiency import USAGE
from omkg.measures.families.interaction import REQUESTS, observe_changed, observe_dialogue
from omkg.measures.observe import recorded
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.measure import Scores
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.run import Observation, Run
from omkg.model.tool import Execution
from omkg.model.track import MISSING, UNREADABLE, RunKey, Submission
from omkg.scoring.cases import ScoredCase, read_submission, task_of

RECORDED = ("runtime", "cpu_time", "peak_memory")
REPORTED = tuple(family.id for family in USAGE)
# To finish, these would have needed at least what they took.
CUT_SHORT = ("timeout", "out_of_memory", "crashed")


def usage_measures(reader: Reader, campaign: Campaign, executions: Sequence[Execution]) -> tuple[str, ...]:
    """Those that these runs or stored ones reported, unless the campaign has them from a table."""
    reported = {name for execution in executions for name in execution.outcome.usage.amounts}
    published = set(published_measures(reader, campaign))
    if taken := reported & published:
        notify(
            f"{campaign.name} has published values of {', '.join(sorted(taken))}, so reported ones are left out"
        )
    reported |= {name for name in REPORTED if reader.has(campaign.iri / "cube" / name)}
    return tuple(name for name in REPORTED if name in reported - published)


def submission_of(execution: Execution, usage: Collection[str]) -> Submission:
    outcome = execution.outcome
    taken = {name: value for name in RECORDED if (value := getattr(outcome, name)) is not None}
    taken |= {name: amount for name, amount in outcome.usage.amounts.items() if name in usage}
    return Submission(
        execution.system, execution.test, outcome.alignment, outcome.status, execution.repeat, taken
    )


def completed(scored: ScoredCase, executions: Mapping[RunKey, Execution], profile: Profile) -> ScoredCase:
    """The case with the oracle's measures, and with its bounds marked."""
    made = {run.submission.key: executions.get(run.submission.key) for run in scored.runs}
    is_interactive = any(each and each.dialogue for each in made.values())
    # Scoring has told the user of anything odd in the case's files.
    task = task_of(scored.case, profile, lambda _: None) if is_interactive else MatchingTask()
    runs = (_completed(run, each, task) if (each := made[run.submission.key]) else run for run in scored.runs)
    return replace(scored, runs=tuple(runs))


def _completed(run: Run, execution: Execution, task: MatchingTask) -> Run:
    outcome = execution.outcome
    bounded = (*RECORDED, *REPORTED, REQUESTS.id) if outcome.status in CUT_SHORT else outcome.usage.partial
    observations = (*run.observations, *_of_oracle(run.submission, execution, task))
    return replace(run, observations=tuple(_at_least(o) if o.cube in bounded else o for o in observations))


def _of_oracle(submission: Submission, execution: Execution, task: MatchingTask) -> Iterator[Observation]:
    if dialogue := execution.dialogue:
        yield from observe_dialogue(dialogue)
        if submission.status != UNREADABLE:
            alignment = read_submission(submission.alignment, task) if submission.alignment else Alignment()
            yield observe_changed(dialogue, alignment, task)


def _at_least(observation: Observation) -> Observation:
    values = observation.scores.values
    return replace(observation, scores=Scores(values, dict.fromkeys(values, "lower")))


def with_unreported(scored: ScoredCase, new: Collection[RunKey], usage: Sequence[str]) -> ScoredCase:
    """Each new run that lacks one of the campaign's usage measures says so, which voids any total over it."""

    def marked(run: Run) -> Run:
        lacking = (name for name in usage if name not in run.submission.recorded)
        return replace(run, observations=(*run.observations, *map(_unreported, lacking)))

    return replace(
        scored, runs=tuple(marked(run) if run.submission.key in new else run for run in scored.runs)
    )


def put_unreported(change: Change, campaign: Campaign, void: Collection[str], usage: Sequence[str]) -> None:
    """The same for the runs that omkg made before any run reported these measures."""
    reader = change.reader
    for run in read_runs(reader, campaign) if usage else ():
        if run.iri not in void and (run.status == MISSING or reader.has(run.iri / "execution")):
            for name, mark in zip(usage, map(_unreported, usage), strict=True):
                if not reader.has(result_iri(run, name)) and not reader.has(result_iri(run, mark.cube)):
                    put_observations(change, run, mark.cube, [mark])


def _unreported(name: str) -> Observation:
    [measure] = next(family.measures for family in USAGE if family.id == name)
    return next(recorded({measure.unknown_if: 1}))
