"""The public side: a second database into which only public graphs are ever copied.

The service, reports and `publish` read nothing else, so no query can reach what is private.
"""

from itertools import chain

from pyoxigraph import NamedNode

from omkg.graph.access import private_graphs
from omkg.graph.database.generations import Generations
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import StoreError


def public_side(store: Generations) -> Generations:
    return Generations(store.folder / "public")


def is_current(store: Generations) -> bool:
    whole, public = store.state(), public_side(store).state()
    return bool(whole and public and whole.commit == public.commit)


def read_public(store: Generations) -> Reader:
    return open_public(store)[0]


def open_public(store: Generations) -> tuple[Reader, dict[str, str]]:
    """The public graphs as they are now, and the commit that last wrote each."""
    refresh(store)
    opened = public_side(store).open()
    if opened is None:
        raise StoreError(f"there is no store at {store.folder}. `omkg demo` or `omkg evaluate` makes one.")
    return opened[1], public_side(store).revisions(opened[0])


def refresh_if_served(store: Generations) -> None:
    if public_side(store).state():
        refresh(store)


def refresh(store: Generations) -> None:
    """Bring the public side up to date, at a cost in step with what changed."""
    if is_current(store) or store.state() is None:
        return
    public = public_side(store)
    with public.locked(quiet=True):
        opened = store.open()
        if opened is None or is_current(store):
            return
        state, whole = opened
        hidden = private_graphs(whole)
        wanted = {
            graph: revision for graph, revision in store.revisions(state).items() if graph not in hidden
        }
        _copy(whole, wanted, public)
        public.publish(state.base, state.commit, wanted)


def _copy(whole: Reader, wanted: dict[str, str], public: Generations) -> None:
    state, current = public.open() or (None, None)
    present = public.revisions(state)
    draft = public.clone(current)
    for graph, _ in present.items() - wanted.items():
        draft.remove_graph(NamedNode(graph))
    draft.bulk_extend(
        chain.from_iterable(whole.quads(graph) for graph, _ in wanted.items() - present.items())
    )
    draft.flush()
