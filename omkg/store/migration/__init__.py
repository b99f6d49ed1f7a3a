"""Bringing a store, a backup or another repository's graphs from format 1 to format 2."""

import os

from omkg.graph.access import extend_blindness
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.database.generations import FORMAT, Generations
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.vocabulary.ontology import put_vocabulary
from omkg.model.errors import StoreError
from omkg.model.notices import notify
from omkg.store.derived import follow
from omkg.store.migration import access, requests, results

# Each finds what it has to do by content, and leaves graphs of format 2 as they are.
_STEPS = (
    results.rename_properties,
    results.describe_measures,
    results.list_criteria,
    results.state_exclusion_rule,
    results.split_coherence,
    results.store_counts_once,
    results.link_unaided,
    access.mark_blind,
    access.withhold_small_groups,
    requests.recover_requests,
)


def upgraded(reader: Reader) -> Reader:
    """The graphs of an export or a harvest, which are in memory, changed in place to the present format."""
    _upgrade(
        DraftGeneration(reader.database, reader.base, dict.fromkeys(reader.graphs(), ""), "", validate=False)
    )
    return reader


def migrate(old: Generations, new: Generations, files: FileStore) -> None:
    """Write the old store's graph as the next generation of `new`. Until that is whole, the old one stays."""
    with new.locked():
        if ((done := new.state()) and done.format == FORMAT) or not (opened := old.open()):
            return
        state, reader = opened
        try:
            with reader:
                revisions: dict[str, str] = dict.fromkeys(reader.graphs(), "")
                draft = DraftGeneration(
                    new.clone(reader if new == old else None), state.base, revisions, "", validate=False
                )
                if new != old:
                    draft.reader.database.bulk_extend(reader.database)
            with draft.reader:
                _upgrade(draft)
                put_vocabulary(change := draft.change())
                draft.apply(extend_blindness(change, ()))
                draft.touch(draft.revisions)
                follow(draft, files)
                draft.flush()
            commit = os.urandom(8).hex()
            new.publish(state.base, commit, commit, dict.fromkeys(draft.revisions, commit))
        except OSError as error:
            raise StoreError(f"{old.folder} cannot be brought to store format {FORMAT}: {error}") from None
    if new == old:
        notify(f"{old.folder} is now in store format {FORMAT}")


def _upgrade(draft: DraftGeneration) -> None:
    for step in _STEPS:
        step(change := draft.change())
        draft.apply(change)
