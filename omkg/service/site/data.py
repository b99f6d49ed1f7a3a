"""The site's RDF: all public graphs in one file, and its VoID description."""

import gzip
from typing import IO

from pyoxigraph import RdfFormat, parse, serialize

from omkg.graph.federation.catalogue import SITE_DUMP, SITE_VOID, describe_catalogue
from omkg.graph.sparql.reader import Reader
from omkg.model.namespaces import PREFIXES, PROLOGUE
from omkg.service.rendering import DUMP_TYPES

# Stands for the site's address, which is not known. With a usual scheme, other IRIs would become relative too.
_HERE = "omkg-site://here"


def write_dump(reader: Reader, file: IO[bytes]) -> None:
    """Sorted and undated, so that the same data gives the same bytes."""
    with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
        for graph in sorted(reader.graphs()):
            quads = serialize(reader.quads(graph), format=RdfFormat.N_QUADS) or b""
            packed.write(b"".join(sorted(quads.splitlines(keepends=True))))


def void(reader: Reader) -> bytes:
    """Turtle, in which the site's files have relative IRIs, so that it holds under any address."""
    turtle = describe_catalogue(reader, _HERE, {SITE_DUMP: DUMP_TYPES["nq"]}, static=True)
    triples = sorted((quad.triple for quad in parse(PROLOGUE + turtle, RdfFormat.TURTLE)), key=str)
    written = (
        serialize(triples, format=RdfFormat.TURTLE, prefixes=PREFIXES, base_iri=f"{_HERE}/{SITE_VOID}") or b""
    )
    return written.removeprefix(f"@base <{_HERE}/{SITE_VOID}> .\n".encode())
