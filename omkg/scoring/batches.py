"""Scoring a whole track through an executor, which evaluate, measure and run share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from omkg.execution.jobs import Executor
from omkg.execution.local import LOCAL
from omkg.measures.catalogue import family_of, is_built_in, own_families
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.notices import progress
from omkg.model.track import Track
from omkg.scoring.cases import ScoredCase, ScoringJob, forget_ontologies, score_case
from omkg.scoring.remarks import notify_briefly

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


def score_all(work: Sequence[ScoringJob], workers: Executor = LOCAL) -> list[ScoredCase]:
    width = workers.width
    pieces = [piece for job in work for piece in _split(job, width // len(work))]
    done = dict(progress(workers.map(score_case, pieces), "Scoring", len(pieces)))
    # Storing needs the memory that they hold.
    forget_ontologies()
    scored = [done[index] for index in sorted(done)]
    notices = (chain(case.notices, *(run.notices for run in case.runs)) for case in scored)
    notify_briefly(chain.from_iterable(notices))
    return scored


def _split(job: ScoringJob, pieces: int) -> list[ScoringJob]:
    """A track of few cases still keeps a cluster busy, if each worker takes some of a case's systems."""
    pieces = max(1, min(pieces, len(job.wanted)))
    if job.inputs.unaided:
        # Every file that a job names is sent with it.
        own = {key: file for key, file in job.inputs.unaided.items() if key[1] == job.case.name}
        job = replace(job, inputs=replace(job.inputs, unaided=own))
    ids = dict.fromkeys(name for _, measures in job.wanted for name in measures)
    job = replace(job, declared=tuple(own_families()[name] for name in ids if not is_built_in(name)))
    return [replace(job, wanted=job.wanted[start::pieces]) for start in range(pieces)]
