"""Moving RDF into and out of a store."""

import shutil
import zipfile
from pathlib import Path

import pyoxigraph
from pyoxigraph import Quad, RdfFormat

from omkg.formats.files import checksum, read_bytes, replacing, split_name
from omkg.formats.folders import opened
from omkg.graph.access import set_private
from omkg.graph.change import Change
from omkg.graph.copying import copy_graphs, moved, staged, triples_of
from omkg.graph.database.public import read_public
from omkg.graph.repository import read_repository
from omkg.graph.terms import Iri
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.namespaces import PREFIXES
from omkg.model.track import Document
from omkg.store.store import Store

_QUADS = {"nq": RdfFormat.N_QUADS, "trig": RdfFormat.TRIG}
_TRIPLES = {
    "ttl": RdfFormat.TURTLE,
    "nt": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "rdf": RdfFormat.RDF_XML,
}
_GRAPH_IN_ARCHIVE = "graph.nq"


def export(output: str | Path, *, public: bool = False, store: StoreLike = None) -> None:
    """Write the graph in the format of the file's suffix. A `.zip` also holds the source files."""
    home, path = Store.at(store), Path(output)
    extension = split_name(path.name)[1] or "nq"
    if extension not in {*_QUADS, *_TRIPLES, "zip"}:
        raise OmkgError(
            f"the suffix of {path} names no format; choose one of {', '.join([*_QUADS, *_TRIPLES, 'zip'])}"
        )
    reader = read_public(home.generations) if public else home.read()
    with replacing(path) as stream:
        if extension in _QUADS:
            reader.database.dump(stream, _QUADS[extension], prefixes=PREFIXES)
        elif extension in _TRIPLES:
            pyoxigraph.serialize(
                (quad.triple for quad in reader.database), stream, _TRIPLES[extension], prefixes=PREFIXES
            )
        else:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                with archive.open(_GRAPH_IN_ARCHIVE, "w", force_zip64=True) as member:
                    reader.database.dump(member, RdfFormat.N_QUADS)
                for file in [] if public else sorted(home.file_store.folder.rglob("*")):
                    archive.write(file, file.relative_to(home.folder))


def import_rdf(
    file: str | Path, *, replace: bool = False, private: bool = False, store: StoreLike = None
) -> int:
    """Add a file's named graphs; triples outside any get a graph named after the file. Gives the graphs written.

    An export restores its store in an empty one. A stored graph is overwritten only with `replace`.
    """
    home = Store.at(store)
    if not zipfile.is_zipfile(file):
        return _import(Document.at(file), home, replace, private)
    with opened(file) as folder:
        graph = Document(folder.path / _GRAPH_IN_ARCHIVE, f"{file}/{_GRAPH_IN_ARCHIVE}")
        return _import(graph, home, replace, private, folder.path / "files")


def _import(document: Document, home: Store, replace: bool, private: bool, files: Path | None = None) -> int:
    incoming = staged(read_bytes(document), document.name, home.read(or_empty=True).base)
    origin = read_repository(incoming)
    restoring = origin and set(home.read(or_empty=True).graphs()) <= {
        VOCABULARY,
        home.read(or_empty=True).base,
    }
    with home.write(rebuild_at=origin.iri if origin and restoring else None) as change:
        if restoring and len(home.read(or_empty=True).graphs()) > 2:
            raise OmkgError("another command wrote to the store meanwhile; import again")
        rename = moved(origin.iri, change.base) if origin and origin.iri != change.base else None
        skipped = {VOCABULARY} if restoring or not origin else {VOCABULARY, origin.iri}
        for graph in set(incoming.graphs()) - skipped:
            name = Iri(rename(graph) if rename else graph)
            if _is_new(
                change, name, set(triples_of(incoming, graph, rename)) if change.has(name) else None, replace
            ):
                copy_graphs(change, incoming, [graph], rename)
        written = list(change.written)
        for graph in written if private else ():
            set_private(change, graph)
        for kept in files.glob("*/content.*") if files else ():
            if checksum(kept) == kept.parent.name:
                shutil.copytree(kept.parent, home.file_store.folder / kept.parent.name, dirs_exist_ok=True)
    return len(written)


def _is_new(change: Change, graph: Iri, triples: set[pyoxigraph.Triple] | None, replace: bool) -> bool:
    if triples is None:
        return True
    stored, given = (
        pyoxigraph.Dataset(Quad(*t) for t in each) for each in (triples_of(change.reader, graph), triples)
    )
    for dataset in (stored, given):
        dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    if stored != given and not replace:
        raise OmkgError(f"the store has another version of the graph <{graph}>; `replace=True` overwrites it")
    return stored != given
