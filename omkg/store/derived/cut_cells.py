"""The cells that a campaign's threshold cut. Scoring never sees them, so they are read from the runs' files."""

from contextlib import suppress
from functools import cache

from omkg.graph.alignments.cells import alignment_iri, cut_iri, put_cut
from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.files import FileStore
from omkg.graph.terms import Iri
from omkg.graph.tracks.cases import stored_case
from omkg.measures.task import MatchingTask
from omkg.model.errors import OmkgError
from omkg.scoring.cases import read_submission, task_of


def keep_cut_cells(draft: DraftGeneration, files: FileStore, campaign: Campaign) -> None:
    """For each touched run that has its other cells."""
    reader, profile, change = draft.reader, campaign.profile, draft.change()
    if profile is None or not profile.minimum_confidence:
        return

    @cache
    def task(test: Iri) -> MatchingTask:
        # Scoring has made its remarks on these files already.
        return task_of(stored_case(reader, files, test), profile, lambda _: None)

    for run in read_runs(reader, campaign):
        if draft.touched(run.iri) and reader.has(alignment_iri(run.iri)) and not reader.has(cut_iri(run.iri)):
            # An imported run may have come without its file. Its page then says that they are not known.
            with suppress(OmkgError):
                if document := run.submission(files).alignment:
                    given = read_submission(document, task(run.test))
                    kept = given.above(profile.minimum_confidence).cells
                    put_cut(
                        change, run.iri, {cell: given.cells[cell] for cell in given.cells if cell not in kept}
                    )
    draft.apply(change)
