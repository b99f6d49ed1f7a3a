"""Results that rest on other results, and follow them in the same commit."""

from omkg.graph.access import unreleased_challenges
from omkg.graph.campaigns import campaign_names, read_campaign
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.store.derived.cut_cells import keep_cut_cells
from omkg.store.derived.interpretations import follow_interpretations
from omkg.store.derived.mistakes import complete_mistakes
from omkg.store.derived.scores import complete_runs, follow_interoperability, follow_relative_measures
from omkg.store.derived.totals import follow_totals, show_totals


def follow(draft: DraftGeneration, files: FileStore, whole: Reader | None = None) -> None:
    """Work out again all that rests on the graphs that the draft has touched.

    `whole` is given where the draft is the public side. Only requests, experts' answers and challenges' totals
    are read from it.
    """
    names = [name for name, iri in campaign_names(draft.reader).items() if draft.touched(iri)]
    for campaign in (read_campaign(draft.reader, name) for name in names):
        if campaign.origin == "computed":
            if whole is None:
                complete_runs(draft, files, campaign)
                keep_cut_cells(draft, files, campaign)
            follow_interoperability(draft, campaign)
        if whole is None:
            complete_mistakes(draft, files, campaign)
    follow_relative_measures(draft, files, names, keep_unstamped=whole is None)
    change = draft.change()
    unreleased = unreleased_challenges(whole) if whole else []
    for name, iri in campaign_names(draft.reader).items():
        if whole and iri in unreleased:
            show_totals(change, whole, iri)
        elif draft.touched(iri):
            follow_totals(draft, change, read_campaign(draft.reader, name, with_tests=False))
    draft.apply(change)
    change = draft.change()
    follow_interpretations(draft, change, whole)
    draft.apply(change)
