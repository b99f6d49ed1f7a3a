"""What evaluate, measure and run share: scoring through an executor, and storing by one writer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from omkg.formats.generated import read_manifest
from omkg.graph.access import set_blind, set_private
from omkg.graph.campaigns import put_campaign, read_campaign
from omkg.graph.change import Change
from omkg.graph.descriptions import put_generation
from omkg.graph.observations import put_observations, result_iri
from omkg.graph.runs import StoredRun, read_runs
from omkg.graph.store import Store
from omkg.measures.catalogue import family_of
from omkg.measures.interoperability import INTEROPERABILITY, compliance
from omkg.measures.observe import recorded
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.notices import notify, progress
from omkg.model.ontology import ALL
from omkg.model.track import Track
from omkg.workflows.executor import LOCAL, Executor
from omkg.workflows.recording import Entry, record
from omkg.workflows.scoring import Job, ScoredCase, forget_ontologies, score_case

_NOTICES_SHOWN = 12
_FILES = {
    "reference": ("reference",),
    "ontologies": ("source", "target"),
    "input": ("input",),
}


def check_measurable(measures: Iterable[Measure], track: Track) -> None:
    """Refuse a measure that no case of the track can support."""
    for measure in measures:
        needs = family_of(measure).needs if measure.id != "size" else ()
        roles = {role for need in needs for role in _FILES.get(need, ())}
        if not any(roles <= case.documents().keys() for case in track.cases):
            raise OmkgError(
                f"{measure.id} needs each of {', '.join(sorted(roles))}; no case of {track.name} has"
            )


def score_all(work: Sequence[Job], workers: Executor = LOCAL) -> list[ScoredCase]:
    width = workers.width
    pieces = [piece for job in work for piece in _split(job, width // len(work))]
    done = dict(progress(workers.map(score_case, pieces), "Scoring", len(pieces)))
    # Storing needs the memory that they hold.
    forget_ontologies()
    scored = [done[index] for index in sorted(done)]
    notices = list(
        dict.fromkeys(chain.from_iterable(chain(r.notices, *(run.notices for run in r.runs)) for r in scored))
    )
    for notice in notices[:_NOTICES_SHOWN]:
        notify(notice)
    if len(notices) > _NOTICES_SHOWN:
        notify(
            f"and {len(notices) - _NOTICES_SHOWN} more files with oddities; `omkg score` shows each file's"
        )
    return scored


def _split(job: Job, pieces: int) -> list[Job]:
    """A track of few cases still keeps a cluster busy, if each worker takes some of a case's systems."""
    pieces = max(1, min(pieces, len(job.wanted)))
    if job.aids.unaided:
        # Every file that a job names is sent with it.
        own = {key: file for key, file in job.aids.unaided.items() if key[1] == job.case.name}
        job = replace(job, aids=replace(job.aids, unaided=own))
    return [replace(job, wanted=job.wanted[start::pieces]) for start in range(pieces)]


def commit(
    home: Store,
    entry: Entry,
    scored: Iterable[ScoredCase],
    *,
    blind: bool = False,
    private: bool = False,
    also: Callable[[Change], None] | None = None,
) -> None:
    """Store what was scored, in one commit with whatever `also` puts."""
    campaign, manifest = entry.campaign, read_manifest(entry.track)
    with home.write() as change:
        if also:
            also(change)
        record(change, home.shelf, entry, scored)
        if manifest and manifest.cases:
            references = [files["reference"] for files in entry.checksums.values() if "reference" in files]
            put_generation(change, campaign.track, manifest, campaign.tests, references)
        restrict(change, entry, blind=blind, private=private)
    if manifest and manifest.series == INTEROPERABILITY.id:
        _put_compliance(home, campaign.name)


def restrict(change: Change, entry: Entry, *, blind: bool, private: bool) -> None:
    """In the same commit as the data, so that it is never public in between."""
    for name, test in entry.campaign.tests.items() if blind else ():
        set_blind(change, test, entry.checksums[name].get("reference"))
    if private:
        set_private(change, entry.campaign.iri)


def _put_compliance(home: Store, name: str) -> None:
    """It compares a system's runs with each other, so it is worked out anew from all that are stored."""
    with home.write() as change:
        campaign = read_campaign(change.reader, name)
        recalls: dict[tuple[str, int], dict[StoredRun, float]] = {}
        for run in read_runs(change.reader, campaign):
            recall = change.reader.value(result_iri(run, "compliance") / ALL, "omkg:recall")
            recalls.setdefault((run.system_name, run.repeat), {})[run] = recall or 0.0
        for of_one_system in recalls.values():
            for run, score in compliance(of_one_system).items():
                put_observations(
                    change, run, INTEROPERABILITY.id, list(recorded({INTEROPERABILITY.id: score}))
                )
        put_campaign(
            change,
            replace(campaign, measures=tuple(dict.fromkeys([*campaign.measures, INTEROPERABILITY.id]))),
        )
