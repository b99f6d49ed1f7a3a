"""Requests to an address that the user named, and to no other: redirects are not followed."""

import http.client
import time
import urllib.error
import urllib.request
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from omkg.graph.sparql.credentials import Credentials
from omkg.model import limits
from omkg.model.errors import OmkgError, RemoteError

_ATTEMPTS = 4
_TRANSIENT = (429, 502, 503, 504)
# Virtuoso answers 200 to a query that it cut short, and says so only in these headers.
_CUT_SHORT = ("X-SPARQL-MaxRows", "X-SQL-State")


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Client:
    def __init__(
        self, url: str, timeout: float = 60, *, credentials: Literal["never", "if-asked", "always"] = "never"
    ) -> None:
        """The `credentials` are OMKG_TOKEN, or OMKG_USER and OMKG_PASSWORD. An open server does not ask for them."""
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
            raise OmkgError("an address starts with http:// or https://, and holds no user name or password")
        if not 0 < timeout <= 86_400:
            raise OmkgError("the time limit of a request must be above 0 and at most a day")
        self.url, self.timeout = url, timeout
        self._credentials = Credentials() if credentials == "never" else Credentials.from_environment()
        self._opener = urllib.request.build_opener(NoRedirects(), *self._credentials.handlers(url))
        self._opener.addheaders += self._credentials.headers() if credentials == "always" else []
        self._advice = ". Set OMKG_USER and OMKG_PASSWORD, or OMKG_TOKEN" if credentials != "never" else ""

    def send(self, request: urllib.request.Request) -> "HttpResponse":
        """Tries again, with growing pauses, after a failure that may pass."""
        for attempt in range(_ATTEMPTS):
            time.sleep(0.25 * (2**attempt - 1))
            try:
                with self._opener.open(request, timeout=self.timeout) as response:
                    return _answer(response, self.url)
            except urllib.error.HTTPError as error:
                failure = self._refusal(error)
                if error.code not in _TRANSIENT:
                    break
            except (OSError, http.client.HTTPException) as error:
                failure = RemoteError(f"{self.url} did not answer: {getattr(error, 'reason', error)}")
        raise failure

    def _refusal(self, error: urllib.error.HTTPError) -> RemoteError:
        with error:
            body = error.read(2**16).decode(errors="replace") if error.fp else ""
        moved = error.headers.get("Location") if error.headers else None
        said = self._credentials.hidden_in(f"it has moved to {moved}" if moved else body or error.reason)
        advice = self._advice if error.code == 401 else ""
        return RemoteError(f"{self.url} answered {error.code}: {said[:300].strip()}{advice}", error.code)


class HttpResponse(NamedTuple):
    body: bytes
    media_type: str
    cut_short: bool


def _answer(response: Any, url: str) -> HttpResponse:
    body = response.read(limits.FILE_BYTES + 1)
    if len(body) > limits.FILE_BYTES:
        raise RemoteError(f"{url} sent more than the limit of {limits.FILE_BYTES // 2**30} GiB")
    if response.length:
        raise http.client.IncompleteRead(b"", response.length)
    return HttpResponse(body, response.headers.get_content_type(), any(map(response.headers.get, _CUT_SHORT)))
