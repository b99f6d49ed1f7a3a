"""The cells that a campaign's threshold cut. Scoring never sees them, so they are read from the runs' files."""

from contextlib import suppress

from omkg.formats.alignment.catalogue import read_alignment
from omkg.graph.alignments.cells import alignment_iri, cut_iri, put_cut
from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.files import FileStore
from omkg.model.candidates import Candidates
from omkg.model.errors import OmkgError


def keep_cut_cells(draft: DraftGeneration, files: FileStore, campaign: Campaign) -> None:
    """For each touched run that has its other cells."""
    reader, profile, change = draft.reader, campaign.profile, draft.change()
    if profile is None or not profile.minimum_confidence:
        return
    for run in read_runs(reader, campaign):
        if draft.touched(run.iri) and reader.has(alignment_iri(run.iri)) and not reader.has(cut_iri(run.iri)):
            # An imported run may have come without its file. Its page then says that they are not known.
            with suppress(OmkgError):
                if document := run.submission(files).alignment:
                    read = read_alignment(document, profile.columns)
                    given = read.submitted() if isinstance(read, Candidates) else read
                    kept = given.above(profile.minimum_confidence).cells
                    put_cut(
                        change,
                        run.iri,
                        {cell: value for cell, value in given.cells.items() if cell not in kept},
                    )
    draft.apply(change)
