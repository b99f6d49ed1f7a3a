"""Putting newly scored runs into a campaign."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from omkg.formats.files import checksum
from omkg.graph.alignments.cells import alignment_iri
from omkg.graph.campaigns import Campaign, find_campaign, put_campaign
from omkg.graph.campaigns.earlier import keep_earlier
from omkg.graph.campaigns.observations import result_iri
from omkg.graph.campaigns.runs import StoredRun, put_run, read_runs
from omkg.graph.campaigns.scored import put_scored
from omkg.graph.change import Change
from omkg.graph.copying import copy_graphs
from omkg.graph.files import FileStore
from omkg.graph.terms import Iri
from omkg.graph.tools.factors import put_factors
from omkg.graph.tools.systems import put_system
from omkg.graph.tracks.cases import put_case, put_track
from omkg.measures.families.compliance import SIZE_ALONE
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.run import Run
from omkg.model.track import MISSING, OK, UNREADABLE, RunKey, Submission
from omkg.scoring.cases import ScoredCase
from omkg.store.derived.scores import computed_families
from omkg.workflows.campaigns.planning import Evaluation, check_same


def record(change: Change, files: FileStore, evaluation: Evaluation, scored: Sequence[ScoredCase]) -> None:
    """Put the campaign and its newly scored runs. What they replace is kept as earlier results."""
    campaign = _with_changes_meanwhile(change, evaluation)
    stored = _staying_runs(change, campaign, evaluation.void, scored)
    systems = {run.system_name: run.system for run in stored.values()}
    for result in scored:
        test = _put_case(change, files, evaluation, result)
        for run in result.runs:
            submission = run.submission
            if submission.system not in systems:
                version = submission.facts.version or campaign.version
                systems[submission.system] = put_system(
                    change, submission.system, version, submission.facts.tool
                )
                put_factors(change, systems[submission.system], submission.facts.factors)
            sha256 = files.keep(submission.alignment) if submission.alignment else None
            new = StoredRun(
                campaign.iri,
                systems[submission.system],
                test,
                *submission.key,
                submission.status,
                sha256,
                submission.repeat_name or None,
            )
            _record_run(
                change, new, stored.get(submission.key), run, result.facts.labels if result.facts else {}
            )
    put_campaign(change, campaign)


def _staying_runs(
    change: Change, campaign: Campaign, void: Set[str], scored: Sequence[ScoredCase]
) -> dict[RunKey, StoredRun]:
    """The stored runs, after those that are void have been removed and those on a mended case moved to it."""
    arriving = {run.submission.key: run.submission for result in scored for run in result.runs}
    staying = {}
    for run in read_runs(change.reader, campaign):
        if run.iri in void:
            keep_earlier(change, run)
            change.remove(run.iri)
        else:
            staying[run.key] = (
                run if _is_replaced(run, arriving.get(run.key)) else _on_present_case(change, campaign, run)
            )
    return staying


def _with_changes_meanwhile(change: Change, evaluation: Evaluation) -> Campaign:
    """Another command may have written while this one was scoring."""
    campaign = evaluation.campaign
    if stored := find_campaign(change.reader, campaign.name):
        tests = campaign.tests if stored.tests == campaign.tests else {**campaign.tests, **evaluation.mended}
        check_same(stored, tests, campaign.profile, campaign.year)
        return replace(campaign, measures=tuple(dict.fromkeys(stored.measures + campaign.measures)))
    if not campaign.iri.startswith(change.base):
        raise OmkgError("the store's base IRI changed during this evaluation; run it again")
    put_track(change, evaluation.track.name)
    return campaign


def _put_case(change: Change, files: FileStore, evaluation: Evaluation, result: ScoredCase) -> Iri:
    checksums = evaluation.checksums[result.case.name]
    for role, document in result.case.documents().items():
        ontology = result.facts.ontologies.get(role) if result.facts else None
        if not files.has(checksums[role]):
            files.keep(document, ontology.imports if ontology else None)
    return put_case(change, evaluation.campaign.track, result.case, checksums, result.facts)


def _is_replaced(stored: StoredRun, submission: Submission | None) -> bool:
    """Whether the submission is another one than the stored run's, and takes its place."""
    if submission is None or (
        stored.status == OK and stored.sha256 and submission.status in (UNREADABLE, MISSING)
    ):
        return False
    sha256 = checksum(submission.alignment.path) if submission.alignment else None
    return (sha256, submission.status) != (stored.sha256, stored.status)


def _on_present_case(change: Change, campaign: Campaign, run: StoredRun) -> StoredRun:
    """After its reference was mended, a run keeps only what was not scored against the old one."""
    test = campaign.tests.get(run.test_name, run.test)
    if test == run.test:
        return run
    reader = change.reader
    keep_earlier(change, run)
    scored = [
        result_iri(run, family.id)
        for family in computed_families(reader, campaign)
        if "sample" not in family.needs
    ]
    own = {graph for graph in reader.dependents([run.iri]) if f"{graph}/".startswith(f"{run.iri}/")}
    kept = own - reader.dependents([alignment_iri(run.iri), result_iri(run, SIZE_ALONE.id), *scored])
    change.remove(run.iri)
    copy_graphs(change, reader, kept, lambda iri: test if iri == run.test else iri)
    return replace(run, test=test)


def _record_run(
    change: Change, new: StoredRun, old: StoredRun | None, run: Run, labels: Mapping[str, str]
) -> None:
    about = f"{new.system_name} on {new.test_name}"
    if old and old.status == OK and old.sha256 and new.status in (UNREADABLE, MISSING):
        notify(f"{about}: the earlier result stays")
        return
    if old is None or replace(new, repeat_name=old.repeat_name) != old:
        if old:
            keep_earlier(change, old)
        if old and old.sha256:
            notify(
                f"{about}: a new result replaces the earlier one, which `omkg query earlier-results` lists"
            )
        change.remove(new.iri)
        put_run(change, new, run.error)
    elif new.status == UNREADABLE:
        return
    put_scored(change, new, run, labels)
