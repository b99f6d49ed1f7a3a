"""The public side: a second database, into which only public graphs are ever copied.

The service, reports, exports and `publish` read nothing else, so no query can reach what is private.
A derived result that rests on something private is worked out again here, from what is public.
"""

from contextlib import suppress
from itertools import chain

from omkg.graph.access import private_graphs
from omkg.graph.database.draft import MADE_IN_PUBLIC, DraftGeneration
from omkg.graph.database.generations import FORMAT, Generations, State
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import StoreError


def _state(public: Generations) -> State | None:
    """None, too, for a public side that is damaged or of an older format, since it can be made again."""
    with suppress(StoreError):
        if (state := public.state()) and state.format == FORMAT:
            return state
    return None


def is_current(whole: Generations, public: Generations) -> bool:
    ours, theirs = whole.state(), _state(public)
    return bool(ours and theirs and ours.commit == theirs.commit)


def is_safe(whole: Generations, public: Generations) -> bool:
    """Whether the public side holds nothing that has since been withdrawn, though it may lack what is new."""
    ours, theirs = whole.state(), _state(public)
    return bool(ours and theirs and ours.withdrawal == theirs.withdrawal)


def refresh(whole: Generations, public: Generations, files: FileStore) -> None:
    """Bring the public side up to date, at a cost in step with what changed."""
    from omkg.store.derived import follow

    with public.locked(quiet=True):
        if _state(public) is None:
            public.clear()
        opened = whole.open()
        if opened is None or is_current(whole, public):
            return
        state, reader = opened
        with reader:
            hidden = private_graphs(reader)
            wanted = {
                graph: revision for graph, revision in whole.revisions(state).items() if graph not in hidden
            }
            try:
                draft = _draft(public, reader, MADE_IN_PUBLIC + state.commit)
                with draft.reader:
                    _copy(reader, wanted, draft)
                    follow(draft, files, whole=reader)
                    draft.flush()
                public.publish(state.base, state.commit, state.withdrawal, draft.revisions)
            except OSError as error:
                raise StoreError(
                    f"the public copy in {public.folder} cannot be brought up to date: {error}"
                ) from None


def _draft(public: Generations, whole: Reader, revision: str) -> DraftGeneration:
    """A clone of the public side, or an empty database in place of one that cannot be opened."""
    with suppress(StoreError):
        if opened := public.open():
            with opened[1] as current:
                revisions = public.revisions(opened[0])
                return DraftGeneration(public.clone(current), whole.base, revisions, revision, validate=False)
    return DraftGeneration(public.clone(None), whole.base, {}, revision, validate=False)


def _copy(whole: Reader, wanted: dict[str, str], draft: DraftGeneration) -> None:
    own = {graph for graph, revision in draft.revisions.items() if revision.startswith(MADE_IN_PUBLIC)}
    incoming = dict(wanted.items() - draft.revisions.items())
    outdated = incoming.keys() | (draft.revisions.keys() - wanted.keys() - own)
    while orphans := {
        g for g in own - outdated if outdated.intersection(draft.reader.values(g, "omkg:belongsTo"))
    }:
        outdated |= orphans
    draft.remove(outdated)
    draft.reader.database.bulk_extend(chain.from_iterable(map(whole.quads, incoming)))
    draft.revisions |= incoming
    draft.touch(incoming)
