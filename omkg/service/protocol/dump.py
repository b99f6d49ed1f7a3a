"""The whole public graph as one file."""

import mmap
import tempfile
import threading
from dataclasses import replace
from typing import IO, cast

import flask
from flask import Response
from pyoxigraph import RdfFormat, serialize
from werkzeug.wsgi import wrap_file

from omkg.graph.sparql.reader import Reader
from omkg.model.errors import BusyError, StoreError
from omkg.service.backend import Backend
from omkg.service.messages import HTML, HttpRequest
from omkg.service.rendering import DUMP_TYPES

# Each holds one of the service's threads while a dump is written.
_WAITING = 8


class Dumps:
    """Each format is written once for a commit. The server then sends the file, so a slow reader holds no thread."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # By tag. The files have no name, and go when their last reader does.
        self._files: dict[str, IO[bytes]] = {}
        self._writing, self._places = threading.Lock(), threading.BoundedSemaphore(_WAITING)

    def reply(self, request: HttpRequest) -> Response:
        self._backend.commit()
        if request.prefers([*DUMP_TYPES.values(), *HTML.values()]) in HTML.values():
            # There is no page, so a browser gets the file.
            request = replace(request, accept=f"{request.accept}, */*;q=0.001")
        name, opened = request.format(DUMP_TYPES), self._backend.public.open()
        if opened is None:
            raise StoreError("the store is being made again")
        with opened[1] as reader:
            tag = f"{opened[0].commit}-{name}"
            if flask.request.if_none_match.contains_weak(tag):
                response = Response(status=304)
            else:
                response = _sent(self._mapped(reader, opened[0].commit, name), name)
        response.set_etag(tag, weak=True)
        return response

    def _mapped(self, reader: Reader, commit: str, name: str) -> mmap.mmap:
        """A mapping has a position of its own, so many can read one file."""
        if not self._places.acquire(timeout=self._backend.settings.patience):
            raise BusyError("the dump is being written; try again shortly")
        try:
            with self._writing:
                for tag in [tag for tag in self._files if not tag.startswith(commit)]:
                    self._files.pop(tag).close()
                if (tag := f"{commit}-{name}") not in self._files:
                    self._files[tag] = _written(reader, DUMP_TYPES[name])
                return mmap.mmap(self._files[tag].fileno(), 0, access=mmap.ACCESS_READ)
        finally:
            self._places.release()


def _written(reader: Reader, media_type: str) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115
    for graph in reader.graphs():
        serialize(reader.quads(graph), file, RdfFormat.from_media_type(media_type))
    file.flush()
    return file


def _sent(content: mmap.mmap, name: str) -> Response:
    body = wrap_file(flask.request.environ, cast(IO[bytes], content))
    response = Response(body, mimetype=DUMP_TYPES[name], direct_passthrough=True)
    response.content_length = len(content)
    response.headers.set("Content-Disposition", "attachment", filename=f"omkg.{name}")
    return response
