"""Scores that follow from more than one run, and those that a stored run lacks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from omkg.graph.campaigns import Campaign, campaign_names, read_campaign
from omkg.graph.campaigns.observations import put_observations, result_iri
from omkg.graph.campaigns.published import published_measures
from omkg.graph.campaigns.runs import StoredRun, first_alignments, read_runs
from omkg.graph.campaigns.scored import put_scored
from omkg.graph.campaigns.unaided import unaided_of
from omkg.graph.change import Change
from omkg.graph.copying import restate
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, node
from omkg.graph.tracks.cases import stored_case
from omkg.measures.catalogue import families_of, lender_of, lookup
from omkg.measures.families.interoperability import INTEROPERABILITY, compliance
from omkg.measures.family import Family
from omkg.measures.observe import recorded
from omkg.model.digests import digest
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.ontology import ALL
from omkg.model.profile import Profile
from omkg.scoring.batches import score_all
from omkg.scoring.cases import ScoringJob
from omkg.scoring.inputs import MeasureInputs

# What a measure needs of other runs: the other systems' on the case, or its own without the input alignment.
_OTHER_RUNS = ("peers", "unaided")


def computed_families(reader: Reader, campaign: Campaign) -> list[Family]:
    """The families of the campaign's measures that omkg can work out from alignments."""
    published = published_measures(reader, campaign)
    own = (name for name in campaign.measures if name not in published)
    return [family for family in families_of(filter(None, map(lookup, own))) if family.compute]


def single_run_families(reader: Reader, campaign: Campaign) -> list[Family]:
    return [
        family for family in computed_families(reader, campaign) if not set(family.needs) & set(_OTHER_RUNS)
    ]


def measure_ids(families: Iterable[Family]) -> tuple[str, ...]:
    """One measure of each family, which makes a job score them all."""
    return tuple(next(m.id for m in family.measures if not lender_of(m, family.id)) for family in families)


def complete_runs(draft: DraftGeneration, files: FileStore, campaign: Campaign) -> None:
    """Score what a touched run lacks, as one does that was imported or whose reference was mended."""
    reader, change = draft.reader, draft.change()
    families = [family for family in single_run_families(reader, campaign) if "sample" not in family.needs]
    lacking: dict[Iri, dict[StoredRun, tuple[str, ...]]] = defaultdict(dict)
    for run in read_runs(reader, campaign):
        touched = draft.touched(run.iri) or draft.touched(campaign.iri / "criteria")
        absent = (family for family in families if not reader.has(result_iri(run, family.id)))
        if touched and run.can_be_scored and (ids := measure_ids(absent)):
            lacking[run.test][run] = ids
    try:
        jobs = [_job(reader, files, campaign, test, wanted) for test, wanted in lacking.items()]
        _score(change, jobs, [run for wanted in lacking.values() for run in wanted])
    except OmkgError as error:
        notify(f"some runs of {campaign.name} lack measures, which cannot be worked out: {error}")
    else:
        draft.apply(change)


def follow_relative_measures(
    draft: DraftGeneration, files: FileStore, touched: Sequence[str], *, keep_unstamped: bool
) -> None:
    """Work out the measures that need other runs, on each case whose runs are no longer those that they used."""
    reader, change = draft.reader, draft.change()
    for name, iri in campaign_names(reader).items():
        unaided = unaided_of(reader, iri)
        if name in touched or (unaided and draft.touched(unaided)):
            campaign = read_campaign(reader, name)
            families = computed_families(reader, campaign) if campaign.origin == "computed" else []
            for need in _OTHER_RUNS if unaided else ("peers",):
                if needing := [family for family in families if need in family.needs]:
                    _follow_need(change, files, campaign, need, needing, keep_unstamped)
    draft.apply(change)


def _follow_need(
    change: Change,
    files: FileStore,
    campaign: Campaign,
    need: str,
    families: Sequence[Family],
    keep_unstamped: bool,
) -> None:
    reader = change.reader
    own = [run for run in read_runs(reader, campaign) if run.can_be_scored]
    source = unaided_of(reader, campaign.iri) if need == "unaided" else None
    others = first_alignments(
        read_runs(reader, read_campaign(reader, reader.value(source, "rdfs:label"))) if source else own
    )
    for name, test in campaign.tests.items():
        runs, used = (
            [run for run in own if run.test == test],
            [run for key, run in others.items() if key[1] == name],
        )
        iri, results = (
            campaign.iri / need / name,
            [result_iri(run, family.id) for run in runs for family in families],
        )
        stamp = digest(
            reader.value(test, "dcat:version"),
            [(r.key, r.status, r.sha256) for r in (*runs, *used)],
            measure_ids(families),
        )
        stored = reader.value(iri, "omkg:inputDigest")
        if not runs or (stored == stamp and all(map(reader.has, results))):
            continue
        change.remove(iri)
        try:
            job = _job(reader, files, campaign, test, dict.fromkeys(runs, measure_ids(families)))
            _score(change, [_with_others(job, need, used, files, families)], runs, [iri])
        except OmkgError as error:
            if not (keep_unstamped and stored is None and all(map(reader.has, results))):
                change.removed.update(results)
                notify(f"{campaign.name} now lacks {', '.join(measure_ids(families))} on {name}: {error}")
                continue
            # Older formats did not say what a result rested on, so it is taken as it came.
            for result in results:
                restate(change, result, [iri])
        change.put(
            iri,
            dict.fromkeys(run.iri for run in used) or [campaign.iri],
            node(iri, "omkg:InputRuns", {"omkg:inputDigest": stamp}),
        )


def _with_others(
    job: ScoringJob, need: str, others: Sequence[StoredRun], files: FileStore, families: Sequence[Family]
) -> ScoringJob:
    submissions = [run.submission(files) for run in others]
    job = replace(job, detailed=any(family.by_kind for family in families))
    if need == "peers":
        return replace(job, peers=submissions)
    return replace(
        job, inputs=MeasureInputs(unaided={s.key[:2]: s.alignment for s in submissions if s.alignment})
    )


def _job(
    reader: Reader,
    files: FileStore,
    campaign: Campaign,
    test: Iri,
    wanted: Mapping[StoredRun, tuple[str, ...]],
) -> ScoringJob:
    submissions = [(run.submission(files), ids) for run, ids in wanted.items()]
    return ScoringJob(stored_case(reader, files, test), campaign.profile or Profile(), submissions)


def _score(
    change: Change, jobs: Sequence[ScoringJob], runs: Iterable[StoredRun], rests_on: Sequence[Iri] = ()
) -> None:
    stored = {run.key: run for run in runs}
    for case in score_all(jobs) if jobs else ():
        for run in case.runs:
            if run.error:
                raise OmkgError(run.error)
            # On the public side, a blind run must not get its cells back.
            kept = replace(run, verdicts={}, repair=None) if rests_on else run
            put_scored(
                change, stored[run.submission.key], kept, case.facts.labels if case.facts else {}, rests_on
            )


def follow_interoperability(draft: DraftGeneration, campaign: Campaign) -> None:
    """It sets each of a system's runs against its best, so one new run changes all."""
    if INTEROPERABILITY.id not in set(campaign.measures) - published_measures(draft.reader, campaign):
        return
    reader, change = draft.reader, draft.change()
    recalls: dict[tuple[str, int], dict[StoredRun, float]] = defaultdict(dict)
    for run in read_runs(reader, campaign):
        if (recall := reader.value(result_iri(run, "compliance") / ALL, "omkg:recall")) is not None:
            recalls[run.system_name, run.repeat][run] = recall
    for run, score in (
        pair for of_one_system in recalls.values() for pair in compliance(of_one_system).items()
    ):
        if reader.value(result_iri(run, INTEROPERABILITY.id) / ALL, "omkg:interoperability") != score:
            put_observations(change, run, INTEROPERABILITY.id, list(recorded({INTEROPERABILITY.id: score})))
    draft.apply(change)
