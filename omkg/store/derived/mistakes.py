"""The kinds of error of runs that came without them, as those of format 1 do."""

from collections import defaultdict
from dataclasses import replace

from omkg.graph.alignments.cells import LINKS, alignment_iri, read_cells, read_stored_alignment, reference_iri
from omkg.graph.alignments.mistakes import mistakes_iri, put_mistakes
from omkg.graph.campaigns import Campaign
from omkg.graph.change import Change
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.tracks.cases import stored_checksums
from omkg.measures.mistakes import sort_errors
from omkg.measures.task import MatchingTask
from omkg.model.errors import OmkgError
from omkg.model.ontology import Ontology

_RUNS = (
    "SELECT ?run ?test { ?run omkg:belongsTo $campaign . GRAPH ?run { ?run omkg:test ?test ; a omkg:Run } }"
)


def complete_mistakes(draft: DraftGeneration, files: FileStore, campaign: Campaign) -> None:
    """From the stored cells, so that the kinds fit the stored verdicts even where the files are gone."""
    reader, change = draft.reader, draft.change()
    lacking: dict[Iri, list[Iri]] = defaultdict(list)
    for row in reader.select(_RUNS, campaign=campaign.iri):
        if _lacks(draft, row["run"]) and reader.has(reference_iri(row["test"])):
            lacking[row["test"]].append(row["run"])
    for test, runs in lacking.items():
        task = MatchingTask(reference=read_stored_alignment(reader, reference_iri(test)))
        # A harvest that names the checksum of one of our files must learn nothing from it.
        if campaign.origin == "computed":
            task = _with_ontologies(task, reader, files, test)
        for run in runs:
            _put(change, run, test, task)
    draft.apply(change)


def _lacks(draft: DraftGeneration, run: Iri) -> bool:
    cells, mistakes = alignment_iri(run), mistakes_iri(run)
    outdated = draft.wrote(cells) or mistakes not in draft.revisions
    return (
        outdated and cells in draft.revisions and not (draft.wrote(mistakes) and mistakes in draft.revisions)
    )


def _with_ontologies(task: MatchingTask, reader: Reader, files: FileStore, test: Iri) -> MatchingTask:
    checksums = stored_checksums(reader, test)
    return replace(
        task,
        load_source=lambda: _ontology(files, checksums.get("source")),
        load_target=lambda: _ontology(files, checksums.get("target")),
    )


def _ontology(files: FileStore, sha256: str | None) -> Ontology:
    """An empty one if the file is absent or unreadable, which leaves the kinds that need it undetermined."""
    from omkg.formats.ontology.ontologies import read_ontology

    try:
        return read_ontology(files.get(sha256, "an ontology")) if sha256 else Ontology("none")
    except OmkgError:
        return Ontology("none")


def _put(change: Change, run: Iri, test: Iri, task: MatchingTask) -> None:
    verdicts = {name: read_cells(change.reader, alignment_iri(run), link) for name, link in LINKS.items()}
    put_mistakes(change, run, test, verdicts["wrong"], sort_errors(verdicts, task))
