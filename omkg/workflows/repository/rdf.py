"""Adding RDF to a store, or restoring a store from its export."""

import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, parse

from omkg.formats.files import read_bytes
from omkg.formats.folders import opened
from omkg.graph.access import set_private
from omkg.graph.campaigns import campaign_names, find_campaign, read_campaign
from omkg.graph.campaigns.earlier import keep_earlier
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.change import Change
from omkg.graph.copying import Rename, copy_graphs, moved, staged, text_of
from omkg.graph.repository import read_repository
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.model.track import Document
from omkg.store.migration import upgraded
from omkg.store.store import Store
from omkg.workflows.repository.export import GRAPH_IN_ARCHIVE


def import_rdf(
    file: str | Path, *, replace: bool = False, private: bool = False, store: StoreLike = None
) -> int:
    """Add a file's named graphs; triples outside any get a graph named after the file. Gives the graphs written.

    An export restores its store in an empty one. A stored graph is overwritten only with `replace`.

    >>> _ = Path("note.ttl").write_text('<urn:example:a> <urn:example:says> "made up" .')
    >>> omkg.import_rdf("note.ttl")
    1
    """
    home = Store.at(store)
    if not zipfile.is_zipfile(file):
        return _import(Document.at(file), home, replace, private)
    with opened(file) as folder:
        graph = Document(folder.path / GRAPH_IN_ARCHIVE, f"{file}/{GRAPH_IN_ARCHIVE}")
        return _import(graph, home, replace, private, folder.path)


def _import(document: Document, home: Store, replace: bool, private: bool, backup: Path | None = None) -> int:
    with home.read(or_empty=True) as ours:
        incoming = staged(read_bytes(document), document.name, ours.base)
        origin = read_repository(incoming)
        restoring = origin is not None and _is_empty(ours)
        own = restoring or (origin is not None and origin.id == getattr(read_repository(ours), "id", None))
    if origin:
        incoming = upgraded(Reader(incoming.database, origin.iri))
    with home.write(rebuild_at=origin.iri if origin and restoring else None) as change:
        if restoring and not _is_empty(home.read(or_empty=True)):
            raise OmkgError("another command wrote to the store meanwhile; import again")
        rename = moved(incoming, origin.iri, change.base) if origin and origin.iri != change.base else None
        skipped = {
            VOCABULARY,
            *incoming.instances("omkg:Total"),
            *([origin.iri] if origin and not restoring else []),
        }
        written = _copy(change, incoming, set(incoming.graphs()) - skipped, rename, replace)
        flattened = not origin and _has_lost_its_marks(incoming, document.name)
        for graph in _to_mark(incoming, written) if private or flattened else ():
            set_private(change, written[graph])
        if backup:
            home.file_store.adopt(backup / home.file_store.folder.name)
        if backup and own:
            home.ledgers.adopt(backup / home.ledgers.folder.name)
    return len(written)


def _is_empty(reader: Reader) -> bool:
    return set(reader.graphs()) <= {VOCABULARY, reader.base}


def _has_lost_its_marks(incoming: Reader, name: str) -> bool:
    """Whether this is a whole store as plain triples, in which the private ones can no longer be told apart."""
    flattened = incoming.ask(
        "ASK { GRAPH ?graph { ?other omkg:belongsTo omkg:Operator } FILTER (?other != ?graph) }"
    )
    if flattened:
        notify(f"{name} holds private data but no named graphs, so all of it is kept private")
    return flattened


def _to_mark(incoming: Reader, written: Collection[Iri]) -> list[Iri]:
    """The campaigns, and the graphs that no other mark would cover, so that each can be released by its name."""

    def is_covered(graph: Iri) -> bool:
        owners = incoming.select(
            "SELECT ?owner { GRAPH $graph { $graph omkg:belongsTo ?owner } }", graph=graph
        )
        return any(owner in written or owner == OPERATOR for owner in owners["owner"])

    campaigns = set(incoming.instances("omkg:Campaign"))
    # A measure is public only while a public result has it.
    measures = {graph for graph in written if campaigns and graph.startswith(incoming.base / "measure" + "/")}
    return [graph for graph in written if graph in campaigns or not (graph in measures or is_covered(graph))]


def _copy(
    change: Change, incoming: Reader, graphs: set[Iri], rename: Rename | None, replace: bool
) -> dict[Iri, Iri]:
    """Write the graphs that differ from the stored ones. Gives the name here of each."""
    names = {graph: Iri(rename(graph) if rename else graph) for graph in graphs}
    differing = {
        names[graph]
        for graph in graphs
        if not change.has(names[graph])
        or _differs(change, names[graph], text_of(incoming, graph, rename), replace)
    }
    _clear_replaced(
        change, incoming, {name: graph for graph, name in names.items() if name in differing}, rename
    )
    # An earlier result that was kept just now is not to be overwritten.
    written = [
        graph
        for graph, name in names.items()
        if (name in differing or name in change.removed) and name not in change.written
    ]
    copy_graphs(change, incoming, written, rename)
    return {graph: names[graph] for graph in written}


def _clear_replaced(
    change: Change, incoming: Reader, replaced: Mapping[Iri, Iri], rename: Rename | None
) -> None:
    """Remove what was measured of each run that is replaced, or that is on test data or rules that are."""
    reader = change.reader
    for name, iri in campaign_names(reader).items():
        ours, other_basis = read_campaign(reader, name), False
        if iri in replaced and (theirs := find_campaign(incoming, name)):
            tests = {test: rename(each) if rename else each for test, each in theirs.tests.items()}
            other_basis = (tests, theirs.profile) != (ours.tests, ours.profile)
        for run in read_runs(reader, ours) if replaced else ():
            if other_basis or run.iri in replaced:
                keep_earlier(change, run)
                change.remove(run.iri)


def _differs(change: Change, graph: Iri, text: str, replace: bool) -> bool:
    texts = change.reader.text(graph), text
    stored, given = (Dataset(parse(each, RdfFormat.N_TRIPLES)) for each in texts)
    for dataset in (stored, given):
        dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    if stored != given and not replace:
        raise OmkgError(f"the store has another version of the graph <{graph}>; `replace=True` overwrites it")
    return stored != given
