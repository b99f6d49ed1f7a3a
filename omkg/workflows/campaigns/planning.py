"""What an evaluation would make of a campaign, and what is left to score for that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from omkg.formats.files import checksum
from omkg.graph.alignments.repairs import is_bounded, is_undecided
from omkg.graph.campaigns import Campaign, campaign_iri, find_campaign, year_in
from omkg.graph.campaigns.challenges import check_unfrozen
from omkg.graph.campaigns.observations import result_iri
from omkg.graph.campaigns.published import published_measures
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.tools.systems import system_iri
from omkg.graph.tracks.cases import Checksums, case_iri, stored_checksums
from omkg.measures.catalogue import ALWAYS, lookup
from omkg.measures.families.coherence import COHERENCE, CONSISTENCY
from omkg.measures.family import Family
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.profile import Headline, Profile
from omkg.model.track import MISSING, Submission, Track
from omkg.scoring.cases import ScoringJob
from omkg.scoring.inputs import MeasureInputs
from omkg.scoring.preparing import check_track_rules, own_rules
from omkg.scoring.repeats import numbered
from omkg.store.derived.scores import measure_ids, single_run_families


@dataclass(frozen=True)
class Evaluation:
    """A campaign as an evaluation would leave it, with the track's files."""

    campaign: Campaign
    track: Track
    checksums: Mapping[str, Checksums]
    # Stored runs that count as gone, because their matcher was run again.
    void: frozenset[str] = frozenset()
    inputs: MeasureInputs = field(default_factory=MeasureInputs)
    # The stored version of each case whose reference is now another.
    mended: Mapping[str, Iri] = field(default_factory=dict)


def plan_evaluation(
    reader: Reader,
    name: str,
    track: Track,
    profile: Profile | None,
    measures: Sequence[str],
    year: int | None = None,
    description: str | None = None,
    headline: Headline | None = None,
) -> Evaluation:
    """A new campaign, or the stored one if the rules and the track are the same but for mended references."""
    digests = {document.path: "" for case in track.cases for document in case.documents().values()}
    digests = {path: checksum(path) for path in digests}
    checksums = {
        case.name: {role: digests[d.path] for role, d in case.documents().items()} for case in track.cases
    }
    stored = find_campaign(reader, name)
    series = stored.track if stored else reader.base / "track" / track.name
    tests = {case: case_iri(series, case, files) for case, files in checksums.items()}
    campaign = stored or replace(_new_campaign(reader, name, track, profile, year), tests=tests)
    mended = _mended(reader, campaign, track, checksums) if stored else {}
    check_same(campaign, {**tests, **mended}, profile, year)
    if mended:
        notify(
            f"the reference of {', '.join(mended)} has changed, so every run of {name} on it is scored again"
        )
    if taken := published_measures(reader, campaign).intersection(measures):
        raise OmkgError(f"{name} has published values of {min(taken)}, and cannot also have measured ones")
    listed = tuple(dict.fromkeys([*ALWAYS, *campaign.measures, *measures]))
    if unknown := [
        each for each in listed if not lookup(each) and each not in published_measures(reader, campaign)
    ]:
        notify(
            f"{name} has the measure {unknown[0]}, which is not installed or passed here, so new runs lack it"
        )
    updated = replace(campaign, tests=tests, measures=listed, description=description or campaign.description)
    return Evaluation(
        replace(updated, headline=headline or campaign.headline), track, checksums, mended=mended
    )


def _new_campaign(
    reader: Reader, name: str, track: Track, stated: Profile | None, year: int | None
) -> Campaign:
    profile = stated or own_rules(track)
    if stated is None:
        check_track_rules(profile, track.cases)
    iri, series = campaign_iri(reader.base, name), reader.base / "track" / track.name
    return Campaign(name, iri, series, {}, profile, year=year or year_in(name), headline=profile.headline)


def in_campaign(reader: Reader, campaign: Campaign, submissions: Sequence[Submission]) -> list[Submission]:
    """Named and numbered as the campaign has them. Another version of one of its systems stands beside it."""
    if not any(each.repeat_name or each.facts.version for each in submissions):
        return list(submissions)
    runs = read_runs(reader, campaign)
    systems = {run.system_name: run.system for run in runs}

    def named(each: Submission) -> Submission:
        version, stored = each.facts.version, systems.get(each.system)
        is_other = version and stored and stored != system_iri(reader.base, each.system, version)
        return replace(each, system=f"{each.system}@{version}") if is_other else each

    earlier = ((run.system_name, run.repeat_name or "", run.repeat) for run in runs)
    return numbered(list(map(named, submissions)), earlier)


def _mended(
    reader: Reader, campaign: Campaign, track: Track, checksums: Mapping[str, Checksums]
) -> dict[str, Iri]:
    """The stored cases that differ from the track's only in the files that hold answers."""

    def questions(files: Checksums) -> dict[str, str]:
        return {role: sha256 for role, sha256 in files.items() if role not in ("reference", "exclusion")}

    if reader.value(campaign.track, "rdfs:label") != track.name:
        return {}
    stored = {
        name: stored_checksums(reader, test) for name, test in campaign.tests.items() if name in checksums
    }
    return {
        name: campaign.tests[name]
        for name, files in stored.items()
        if files != checksums[name]
        and "reference" in checksums[name]
        and questions(files) == questions(checksums[name])
    }


def check_same(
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
    reader: Reader, files: FileStore, evaluation: Evaluation, submissions: Sequence[Submission]
) -> list[ScoringJob]:
    """The work that is left: new or changed submissions, and measures that stored runs lack.

    Measures that need other runs are not among it, since the store works those out with each commit.
    """
    campaign = evaluation.campaign
    families = single_run_families(reader, campaign)
    stored = {run.key: run for run in read_runs(reader, campaign) if run.iri not in evaluation.void}
    wanted: dict[str, list[tuple[Submission, tuple[str, ...]]]] = defaultdict(list)
    for submission in submissions:
        if _is_news(submission, stored.get(submission.key), reader, files):
            check_unfrozen(reader, campaign.name, submission.system)
            wanted[submission.test].append((submission, measure_ids(families)))
            stored.pop(submission.key, None)
    with_new_cells = {*wanted, *evaluation.mended}
    for run in stored.values():
        if run.can_be_scored and (
            lacking := [each for each in families if _lacks(reader, evaluation, run, each)]
        ):
            wanted[run.test_name].append((run.submission(files), measure_ids(lacking)))
    return [
        ScoringJob(
            case,
            campaign.profile or Profile(),
            wanted[case.name],
            inputs=evaluation.inputs,
            with_mistakes=case.name in with_new_cells,
        )
        for case in evaluation.track.cases
        if wanted[case.name]
        or not reader.has(campaign.tests[case.name])
        or not all(map(files.has, evaluation.checksums[case.name].values()))
    ]


def _lacks(reader: Reader, evaluation: Evaluation, run: StoredRun, family: Family) -> bool:
    result = result_iri(run, family.id)
    if "sample" in family.needs and evaluation.inputs.sample is None:
        return False
    if run.test_name in evaluation.mended or not reader.has(result):
        return True
    return evaluation.inputs.renews(family, partial(_is_inexact, reader, run, family))


def _is_inexact(reader: Reader, run: StoredRun, family: Family) -> bool:
    if family in (COHERENCE, CONSISTENCY) and is_undecided(reader, result_iri(run, CONSISTENCY.id)):
        return True
    return is_bounded(reader, result_iri(run, family.id))


def _is_news(submission: Submission, stored: StoredRun | None, reader: Reader, files: FileStore) -> bool:
    if stored is None or submission.status == MISSING:
        return stored is None
    sha256 = checksum(submission.alignment.path) if submission.alignment else None
    # An unreadable file is read again, so that it is reported again.
    same = (
        sha256 == stored.sha256 and submission.status == stored.status and (not sha256 or files.has(sha256))
    )
    return not same or not all(reader.has(result_iri(stored, name)) for name in submission.recorded)
