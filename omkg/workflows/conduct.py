"""One campaign on one track: make the runs that are lacking, then score and store them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from omkg.graph.change import Change
from omkg.graph.descriptions import link_workflow, put_workflow
from omkg.graph.executions import put_execution
from omkg.graph.registry import put_namesake
from omkg.graph.runs import read_runs
from omkg.graph.store import Store
from omkg.matchers.runner import perform
from omkg.measures.assistance import GAIN
from omkg.model.errors import OmkgError
from omkg.model.measure import Scores
from omkg.model.notices import notify, plural, progress
from omkg.model.plan import Plan
from omkg.model.run import Run
from omkg.model.tool import Execution, Matcher
from omkg.model.track import MISSING, OK, UNREADABLE, Submission
from omkg.workflows.aids import stored_files
from omkg.workflows.batches import score_all
from omkg.workflows.executor import LOCAL, Executor
from omkg.workflows.journal import Journal
from omkg.workflows.recording import Entry, enter, jobs
from omkg.workflows.storing import commit
from omkg.workflows.trials import Again, Agenda, agenda_of, jobs_of

RECORDED = ("runtime", "cpu_time", "peak_memory")
# To finish, these would have needed at least what they took.
CUT_SHORT = ("timeout", "out_of_memory", "crashed")


def conduct(
    home: Store, entry: Entry, plan: Plan, matchers: Sequence[Matcher], workers: Executor, again: Again
) -> None:
    journal = Journal(home.folder / "journal", entry.campaign.name)
    wanted = {job.key: job for job in jobs_of(plan, matchers, entry)}
    agenda = agenda_of(wanted, home.read(), entry, journal, again)
    finished, results = list(agenda.recovered), workers.timed(perform, agenda.pending, plan.parallel)
    try:
        for _, (execution, alignment) in progress(results, "Running", len(agenda.pending)):
            _tell_first_failure(execution, finished)
            finished.append(journal.add(execution, alignment))
            del alignment  # The last one may be large, and would stay while all are scored.
    except (KeyboardInterrupt, OmkgError):
        results.close()
        _keep(home, entry, plan, agenda, finished, journal)
        raise
    _store(home, entry, plan, agenda, finished, workers)
    journal.discard(finished)


def with_unaided(
    home: Store, entry: Entry, plan: Plan, matchers: Sequence[Matcher], workers: Executor, again: Again
) -> Entry:
    """Where a gain is wanted, first conduct a twin campaign without the input, to measure it against."""
    campaign = entry.campaign
    if not {measure.id for measure in GAIN.measures}.intersection(campaign.measures):
        return entry
    if not plan.input:
        raise OmkgError("a gain cannot be measured while the input alignment is withheld")
    name, about = f"{campaign.name}-unaided", f"The runs of {campaign.name} without the input alignment."
    twin = enter(home.read(), name, entry.track, campaign.profile, RECORDED, campaign.year, about)
    hidden = plan.private or bool(home.read().value(campaign.iri, "dcterms:accessRights"))
    conduct(home, twin, replace(plan, input=False, private=hidden), matchers, workers, again)
    delivered = any(run.sha256 and run.status == OK for run in read_runs(home.read(), twin.campaign))
    return replace(entry, aids=replace(entry.aids, unaided=stored_files(home, name) if delivered else {}))


def _tell_first_failure(execution: Execution, earlier: Sequence[Execution]) -> None:
    """At once, so that nobody waits for a whole campaign to learn of a mistyped option."""
    outcome, system = execution.outcome, execution.system
    if outcome.status != OK and not any(
        (e.system, e.outcome.status) == (system, outcome.status) for e in earlier
    ):
        notify(f"{system} on {execution.test}: {outcome.status}, {outcome.cause}")


def _keep(
    home: Store, entry: Entry, plan: Plan, agenda: Agenda, finished: list[Execution], journal: Journal
) -> None:
    """After an interruption. A changed matcher's runs wait in the journal, so that old and new never mix."""
    if finished:
        notify(f"stopped after {plural(len(finished), 'run')}. They are kept, and the same command resumes")
    changed = {system for system, _, _ in agenda.stale}
    if storable := [execution for execution in finished if execution.system not in changed]:
        begun = {execution.system for execution in storable}
        partial_jobs = {key: job for key, job in agenda.jobs.items() if key[0] in begun}
        _store(home, entry, plan, replace(agenda, jobs=partial_jobs, stale=frozenset()), storable, LOCAL)
        journal.discard(storable)


def _store(
    home: Store, entry: Entry, plan: Plan, agenda: Agenda, finished: list[Execution], workers: Executor
) -> None:
    made = {execution.key for execution in finished}
    void = frozenset(run.iri for key, run in agenda.stored.items() if key in made or key in agenda.stale)
    entry = replace(
        entry, void=void, versions={key[0]: job.matcher.version for key, job in agenda.jobs.items()}
    )
    # A repeat that has begun lists the runs that it lacks, so that no average passes for a whole one.
    begun = {(system, repeat) for system, _, repeat in made}
    lacking = [key for key in agenda.jobs if key not in made and (key[0], key[2]) in begun]
    submissions = [*map(_submission, finished), *(Submission(s, t, None, MISSING, n) for s, t, n in lacking)]
    scored = score_all(jobs(home.read(), home.shelf, entry, submissions), workers)
    scored = [replace(result, runs=tuple(map(_bounded, result.runs))) for result in scored]
    errors = {_key(run.submission): run.error for result in scored for run in result.runs if run.error}
    executions = [_unreadable(e, errors[e.key]) if e.key in errors else e for e in finished]
    commit(
        home,
        entry,
        scored,
        blind=plan.blind,
        private=plan.private,
        also=partial(_describe, entry, plan, agenda, executions),
    )
    _tell_failures(executions, entry.campaign.name)


def _submission(execution: Execution) -> Submission:
    outcome = execution.outcome
    taken = {name: value for name in RECORDED if (value := getattr(outcome, name)) is not None}
    return Submission(
        execution.system, execution.test, outcome.alignment, outcome.status, execution.repeat, taken
    )


def _key(submission: Submission) -> tuple[str, str, int]:
    return submission.system, submission.test, submission.repeat


def _unreadable(execution: Execution, error: str) -> Execution:
    return replace(execution, outcome=replace(execution.outcome, status=UNREADABLE, cause=error))


def _bounded(run: Run) -> Run:
    if run.submission.status not in CUT_SHORT:
        return run
    observations = (
        replace(seen, scores=Scores(seen.scores.values, {seen.cube: "lower"}))
        if seen.cube in RECORDED
        else seen
        for seen in run.observations
    )
    return replace(run, observations=tuple(observations))


def _describe(
    entry: Entry, plan: Plan, agenda: Agenda, executions: Sequence[Execution], change: Change
) -> None:
    for matcher in {
        job.matcher.name: job.matcher for job in agenda.jobs.values() if job.matcher.tool
    }.values():
        put_namesake(change, matcher)
    for execution in executions:
        put_execution(change, entry.campaign.iri, execution)
    if plan.workflow:
        link_workflow(change, entry.campaign.iri, put_workflow(change, plan.workflow, plan.private))


def _tell_failures(executions: Sequence[Execution], campaign: str) -> None:
    unreadable = {e.system: e.outcome.cause for e in executions if e.outcome.status == UNREADABLE}
    for cause in unreadable.values():
        notify(f"unreadable: {cause}")
    if failed := Counter(e.outcome.status for e in executions if e.outcome.status != OK):
        counts = ", ".join(f"{number} {status}" for status, number in failed.items())
        notify(f"runs without an alignment: {counts}. See `omkg query logs -p campaign={campaign}`")
