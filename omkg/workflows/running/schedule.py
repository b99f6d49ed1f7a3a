"""The runs that a campaign calls for, and which of them are done already."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from omkg.formats.config.parameters import read_parameters
from omkg.formats.files import checksum
from omkg.formats.ontology.companions import companions
from omkg.graph.campaigns.executions import StoredExecution, read_execution
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.sparql.reader import Reader
from omkg.matchers.environment import Environment
from omkg.matchers.runner import MatcherJob
from omkg.measures.families.interaction import knowledge_of
from omkg.model.digests import text_digest
from omkg.model.errors import OmkgError
from omkg.model.notices import notify, plural
from omkg.model.oracle import OracleKnowledge
from omkg.model.plan import FIRST_SEED, CampaignPlan
from omkg.model.profile import Profile
from omkg.model.tool import Execution, Matcher, RunLimits
from omkg.model.track import MISSING, OK, Document, RunKey, TestCase
from omkg.scoring.cases import task_of
from omkg.workflows.campaigns.planning import Evaluation
from omkg.workflows.running.journal import Journal

# Which finished runs are made again although nothing has changed.
Again = Literal["none", "failed", "all"]


@dataclass(frozen=True)
class Schedule:
    jobs: Mapping[RunKey, MatcherJob]
    pending: list[MatcherJob]
    # Finished by an earlier command that ended before it could store them.
    recovered: list[Execution]
    stored: Mapping[RunKey, StoredRun]
    # Stored runs of a matcher that has changed since.
    stale: frozenset[RunKey]


def jobs_of(plan: CampaignPlan, matchers: Sequence[Matcher], evaluation: Evaluation) -> Iterator[MatcherJob]:
    """Repeats come last, so that a slow spell of the machine does not fall on one system alone."""
    # The systems of a grid share their files.
    summed, beside = cache(checksum), cache(companions)
    digests = {matcher.name: _digest(matcher, summed) for matcher in matchers}
    once, profile = [], evaluation.campaign.profile or Profile()
    for case in evaluation.track.cases:
        source, target = case.source, case.target
        if not (source and target):
            raise OmkgError(f"the case {case.name} lacks an ontology, so no matcher can be run on it")
        imports = _imports(case, {"source": beside(source), "target": beside(target)})
        shared = read_parameters(case.parameters) if case.parameters else {}
        # Not the reference, so that mending it costs no run that is still in the journal.
        roles = ("source", "target", "input") if plan.input and case.input else ("source", "target")
        given = [evaluation.checksums[case.name][role] for role in roles]
        oracle = None if plan.oracle is None else _knowledge(case, profile, float(plan.oracle))
        if oracle:
            # Except that an oracle's answers follow from it.
            given += [evaluation.checksums[case.name]["reference"], str(oracle.error_rate)]
        for matcher in matchers:
            parameters = shared | dict(matcher.parameters)
            text = json.dumps(parameters, default=str) if parameters else ""
            job = MatcherJob(
                matcher, case.name, source, target, case.input if plan.input else None, imports, text
            )
            fingerprint = _hash([digests[matcher.name], given, text])
            once.append(replace(job, fingerprint=fingerprint, columns=dict(profile.columns), oracle=oracle))
    environment, shared_cores = Environment(plan.blind, plan.env), plan.parallel > 1
    once = [replace(j, limits=plan.limits, shared_cores=shared_cores, environment=environment) for j in once]
    for earlier in range(plan.repeat):
        seed = (FIRST_SEED if plan.seed is None else plan.seed) + earlier
        yield from (replace(job, repeat=earlier + 1, seed=seed) for job in once)


def _knowledge(case: TestCase, profile: Profile, error_rate: float) -> OracleKnowledge:
    # Scoring tells the user of anything odd in the case's files.
    return knowledge_of(task_of(case, profile, lambda _: None), error_rate)


def _imports(case: TestCase, sides: Mapping[str, Mapping[str, Path]]) -> dict[str, Document]:
    """Whatever an ontology says it imports, the files that hold answers stay behind."""
    secret = {document.path.resolve() for document in (case.reference, case.exclusion, case.pool) if document}
    return {
        f"{side}/{name}": Document.at(path)
        for side, files in sides.items()
        for name, path in files.items()
        if path not in secret
    }


def _digest(matcher: Matcher, summed: Callable[[Path], str]) -> str:
    files = [summed(file.path) for file in (*matcher.files.values(), matcher.package) if file]
    return _hash(
        [matcher.spec, matcher.install, matcher.output, matcher.version, matcher.function.hex(), files]
    )


def _hash(value: object) -> str:
    return text_digest(json.dumps(value, sort_keys=True))


def schedule_of(
    jobs: Mapping[RunKey, MatcherJob], reader: Reader, evaluation: Evaluation, journal: Journal, again: Again
) -> Schedule:
    systems = {system for system, _, _ in jobs}
    stored = {run.key: run for run in read_runs(reader, evaluation.campaign) if run.system_name in systems}
    earlier = {key: read_execution(reader, run) for key, run in stored.items() if run.status != MISSING}
    if again != "all" and (submitted := [key[0] for key, execution in earlier.items() if execution is None]):
        raise OmkgError(
            f"{evaluation.campaign.name} has results of {submitted[0]} that omkg did not run. "
            'Give the matcher another name, or replace them with `again="all"`'
        )
    stale = {key for key, old in earlier.items() if not (old and _is_of(old, jobs[(*key[:2], 1)], key[2]))}
    pending, recovered = [], []
    for key, job in jobs.items():
        if (finished := journal.get(key)) and _holds(_as_stored(finished), job, again):
            recovered.append(finished)
        elif not ((old := earlier.get(key)) and _holds(old, job, again)):
            pending.append(job)
    for system in sorted({key[0] for key in stale}):
        notify(
            f"{system} is not what it was, so its stored runs are replaced; `omkg query earlier-results` lists them"
        )
    if kept := len(jobs) - len(pending):
        notify(
            f'{plural(kept, "finished run")} kept, {len(pending):,} to do; `again="all"` would start afresh'
        )
    return Schedule(jobs, pending, recovered, stored, frozenset(stale))


def _as_stored(execution: Execution) -> StoredExecution:
    outcome = execution.outcome
    return StoredExecution(
        execution.fingerprint,
        outcome.status,
        outcome.runtime,
        outcome.peak_memory,
        execution.limits,
        execution.machine.memory,
        execution.seed,
    )


def _is_of(old: StoredExecution, job: MatcherJob, repeat: int) -> bool:
    """Whether the run is that repeat of this job. One that was given no seed stands under any."""
    return old.fingerprint == job.fingerprint and old.seed in (None, job.seed - job.repeat + repeat)


def _holds(old: StoredExecution, job: MatcherJob, again: Again) -> bool:
    wanted = again == "none" or (again == "failed" and old.status == OK)
    return wanted and _is_of(old, job, job.repeat) and _same_under(old, job.limits)


def _same_under(old: StoredExecution, limits: RunLimits) -> bool:
    """Whether the run would have ended as it did under these limits too."""
    in_time = limits.timeout == old.limits.timeout or (
        old.status != "timeout" and old.runtime <= limits.timeout
    )
    memory = limits.on(old.machine_memory).memory or 0
    fits = memory == old.limits.memory or (old.status != "out_of_memory" and (old.peak_memory or 0) <= memory)
    return in_time and fits
