"""Whether a submission is valid for its test case. Nothing here depends on the right answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from omkg.measures.comparison import judge
from omkg.measures.task import MatchingTask
from omkg.model.alignment import NO_MATCH, Cells, is_expression
from omkg.model.candidates import Candidates, Rankings
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt
from omkg.model.namespaces import OWL, RDF, RDFS, SKOS
from omkg.model.notices import notify, plural
from omkg.model.ontology import Ontology
from omkg.model.profile import Profile
from omkg.model.track import Document, TestCase
from omkg.scoring.cases import read_submission, task_of

_IRI = re.compile(rb"<([^<>\s]+)>")


@dataclass(frozen=True)
class Findings:
    # The cells, or the rankings, that the file has. None if it could not be read.
    size: int | None
    faults: tuple[str, ...]
    remarks: tuple[str, ...] = ()


def task_without_answers(case: TestCase, profile: Profile) -> MatchingTask:
    """Of the reference, only the pools stay, if it has any."""
    task = task_of(replace(case, exclusion=None), replace(profile, whole_rankings=True), notify)
    pool = task.pool or (task.reference if isinstance(task.reference, Candidates) else None)
    if pool is not None:
        pool = Candidates(questions=tuple(question._replace(answer="") for question in pool.questions))
    return replace(task, reference=None, pool=pool)


def findings(document: Document, task: MatchingTask) -> Findings:
    try:
        alignment = read_submission(document, task)
    except FormatError as error:
        return Findings(None, (str(error),))
    comparison = judge(alignment, task)
    faults = [f"{document.name}: {fault}" for fault in _strangers(comparison.proposed, task)]
    size = len(alignment.questions if isinstance(alignment, Rankings) else alignment)
    return Findings(size, tuple(faults), comparison.alignment.remarks)


def _strangers(cells: Cells, task: MatchingTask) -> Iterator[str]:
    """The entities that the ontologies do not have. One that is used but not declared is no stranger."""
    for at, (side, ontology) in enumerate((("source", task.source), ("target", task.target))):
        entities = dict.fromkeys(cell[at] for cell in cells) if ontology else {}
        undeclared = [entity for entity in entities if ontology and not _is_known(entity, ontology)]
        used = task.shared(_used)[at] if undeclared else set()
        if strangers := [entity for entity in undeclared if entity.encode() not in used]:
            some = ", ".join(f"<{excerpt(entity, 200)}>" for entity in strangers[:3])
            yield f"the {side} ontology lacks {plural(len(strangers), f'{side} IRI')}, such as {some}"


def _is_known(entity: str, ontology: Ontology) -> bool:
    """The terms of the languages themselves are in every ontology."""
    is_special = entity == NO_MATCH or is_expression(entity) or entity.startswith((OWL, RDF, RDFS, SKOS))
    return entity in ontology.kinds or is_special


def _used(task: MatchingTask) -> list[set[bytes]]:
    sides: tuple[Ontology | None, ...] = (task.source, task.target)
    return [set(_IRI.findall(side.ntriples)) if side else set() for side in sides]
