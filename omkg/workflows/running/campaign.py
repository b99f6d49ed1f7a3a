"""One campaign on one track: make the runs that are lacking, then score and store them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from omkg.execution.jobs import Executor
from omkg.execution.local import LOCAL
from omkg.graph.access import guard_of, read_marks, unversioned
from omkg.graph.campaigns import Campaign, campaign_iri
from omkg.graph.campaigns.executions import put_execution
from omkg.graph.campaigns.workflows import link_workflow, put_workflow
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.tools.registry import put_namesake
from omkg.matchers.runner import perform
from omkg.measures.families.assistance import GAIN
from omkg.model.errors import OmkgError
from omkg.model.notices import notify, plural, progress
from omkg.model.plan import CampaignPlan
from omkg.model.profile import Profile
from omkg.model.tool import Execution, Matcher
from omkg.model.track import MISSING, OK, UNREADABLE, Submission
from omkg.scoring.batches import score_all
from omkg.store.store import Store
from omkg.workflows.campaigns.planning import Evaluation, jobs, plan_evaluation
from omkg.workflows.campaigns.storing import Access, commit
from omkg.workflows.running.journal import Journal
from omkg.workflows.running.schedule import Again, Schedule, jobs_of, schedule_of
from omkg.workflows.running.taken import (
    RECORDED,
    completed,
    put_unreported,
    submission_of,
    usage_measures,
    with_unreported,
)


def run_campaign(
    home: Store,
    evaluation: Evaluation,
    plan: CampaignPlan,
    matchers: Sequence[Matcher],
    workers: Executor,
    again: Again,
) -> None:
    plan_for_runs = replace(plan, blind=_is_blind(home.read(), evaluation, plan))
    journal = Journal.of(home.folder, evaluation.campaign.name)
    wanted = {job.key: job for job in jobs_of(plan_for_runs, matchers, evaluation)}
    schedule = schedule_of(wanted, home.read(), evaluation, journal, again)
    finished, results = list(schedule.recovered), workers.timed(perform, schedule.pending, plan.parallel)
    try:
        for _, (execution, alignment) in progress(results, "Running", len(schedule.pending)):
            _tell_first_failure(execution, finished)
            _tell_first_bad_report(execution, finished)
            finished.append(journal.add(execution, alignment))
            del alignment  # The last one may be large, and would stay while all are scored.
    except (KeyboardInterrupt, OmkgError):
        results.close()
        _keep(home, evaluation, plan, schedule, finished, journal)
        raise
    _store(home, evaluation, plan, schedule, finished, workers)
    journal.discard(finished)


def run_unaided(
    home: Store,
    evaluation: Evaluation,
    plan: CampaignPlan,
    matchers: Sequence[Matcher],
    workers: Executor,
    again: Again,
) -> None:
    """Where a gain is wanted, run a twin campaign without the input, to measure it against."""
    campaign, name = evaluation.campaign, _twin_of(evaluation.campaign)
    if name is None:
        return
    if not plan.input:
        raise OmkgError("a gain cannot be measured while the input alignment is withheld")
    about = f"The runs of {campaign.name} without the input alignment."
    twin = plan_evaluation(
        home.read(), name, evaluation.track, campaign.profile, RECORDED, campaign.year, about
    )
    run_campaign(home, twin, replace(plan, input=False, serves=campaign.name), matchers, workers, again)


def _twin_of(campaign: Campaign) -> str | None:
    return (
        f"{campaign.name}-unaided"
        if any(measure.id in campaign.measures for measure in GAIN.measures)
        else None
    )


def _is_blind(reader: Reader, evaluation: Evaluation, plan: CampaignPlan) -> bool:
    """Whether any of its references is withheld, or is about to be."""
    campaign, marks = evaluation.campaign, [mark for mark in read_marks(reader) if mark.blind]
    own = {campaign.iri, campaign.track, campaign_iri(reader.base, plan.serves or campaign.name)}
    own |= {
        guard_of(test, evaluation.checksums[name].get("reference")) for name, test in campaign.tests.items()
    }
    own |= {unversioned(test) for test in campaign.tests.values()}
    return plan.blind or any(own & {mark.resource, *mark.withheld} for mark in marks)


def _tell_first_failure(execution: Execution, earlier: Sequence[Execution]) -> None:
    """At once, so that nobody waits for a whole campaign to learn of a mistyped option."""
    outcome, system = execution.outcome, execution.system
    if outcome.status != OK and not any(
        (e.system, e.outcome.status) == (system, outcome.status) for e in earlier
    ):
        notify(f"{system} on {execution.test}: {outcome.status}, {outcome.cause}")


def _tell_first_bad_report(execution: Execution, earlier: Sequence[Execution]) -> None:
    fault, system = execution.outcome.usage.fault, execution.system
    if fault and not any(each.system == system and each.outcome.usage.fault for each in earlier):
        notify(f"{system} on {execution.test}: a report of its usage is left out; {fault}")


def _keep(
    home: Store,
    evaluation: Evaluation,
    plan: CampaignPlan,
    schedule: Schedule,
    finished: list[Execution],
    journal: Journal,
) -> None:
    """After an interruption. A changed matcher's runs wait in the journal, so that old and new never mix."""
    if finished:
        notify(f"stopped after {plural(len(finished), 'run')}. They are kept, and the same command resumes")
    changed = {system for system, _, _ in schedule.stale}
    if storable := [execution for execution in finished if execution.system not in changed]:
        begun = {execution.system for execution in storable}
        partial_jobs = {key: job for key, job in schedule.jobs.items() if key[0] in begun}
        _store(
            home, evaluation, plan, replace(schedule, jobs=partial_jobs, stale=frozenset()), storable, LOCAL
        )
        journal.discard(storable)


def _store(
    home: Store,
    evaluation: Evaluation,
    plan: CampaignPlan,
    schedule: Schedule,
    finished: list[Execution],
    workers: Executor,
) -> None:
    made = {execution.key: execution for execution in finished}
    void = frozenset(run.iri for key, run in schedule.stored.items() if key in made or key in schedule.stale)
    usage = usage_measures(home.read(), evaluation.campaign, finished)
    measures = tuple(dict.fromkeys([*evaluation.campaign.measures, *usage]))
    evaluation = replace(evaluation, void=void, campaign=replace(evaluation.campaign, measures=measures))
    # A repeat that has begun lists the runs that it lacks, so that no average passes for a whole one.
    begun = {(system, repeat) for system, _, repeat in made}
    lacking = [key for key in schedule.jobs if key not in made and (key[0], key[2]) in begun]
    submissions = [submission_of(execution, usage) for execution in finished]
    submissions += [Submission(system, test, None, MISSING, repeat) for system, test, repeat in lacking]
    submissions = [replace(each, facts=schedule.jobs[each.key].matcher.facts) for each in submissions]
    scored = score_all(jobs(home.read(), home.file_store, evaluation, submissions), workers)
    profile, new = evaluation.campaign.profile or Profile(), {submission.key for submission in submissions}
    scored = [with_unreported(completed(result, made, profile), new, usage) for result in scored]
    errors = {run.submission.key: run.error for result in scored for run in result.runs if run.error}
    executions = [_unreadable(e, errors[e.key]) if e.key in errors else e for e in finished]
    commit(
        home,
        evaluation,
        scored,
        Access(
            plan.blind, plan.private, campaign_iri(home.read().base, plan.serves) if plan.serves else None
        ),
        unaided=_twin_of(evaluation.campaign),
        also=partial(_describe, evaluation, plan, schedule, executions, usage),
    )
    _tell_failures(executions, evaluation.campaign.name)


def _unreadable(execution: Execution, error: str) -> Execution:
    return replace(execution, outcome=replace(execution.outcome, status=UNREADABLE, cause=error))


def _describe(
    evaluation: Evaluation,
    plan: CampaignPlan,
    schedule: Schedule,
    executions: Sequence[Execution],
    usage: Sequence[str],
    change: Change,
) -> None:
    for matcher in {
        job.matcher.name: job.matcher for job in schedule.jobs.values() if job.matcher.tool
    }.values():
        put_namesake(change, matcher)
    for execution in executions:
        put_execution(change, evaluation.campaign, execution)
    put_unreported(change, evaluation.campaign, evaluation.void, usage)
    if plan.workflow:
        link_workflow(change, evaluation.campaign.iri, put_workflow(change, plan.workflow))


def _tell_failures(executions: Sequence[Execution], campaign: str) -> None:
    unreadable = {e.system: e.outcome.cause for e in executions if e.outcome.status == UNREADABLE}
    for cause in unreadable.values():
        notify(f"unreadable: {cause}")
    if failed := Counter(e.outcome.status for e in executions if e.outcome.status != OK):
        counts = ", ".join(f"{number} {status}" for status, number in failed.items())
        notify(f"runs without an alignment: {counts}. See `omkg query logs -p campaign={campaign}`")
