"""A request and its reply as plain values, which can pass to and from a worker."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from urllib.parse import quote, urlencode

from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from omkg.model.errors import OmkgError, unknown
from omkg.service.settings import Settings

HTML = {"html": "text/html"}
# What clients say when they mean a format of RDF.
LOOSE_RDF_TYPES = {"application/json": "jsonld", "application/xml": "rdf", "text/plain": "nt"}


class NotAcceptableError(OmkgError):
    """The client accepts none of the formats on offer."""


@dataclass(frozen=True)
class HttpReply:
    body: bytes
    media_type: str = "text/html"
    status: int = 200
    # Makes the browser save it.
    filename: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class HttpRequest:
    settings: Settings
    # The address that the service is reached at, and its path alone; neither ends in a slash.
    origin: str
    root: str
    # Below the root, starting with a slash.
    path: str
    arguments: Mapping[str, list[str]] = field(default_factory=dict)
    accept: str = ""
    # Whether the reply becomes a file of a static site, where nothing can be asked of a server.
    static: bool = False

    @property
    def is_query(self) -> bool:
        """Whether it runs SPARQL whose cost the client decides."""
        return self.path.startswith("/query/") or (self.path == "/sparql" and "query" in self.arguments)

    def one(self, name: str, default: str = "") -> str:
        return next(iter(self.all(name)), default)

    def all(self, name: str) -> list[str]:
        return [value for value in self.arguments.get(name, ()) if value.strip()]

    def stated(self, *names: str) -> dict[str, list[str]]:
        return {name: self.all(name) for name in names}

    def url(self, path: str, **arguments: object) -> str:
        stated = {name: value for name, value in arguments.items() if value not in (None, "", [], ())}
        return self.root + quote(path, safe="/+~") + (f"?{urlencode(stated, doseq=True)}" if stated else "")

    def again(self, **changes: object) -> str:
        """This page with some arguments changed, or removed by None."""
        return self.url(
            self.path, **{**self.stated(*(name for name in self.arguments if name != "path")), **changes}
        )

    def changed(self, **arguments: list[str]) -> "HttpRequest":
        """The same request with these arguments in place of its own."""
        return replace(self, arguments={**self.arguments, **arguments})

    def prefers(self, media_types: Iterable[str]) -> str | None:
        """The best of these for the client, or the first if it does not mind."""
        return _best_match(self.accept or "*/*", tuple(media_types))

    def format(self, offered: Mapping[str, str]) -> str:
        """The name of the format that `?format=` or else the Accept header asks for."""
        if name := self.one("format"):
            if name not in offered:
                raise NotAcceptableError(str(unknown("format", name, offered)))
            return name
        loose = {kind: offered[name] for kind, name in LOOSE_RDF_TYPES.items() if name in offered}
        best = self.prefers([*offered.values(), *loose])
        best = best if best in offered.values() else loose.get(best or "")
        if best is None:
            raise NotAcceptableError(f"this is available as {', '.join(dict.fromkeys(offered.values()))}")
        return next(name for name, media_type in offered.items() if media_type == best)


@lru_cache(maxsize=256)
def _best_match(accept: str, media_types: tuple[str, ...]) -> str | None:
    accepted = parse_accept_header(accept, MIMEAccept)
    # A charset would stop a type from matching, and all that is sent is UTF-8.
    return MIMEAccept([(value.partition(";")[0], quality) for value, quality in accepted]).best_match(
        media_types
    )
