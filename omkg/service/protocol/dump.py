"""The whole public graph, streamed."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import flask
from flask import Response
from pyoxigraph import RdfFormat, serialize

from omkg.graph.sparql.reader import Reader
from omkg.model.errors import BusyError, StoreError
from omkg.service.backend import Backend
from omkg.service.messages import HTML, HttpRequest
from omkg.service.rendering import DUMP_TYPES

_PIECE = 20_000
# A dump holds a thread for as long as its client takes to read it.
_dumping = threading.BoundedSemaphore(4)


def dump(backend: Backend, request: HttpRequest) -> Response:
    backend.commit()
    if request.prefers([*DUMP_TYPES.values(), *HTML.values()]) in HTML.values():
        # There is no page, so a browser gets the file.
        request = replace(request, accept=f"{request.accept}, */*;q=0.001")
    name, opened = request.format(DUMP_TYPES), backend.public.open()
    if opened is None:
        raise StoreError("the store is being made again")
    tag = f"{opened[0].commit}-{name}"
    if flask.request.if_none_match.contains_weak(tag):
        response = Response(status=304)
    elif _dumping.acquire(blocking=False):
        response = Response(_pieces(opened[1], DUMP_TYPES[name]), mimetype=DUMP_TYPES[name])
        response.headers.set("Content-Disposition", "attachment", filename=f"omkg.{name}")
        response.call_on_close(_dumping.release)
    else:
        raise BusyError("too many dumps are being sent; try again shortly")
    response.set_etag(tag, weak=True)
    return response


def _pieces(reader: Reader, media_type: str) -> Iterator[bytes]:
    for graph in reader.graphs():
        quads = reader.quads(graph)
        while piece := serialize(islice(quads, _PIECE), format=RdfFormat.from_media_type(media_type)):
            yield piece
