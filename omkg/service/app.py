"""The WSGI application. It reads nothing itself: each route hands a visit to a worker on the public side."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import flask
from flask import Blueprint, Flask, Response
from werkzeug.exceptions import HTTPException, NotFound

from omkg.formats.files import built_in
from omkg.graph.database.workers import AbandonedError
from omkg.model import errors
from omkg.model.digests import text_digest
from omkg.model.location import StoreLike
from omkg.model.units import Amount, seconds, size_in_bytes
from omkg.model.version import VERSION
from omkg.service.backend import Backend, Handler
from omkg.service.messages import HttpReply, HttpRequest, NotAcceptableError
from omkg.service.pages import chooser as choosing
from omkg.service.pages import comparison as rivalry
from omkg.service.pages import explorer as exploring
from omkg.service.pages import guide, home, named_queries, plots, runs, survey
from omkg.service.protocol import dump, linked
from omkg.service.protocol import sparql as protocol
from omkg.service.rendering import error_reply
from omkg.service.settings import Settings
from omkg.store.store import Store

ROUTES: dict[str, Handler] = {
    "/": home.home,
    "/.well-known/void": home.catalogue,
    "/search": home.search,
    "/ns": linked.vocabulary,
    "/shapes": linked.shapes,
    "/guide": guide.guide,
    "/view": exploring.view,
    "/query": named_queries.library,
    "/query/<name>": named_queries.named,
    "/plot": plots.plot,
    "/run": runs.find_run,
    "/compare": rivalry.compare,
    "/choose": choosing.choose,
    "/<path:path>": linked.resource,
}
_STATUSES: dict[type[Exception], int] = {
    errors.NotFoundError: 404,
    errors.AccessError: 403,
    NotAcceptableError: 406,
    errors.LimitError: 422,
    # As nginx logs it. No client is there to see it.
    AbandonedError: 499,
    errors.BusyError: 503,
    errors.StoreError: 503,
}
_WRITING = "writing"
SUBMIT = "/submit/"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_log = logging.getLogger("omkg.access")


def create_app(
    store: StoreLike = None,
    *,
    query_timeout: Amount = Settings.query_timeout,
    workers: int | None = None,
    worker_memory: Amount = Settings.worker_memory,
    result_size: Amount = Settings.result_size,
    request_size: Amount = Settings.request_size,
    patience: Amount = Settings.patience,
    allow_service: Sequence[str] = (),
    editor: str | Path | None = None,
) -> Flask:
    """The service for a store, for any WSGI host and under any path prefix.

    >>> omkg.create_app(query_timeout="1min", workers=1).test_client().get("/health").json["status"]
    'ok'
    """
    services = (allow_service,) if isinstance(allow_service, str) else tuple(allow_service)
    count = workers or Settings().workers
    settings = Settings(
        seconds(query_timeout),
        count,
        size_in_bytes(worker_memory),
        size_in_bytes(result_size),
        size_in_bytes(request_size),
        seconds(patience),
        services,
        Path(editor) if editor else None,
    )
    backend = Backend(Store.at(store), settings)
    app = Flask("omkg", static_folder=built_in("web") / "static", static_url_path="/static")
    app.config.update(MAX_CONTENT_LENGTH=backend.settings.request_size, SEND_FILE_MAX_AGE_DEFAULT=3600)
    app.config.update(MAX_FORM_MEMORY_SIZE=backend.settings.request_size)
    app.extensions["omkg"] = backend
    app.register_blueprint(_reading(backend))
    app.register_blueprint(_writing(backend))
    app.register_error_handler(Exception, _failed)
    app.before_request(_start)
    app.after_request(_finish)
    return app


def _reading(backend: Backend) -> Blueprint:
    routes, dumps = Blueprint("reading", __name__), dump.Dumps(backend)
    for rule, handler in ROUTES.items():
        routes.add_url_rule(rule, rule.replace(".", ""), _view(handler))
    routes.add_url_rule("/sparql", view_func=_sparql, methods=["GET", "POST"])
    routes.add_url_rule("/health", view_func=_health)
    routes.add_url_rule("/dump", "dump", lambda: dumps.reply(_request()))
    routes.add_url_rule("/editor/<any('yasgui.min.js', 'yasgui.min.css'):name>", view_func=_editor_file)
    return routes


def _writing(backend: Backend) -> Blueprint:
    """The routes whose links are secret. They allow no other origin, and their paths stay out of the log."""
    # Only now, since each worker imports this module.
    from omkg.service.pages.team import TeamPage

    routes, answering = Blueprint(_WRITING, __name__), survey.Answering(backend.store)
    # Any path below it, so that a mistyped link is as secret as a right one.
    routes.add_url_rule(
        "/answer/<path:token>",
        "answer",
        lambda token: _respond(answering.reply(_request(), token)),
        methods=["GET", "POST"],
    )
    teams = TeamPage(backend.store)
    routes.add_url_rule(
        f"{SUBMIT}<path:token>",
        "submit",
        lambda token: _respond(teams.reply(_request(), token)),
        methods=["GET", "POST"],
    )
    routes.before_request(_refuse_other_origins)
    return routes


def _refuse_other_origins() -> None:
    """A browser says whose page a request comes from. Under our referrer policy, our own pages' origin is null."""
    sent = flask.request
    site, origin = sent.headers.get("Sec-Fetch-Site"), sent.headers.get("Origin", "null")
    is_foreign = (
        site not in ("same-origin", "none")
        if site
        else origin != "null" and urlsplit(origin).netloc != sent.host
    )
    if sent.method == "POST" and is_foreign:
        raise errors.AccessError("This can be sent only from its own page.")


def _backend() -> Backend:
    return flask.current_app.extensions["omkg"]


def _request(arguments: dict[str, list[str]] | None = None) -> HttpRequest:
    stated = flask.request.args.to_dict(flat=False) if arguments is None else arguments
    accept = flask.request.headers.get("Accept", "")
    return HttpRequest(
        _backend().settings,
        flask.request.url_root.rstrip("/"),
        flask.request.script_root,
        flask.request.path,
        stated,
        accept,
    )


def _view(handler: Handler) -> Callable[..., Response]:
    def view(**_: str) -> Response:
        # A reply depends on nothing but these, so its tag is known before any work is done.
        request = _request()
        tag = text_digest(f"{VERSION} {_backend().commit()} {request}", 32)
        fresh = flask.request.if_none_match.contains_weak(tag)
        response = Response(status=304) if fresh else _respond(_answer(handler, request, tag))
        if response.status_code < 400:
            response.set_etag(tag, weak=True)
            response.cache_control.no_cache = True
        return response

    return view


def _answer(handler: Handler, request: HttpRequest, tag: str | None = None) -> HttpReply:
    # Only waitress tells whether a client is still there.
    return _backend().answer(
        handler, request, tag, flask.request.environ.get("waitress.client_disconnected", bool)
    )


def _sparql() -> Response:
    _backend().commit()
    return _respond(_answer(protocol.answer, _request(protocol.arguments(flask.request))))


def _health() -> Response:
    return flask.jsonify(status="ok", version=VERSION, commit=_backend().commit())


def _editor_file(name: str) -> Response:
    editor = _backend().settings.editor
    if editor is None:
        raise NotFound
    return flask.send_from_directory(Path(editor).absolute() / "build", name)


def _respond(reply: HttpReply | Response) -> Response:
    if isinstance(reply, Response):
        return reply
    response = Response(reply.body, reply.status, dict(reply.headers), mimetype=reply.media_type)
    if reply.filename:
        response.headers.set("Content-Disposition", "attachment", filename=reply.filename)
    return response


def _failed(error: Exception) -> Response:
    headers: dict[str, str] = {}
    if isinstance(error, HTTPException):
        status, message, headers = error.code or 500, error.description or "", dict(error.get_headers())
    elif isinstance(error, errors.OmkgError) and not isinstance(error, errors.StoreError):
        status, message = _STATUSES.get(type(error), 400), str(error)
    else:
        # These may quote local paths, so only the log has them.
        _log.error("%s failed", flask.request.endpoint, exc_info=error)
        status, message = _STATUSES.get(type(error), 500), "The service could not answer; its log says why."
    response = _respond(error_reply(_request(), status, message))
    response.headers.update({name: value for name, value in headers.items() if name != "Content-Type"})
    if status == 503:
        response.headers["Retry-After"] = "2"
    return response


def _start() -> None:
    flask.g.started = time.perf_counter()


def _finish(response: Response) -> Response:
    # A request that matched no route, such as one with the wrong method, may hold a secret too.
    private = flask.request.blueprint == _WRITING or flask.request.url_rule is None
    # YASGUI and matplotlib's SVG style their elements inline. Neither page may run inline scripts.
    styled = flask.request.path == "/sparql" or response.mimetype == "image/svg+xml"
    response.headers["Content-Security-Policy"] = _POLICY.format(" 'unsafe-inline'" if styled else "")
    response.headers.update(
        {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Vary": "Accept"}
    )
    if private:
        response.headers["Cache-Control"] = "no-store"
    else:
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Access-Control-Allow-Headers"] = "Accept, Content-Type, If-None-Match"
        response.headers["Access-Control-Allow-Methods"] = "GET, HEAD, POST"
        response.headers["Access-Control-Expose-Headers"] = f"ETag, Retry-After, {protocol.REMARKS}"
    # An invitation's or a team's link is a secret, so it stays out of the log.
    path = (
        f"/{ascii(flask.request.path.split('/')[1][:40])[1:-1]}/…"
        if private
        else ascii(flask.request.full_path.rstrip("?")[:300])[1:-1]
    )
    elapsed = 1000 * (time.perf_counter() - flask.g.get("started", time.perf_counter()))
    _log.info(
        "%s %s %s %d %.0f ms",
        flask.request.remote_addr,
        flask.request.method,
        path,
        response.status_code,
        elapsed,
    )
    return response
