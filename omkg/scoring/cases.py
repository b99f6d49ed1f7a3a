"""Scoring one test case with all its submissions: the unit of work of every evaluation."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial

from omkg.formats.alignment.catalogue import read_alignment, read_pool
from omkg.measures.catalogue import families_of, measure_names, resolve
from omkg.measures.comparison import Comparison, judge
from omkg.measures.diagnosis import diagnose
from omkg.measures.families.coherence import repair_to_store
from omkg.measures.family import Family
from omkg.measures.labels import side_labels
from omkg.measures.observe import misfit, observe, recorded
from omkg.measures.questions import as_reference, as_submitted
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.candidates import Candidates
from omkg.model.errors import FormatError
from omkg.model.measure import Measure
from omkg.model.notices import plural
from omkg.model.ontology import Ontology
from omkg.model.profile import Profile
from omkg.model.run import CaseFacts, OntologyFacts, Run
from omkg.model.track import OK, UNREADABLE, Document, Submission, TestCase
from omkg.scoring.inputs import MeasureInputs


@dataclass(frozen=True)
class ScoringJob:
    """Plain values only, so that a job can go to another process."""

    case: TestCase
    profile: Profile
    # Each submission, with the ids of the measures that it still lacks.
    wanted: Sequence[tuple[Submission, tuple[str, ...]]]
    # Every submission for the case, wanted or not, for measures that compare systems.
    peers: Sequence[Submission] = ()
    # Whether to work out kinds, verdicts and labels, for which the ontologies must be read.
    detailed: bool = True
    inputs: MeasureInputs = field(default_factory=MeasureInputs)
    # Users' own measures among the wanted ones, which another process does not know.
    declared: tuple[Family, ...] = ()
    # Whether to say why each error is one, which only a run that is to be stored needs.
    with_mistakes: bool = False


@dataclass(frozen=True)
class ScoredCase:
    case: TestCase
    runs: tuple[Run, ...]
    facts: CaseFacts | None
    notices: tuple[str, ...]


def score_case(job: ScoringJob) -> ScoredCase:
    measure_names(job.declared)
    notices: list[str] = []
    task = task_of(job.case, job.profile, notices.append)
    task = replace(task, load_peers=cache(partial(_peers, job.peers, task)))
    task = job.inputs.equip(task, job.case.name)
    # Most submissions want the same measures.
    measures = {ids: resolve(ids) for ids in {ids for _, ids in job.wanted}}
    runs = tuple(_score(submission, measures[ids], task, job.detailed) for submission, ids in job.wanted)
    if job.with_mistakes and task.reference is not None:
        runs = tuple(_with_mistakes(run, task) for run in runs)
    return ScoredCase(job.case, runs, _facts(task, runs) if job.detailed else None, tuple(notices))


def task_of(case: TestCase, profile: Profile, note: Callable[[str], None]) -> MatchingTask:
    """An unreadable file of the case itself is an error for the whole evaluation."""

    def alignment(document: Document | None) -> Alignment | None:
        read = read_alignment(document, profile.columns) if document else None
        if read is not None and read.remarks:
            note(f"{read.name}: {'; '.join(read.remarks)}")
        return read

    def ontology(document: Document) -> Ontology:
        stat = document.path.stat() if document.path.exists() else None
        read = _ontology(document, stat and (stat.st_mtime_ns, stat.st_size))
        if absent := read.unresolved_imports:
            note(f"{read.name}: {plural(len(absent), 'import')} not found beside it, such as <{absent[0]}>")
        return read

    source, target = (partial(ontology, side) if side else None for side in (case.source, case.target))
    reference = alignment(case.reference)
    pool = read_pool(case.pool, profile.columns) if case.pool else None
    if isinstance(reference, Candidates):
        reference = as_reference(reference, pool)
    return MatchingTask(
        profile, reference, source, target, alignment(case.input), alignment(case.exclusion), pool
    )


@lru_cache(maxsize=8)
def _ontology(document: Document, _version: object) -> Ontology:
    """Cases share ontologies: conference's 21 use seven."""
    from omkg.formats.ontology.ontologies import read_ontology

    return read_ontology(document)


forget_ontologies = _ontology.cache_clear


def read_submission(document: Document, task: MatchingTask) -> Alignment:
    return as_submitted(read_alignment(document, task.profile.columns), task)


def remarks(comparison: Comparison) -> Iterator[str]:
    """One brief notice with all that was odd about an alignment."""
    if odd := [*comparison.alignment.remarks, *diagnose(comparison)]:
        yield f"{comparison.alignment.name}: {'; '.join(odd)}"


def score_alignment(
    submission: Submission,
    alignment: Alignment | None,
    task: MatchingTask,
    measures: Iterable[Measure],
    *,
    by_kind: bool = False,
    with_cells: bool = False,
) -> Run:
    """Score one alignment. None stands for one that was not given, and counts as empty.

    `with_cells` also keeps each cell's verdict, and the conflicts behind its coherence.
    """
    families = [family for family in families_of(measures) if family.compute]
    comparison = judge(Alignment() if alignment is None else alignment, task, submission.system)
    observed = observe(comparison, families, by_kind=by_kind, missing=alignment is None)
    observations = (*observed, *recorded(submission.recorded))
    verdicts = comparison.verdicts() if with_cells else {}
    needs_ontologies = any("ontologies" in family.needs for family in families)
    is_repaired = with_cells and alignment is not None and needs_ontologies and not misfit(comparison)
    repair = repair_to_store(comparison, families) if is_repaired else None
    cubes = (*(family.id for family in families), *submission.recorded)
    return Run(submission, observations, verdicts, tuple(remarks(comparison)), cubes=cubes, repair=repair)


def _score(submission: Submission, measures: Sequence[Measure], task: MatchingTask, detailed: bool) -> Run:
    """Read and score one submission. A file that cannot be read gets no scores."""
    unscored = Run(submission, tuple(recorded(submission.recorded)), cubes=tuple(submission.recorded))
    if submission.status == UNREADABLE:
        return unscored
    try:
        given = submission.alignment if submission.status == OK else None
        alignment = read_submission(given, task) if given else None
    except FormatError as error:
        return replace(unscored, submission=replace(submission, status=UNREADABLE), error=str(error))
    return score_alignment(submission, alignment, task, measures, by_kind=detailed, with_cells=detailed)


def _with_mistakes(run: Run, task: MatchingTask) -> Run:
    from omkg.measures.mistakes import sort_errors

    return replace(run, mistakes=sort_errors(run.verdicts, task)) if run.verdicts else run


def _peers(submissions: Sequence[Submission], task: MatchingTask) -> Mapping[str, Alignment]:
    """The first readable alignment of each system, as written."""
    peers = {}
    for submission in submissions:
        if submission.status == OK and submission.alignment and submission.system not in peers:
            try:
                peers[submission.system] = read_submission(submission.alignment, task)
            except FormatError:
                continue  # Its own run reports it.
    return peers


def _facts(task: MatchingTask, runs: Sequence[Run]) -> CaseFacts:
    sides = {role: side for role, side in (("source", task.source), ("target", task.target)) if side}
    groups = [cells for run in runs for cells in run.verdicts.values()]
    groups += [task.reference.cells] if task.reference else []
    named = [side for side in side_labels(task) if side]
    entities = {entity for cells in groups for cell in cells for entity in cell[:2]} if named else ()
    labels = {entity: found[0] for side in named for entity in entities if (found := side.get(entity))}
    described = {role: OntologyFacts(side.iri, len(side.kinds), side.imports) for role, side in sides.items()}
    return CaseFacts(task.reference, described, labels)
