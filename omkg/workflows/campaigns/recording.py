"""Bringing a campaign up to date: what still has to be scored, and storing what was."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from omkg.formats.files import checksum
from omkg.graph.alignments.cells import put_verdicts
from omkg.graph.alignments.repairs import is_bounded, put_repair
from omkg.graph.campaigns import Campaign, campaign_iri, find_campaign, put_campaign, year_in
from omkg.graph.campaigns.observations import put_observations, result_iri
from omkg.graph.campaigns.runs import StoredRun, put_run, read_runs
from omkg.graph.change import Change
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.tools.systems import put_system
from omkg.graph.tracks.cases import Checksums, case_iri, put_case, put_track
from omkg.measures.catalogue import ALWAYS, family_of, lookup
from omkg.measures.family import Family
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.run import Observation, Run
from omkg.model.track import MISSING, OK, UNREADABLE, Submission, Track
from omkg.scoring.cases import ScoredCase, ScoringJob
from omkg.scoring.inputs import MeasureInputs


@dataclass(frozen=True)
class Evaluation:
    """A campaign as an evaluation would leave it, with the track's files."""

    campaign: Campaign
    track: Track
    checksums: Mapping[str, Checksums]
    # Stored runs that count as gone, because their matcher was run again.
    void: frozenset[str] = frozenset()
    # Of systems that state one.
    versions: Mapping[str, str] = field(default_factory=dict)
    inputs: MeasureInputs = field(default_factory=MeasureInputs)


def plan_evaluation(
    reader: Reader,
    name: str,
    track: Track,
    profile: Profile | None,
    measures: Sequence[str],
    year: int | None = None,
    description: str | None = None,
) -> Evaluation:
    """A new campaign, or the stored one if the track and the rules are the same."""
    digests = {document.path: "" for case in track.cases for document in case.documents().values()}
    digests = {path: checksum(path) for path in digests}
    checksums = {
        case.name: {role: digests[d.path] for role, d in case.documents().items()} for case in track.cases
    }
    stored = find_campaign(reader, name)
    series = stored.track if stored else reader.base / "track" / track.name
    tests = {case: case_iri(series, case, files) for case, files in checksums.items()}
    campaign = stored or Campaign(
        name, campaign_iri(reader.base, name), series, tests, profile or Profile(), year=year or year_in(name)
    )
    _check_same(campaign, tests, profile, year)
    if taken := _published(reader, campaign).intersection(measures):
        raise OmkgError(f"{name} has published values of {min(taken)}, and cannot also have measured ones")
    listed = tuple(dict.fromkeys([*ALWAYS, *campaign.measures, *measures]))
    return Evaluation(
        replace(campaign, measures=listed, description=description or campaign.description), track, checksums
    )


def _check_same(
    campaign: Campaign, tests: Mapping[str, str], profile: Profile | None, year: int | None
) -> None:
    if campaign.origin != "computed" or campaign.profile is None:
        cause = f"holds {campaign.origin} results"
    elif profile and replace(profile, name=campaign.profile.name) != campaign.profile:
        cause = f"is scored under other rules (the profile {campaign.profile.name})"
    elif differing := sorted(name for name, _ in campaign.tests.items() ^ tests.items()):
        cause = f"is on other test data (the case {differing[0]} differs)"
    elif year and year != campaign.year:
        cause = f"is not of {year}"
    else:
        return
    raise OmkgError(f"the campaign {campaign.name} {cause}. Choose another name, or `omkg remove` it first.")


def jobs(
    reader: Reader, file_store: FileStore, evaluation: Evaluation, submissions: Sequence[Submission]
) -> list[ScoringJob]:
    """The work that is left: new or changed submissions, and measures that stored runs lack."""
    campaign = evaluation.campaign
    stored = {run.key: run for run in read_runs(reader, campaign) if run.iri not in evaluation.void}
    fresh = [
        submission for submission in submissions if _is_news(submission, stored.get(submission.key), reader)
    ]
    renewed = {submission.key for submission in fresh}
    arriving: dict[str, list[Submission]] = defaultdict(list)
    staying: dict[str, list[StoredRun]] = defaultdict(list)
    for submission in fresh:
        arriving[submission.test].append(submission)
    for run in stored.values():
        # A run with no file and no failure came from a published table, and cannot be scored.
        if run.key not in renewed and (run.sha256 or run.status != OK):
            staying[run.test_name].append(run)
    planned, computed = [], _computed(reader, campaign)
    for case in evaluation.track.cases:
        new, kept = arriving[case.name], staying[case.name]
        lacking = [(run, _lacking(reader, evaluation, computed, run, bool(new))) for run in kept]
        wanted = [(submission, tuple(computed)) for submission in new]
        wanted += [(_resubmit(run, file_store), measures) for run, measures in lacking if measures]
        compared = any("peers" in family.needs for family in computed.values())
        peers = [*new, *(_resubmit(run, file_store) for run in kept)] if compared else []
        if wanted or not reader.has(campaign.tests[case.name]):
            planned.append(
                ScoringJob(case, campaign.profile or Profile(), wanted, peers, inputs=evaluation.inputs)
            )
    return planned


def _is_news(submission: Submission, stored: StoredRun | None, reader: Reader) -> bool:
    if stored is None or submission.status == MISSING:
        return stored is None
    sha256 = checksum(submission.alignment.path) if submission.alignment else None
    # An unreadable file is read again, so that it is reported again.
    same = sha256 == stored.sha256 and submission.status == stored.status
    return not same or not all(reader.has(result_iri(stored, name)) for name in submission.recorded)


def _published(reader: Reader, campaign: Campaign) -> set[str]:
    """A published measure has a cube of its own, named after it."""
    query = 'SELECT ?name { ?cube dcterms:isPartOf $campaign ; omkg:origin "published" ; rdfs:label ?name }'
    return set(reader.select(query, campaign=campaign.iri).column("name"))


def _computed(reader: Reader, campaign: Campaign) -> dict[str, Family]:
    published = _published(reader, campaign)
    own = [name for name in campaign.measures if name not in published]
    families = {name: family_of(measure) for name in own if (measure := lookup(name))}
    return {name: family for name, family in families.items() if family.compute}


def _lacking(
    reader: Reader,
    evaluation: Evaluation,
    computed: Mapping[str, Family],
    run: StoredRun,
    peers_changed: bool,
) -> tuple[str, ...]:
    return tuple(
        name
        for name, family in computed.items()
        if run.status != UNREADABLE
        and (
            not reader.has(result := result_iri(run, family.id))
            or (peers_changed and "peers" in family.needs)
            or evaluation.inputs.renews(family, partial(is_bounded, reader, result))
        )
    )


def _resubmit(run: StoredRun, file_store: FileStore) -> Submission:
    document = file_store.get(run.sha256, f"{run.system_name} on {run.test_name}") if run.sha256 else None
    return Submission(run.system_name, run.test_name, document, run.status, run.repeat)


def record(
    change: Change, file_store: FileStore, evaluation: Evaluation, scored: Iterable[ScoredCase]
) -> None:
    """Put the campaign and its newly scored runs."""
    campaign = evaluation.campaign
    if meanwhile := find_campaign(change.reader, campaign.name):
        _check_same(meanwhile, campaign.tests, campaign.profile, campaign.year)
        campaign = replace(campaign, measures=tuple(dict.fromkeys(meanwhile.measures + campaign.measures)))
    elif not campaign.iri.startswith(change.base):
        raise OmkgError("the store's base IRI changed during this evaluation; run it again")
    else:
        put_track(change, evaluation.track.name)
    for iri in evaluation.void:
        change.remove(iri)
    stored = {run.key: run for run in read_runs(change.reader, campaign) if run.iri not in evaluation.void}
    systems = {run.system_name: run.system for run in stored.values()}
    for result in scored:
        test = put_case(
            change, campaign.track, result.case, evaluation.checksums[result.case.name], result.facts
        )
        for role, document in result.case.documents().items():
            ontology = result.facts.ontologies.get(role) if result.facts else None
            if not file_store.has(evaluation.checksums[result.case.name][role]):
                file_store.keep(document, ontology.imports if ontology else None)
        for run in result.runs:
            submission = run.submission
            if submission.system not in systems:
                version = evaluation.versions.get(submission.system) or campaign.version
                systems[submission.system] = put_system(change, submission.system, version)
            sha256 = file_store.keep(submission.alignment) if submission.alignment else None
            place = (campaign.iri, systems[submission.system], test, *submission.key)
            _record_run(
                change,
                StoredRun(*place, submission.status, sha256),
                stored.get(submission.key),
                run,
                result,
            )
    put_campaign(change, campaign)


def _record_run(change: Change, new: StoredRun, old: StoredRun | None, run: Run, result: ScoredCase) -> None:
    if old and old.status == OK and old.sha256 and new.status in (UNREADABLE, MISSING):
        notify(f"{new.system_name} on {new.test_name}: the earlier result stays")
        return
    if new != old:
        if old and old.sha256:
            notify(f"{new.system_name} on {new.test_name}: a new result replaces the earlier one")
        change.remove(new.iri)
        put_run(change, new, run.error)
        if result.facts and run.verdicts:
            put_verdicts(change, new.iri, new.test, run.verdicts, result.facts.labels)
    elif new.status == UNREADABLE:
        return
    if run.repair:
        put_repair(change, new.iri, run.repair)
    for cube, observations in _by_cube(run):
        put_observations(change, new, cube, observations)


def _by_cube(run: Run) -> Iterator[tuple[str, list[Observation]]]:
    for cube in dict.fromkeys([*run.cubes, *(observation.cube for observation in run.observations)]):
        yield cube, [observation for observation in run.observations if observation.cube == cube]
