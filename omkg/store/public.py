"""The public side: a second database, into which only public graphs are ever copied.

The service, reports and `publish` read nothing else, so no query can reach what is private.
A derived result that rests on something private is worked out again here, from what is public.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import pyoxigraph

from omkg.graph.access import private_graphs
from omkg.graph.database.cloning import copy_quads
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
    with public.locked(quiet=True):
        if _state(public) is None:
            public.clear()
        opened = whole.open()
        if opened is None or is_current(whole, public):
            return
        state, reader = opened
        with reader:
            wanted = _wanted(reader, whole.revisions(state))
            try:
                draft = _draft(public, state, wanted)
                with draft.reader:
                    incoming = dict(wanted.items() - draft.revisions.items())
                    copy_quads(reader, draft.reader.database, incoming)
                    _complete(draft, incoming, reader, files)
                    draft.flush()
                public.publish(state.base, state.commit, state.withdrawal, draft.revisions)
            except OSError as error:
                raise StoreError(
                    f"the public copy in {public.folder} cannot be brought up to date: {error}"
                ) from None


@contextmanager
def passing(whole: Generations, files: FileStore) -> Iterator[Reader]:
    """What a new public side would hold, from a clone of the whole without the private graphs.

    That saves copying, but the clone's files still hold what was taken out. So it is neither kept nor served.
    """
    with ExitStack() as stack:
        if (opened := whole.open()) is None:
            raise StoreError(f"there is no store at {whole.folder}")
        state, reader = opened[0], stack.enter_context(opened[1])
        wanted = _wanted(reader, whole.revisions(state))
        try:
            clone = stack.enter_context(whole.aside(state, reader, set(reader.graphs()) - wanted.keys()))
            draft = _public_draft(clone.database, state, {})
            with draft.reader:
                _complete(draft, wanted, reader, files)
        except OSError as error:
            raise StoreError(f"the public graphs cannot be gathered in {whole.folder}: {error}") from None
        yield clone


def _wanted(whole: Reader, revisions: dict[str, str]) -> dict[str, str]:
    hidden = private_graphs(whole)
    return {graph: revision for graph, revision in revisions.items() if graph not in hidden}


def _public_draft(database: pyoxigraph.Store, whole: State, revisions: dict[str, str]) -> DraftGeneration:
    return DraftGeneration(database, whole.base, revisions, MADE_IN_PUBLIC + whole.commit, validate=False)


def _draft(public: Generations, whole: State, wanted: dict[str, str]) -> DraftGeneration:
    """What is still right of the public side, or an empty database in place of one that cannot be opened."""
    with suppress(StoreError):
        if opened := public.open():
            with opened[1] as current:
                revisions = public.revisions(opened[0])
                outdated = _outdated(current, revisions, wanted)
                draft = _public_draft(public.clone(current, revisions.keys() & outdated), whole, revisions)
            draft.remove(outdated)
            return draft
    return _public_draft(public.clone(None), whole, {})


def _outdated(public: Reader, revisions: dict[str, str], wanted: dict[str, str]) -> set[str]:
    own = {graph for graph, revision in revisions.items() if revision.startswith(MADE_IN_PUBLIC)}
    outdated = {graph for graph, _ in wanted.items() - revisions.items()}
    outdated |= revisions.keys() - wanted.keys() - own
    while orphans := {g for g in own - outdated if outdated.intersection(public.values(g, "omkg:belongsTo"))}:
        outdated |= orphans
    return outdated


def _complete(draft: DraftGeneration, arrived: dict[str, str], whole: Reader, files: FileStore) -> None:
    """Work out what rests on the graphs that have come from the whole."""
    from omkg.store.derived import follow

    draft.revisions |= arrived
    draft.touch(arrived)
    follow(draft, files, whole=whole)
