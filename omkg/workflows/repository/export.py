"""Writing the graph, or a backup of the whole store, to a file."""

import zipfile
from pathlib import Path
from typing import IO

import pyoxigraph
from pyoxigraph import RdfFormat

from omkg.formats.files import replacing, split_name
from omkg.graph.access import read_marks
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.namespaces import PREFIXES
from omkg.model.notices import notify
from omkg.store.store import Store
from omkg.workflows.repository.lookup import described

_QUADS = {"nq": RdfFormat.N_QUADS, "trig": RdfFormat.TRIG}
_TRIPLES = {
    "ttl": RdfFormat.TURTLE,
    "nt": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "rdf": RdfFormat.RDF_XML,
}


GRAPH_IN_ARCHIVE = "graph.nq"


def export(
    output: str | Path, *, public: bool = False, include_private: bool = False, store: StoreLike = None
) -> None:
    """Write the public graph in the format of the file's suffix, or with `include_private` the whole one.

    A `.zip` is a backup: unless `public`, it holds all that is private, and the source files.

    >>> omkg.export("backup.zip")
    """
    home, path = Store.at(store), Path(output)
    extension = split_name(path.name)[1] or "nq"
    if extension not in {*_QUADS, *_TRIPLES, "zip"}:
        raise OmkgError(
            f"the suffix of {path} names no format; choose one of {', '.join([*_QUADS, *_TRIPLES, 'zip'])}"
        )
    if public and include_private:
        raise OmkgError("give only one of `public=True` and `include_private=True`")
    whole = include_private or (extension == "zip" and not public)
    with home.read() if whole else home.read_public_once() as reader, replacing(path) as stream:
        if extension in _QUADS:
            reader.database.dump(stream, _QUADS[extension], prefixes=PREFIXES)
        elif extension in _TRIPLES:
            pyoxigraph.serialize(
                (quad.triple for quad in reader.database), stream, _TRIPLES[extension], prefixes=PREFIXES
            )
        else:
            _archive(stream, reader, home if whole else None)
    if not whole and not public:
        _tell_what_is_left_out(home)


def _archive(stream: IO[bytes], reader: Reader, home: Store | None) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(GRAPH_IN_ARCHIVE, "w", force_zip64=True) as member:
            reader.database.dump(member, RdfFormat.N_QUADS)
        if home:
            for file in sorted([*home.file_store.folder.rglob("*"), *home.ledgers.folder.glob("*.json")]):
                archive.write(file, file.relative_to(home.folder))


def _tell_what_is_left_out(home: Store) -> None:
    with home.read() as reader:
        marks = [
            f"{described(reader, mark.resource)} ({'blind' if mark.blind else 'private'})"
            for mark in read_marks(reader)
        ]
        operators = (
            ["the operator's data, such as logs, commands and experts' answers"]
            if reader.subjects("omkg:belongsTo", OPERATOR)
            else []
        )
    shown = [*marks[:8], f"{len(marks) - 8} more"] if len(marks) > 9 else marks
    if shown or operators:
        notify(
            f"left out: {'; '.join([*shown, *operators])}. A .zip backup has all, and so has `include_private=True`"
        )
