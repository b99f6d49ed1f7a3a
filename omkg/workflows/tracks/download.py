"""Downloading from a track repository of the SEALS kind, as MELT does."""

import http.client
import io
import re
import urllib.error
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote_plus, urlsplit

from omkg.formats.files import replacing
from omkg.formats.ontology.rdf import read_triples
from omkg.formats.track.catalogue import KnownTrack, is_plain_name
from omkg.model import limits
from omkg.model.errors import OmkgError, RemoteError
from omkg.model.excerpts import quoted
from omkg.model.namespaces import DCTERMS
from omkg.model.notices import progress

_HAS_ITEM = "http://www.seals-project.eu/ontologies/SEALSMetadata.owl#hasSuiteItem"
_CHUNK, _TIMEOUT = 2**18, 60
_ABSENT = (204, 404, 410)
_WEB_PAGE = re.compile(rb"\s*<(!doctype\s+)?html", re.IGNORECASE)


class _SameHostOnly(urllib.request.HTTPRedirectHandler):
    """A repository may move to https, but omkg goes to no host that the user has not chosen."""

    def redirect_request(self, request: Any, *details: Any) -> Any:
        old, new = urlsplit(request.full_url), urlsplit(details[-1])
        is_allowed = old.hostname == new.hostname and new.scheme in (old.scheme, "https")
        return super().redirect_request(request, *details) if is_allowed else None


@dataclass(frozen=True)
class Suite:
    """One version of a track in its repository."""

    track: KnownTrack

    def __post_init__(self) -> None:
        if not re.match(r"https?://[^/@]+(/|$)", self.track.repository):
            raise OmkgError("a repository's address starts with http:// or https://, and holds no user name")

    def cases(self) -> list[str]:
        stream = io.BytesIO()
        if not _copy(url := self._url(), stream):
            raise RemoteError(
                f"{self.track.repository} has no track {self.track.id}/{self.track.version}", 404
            )
        triples = [(s.value, p.value, o.value) for s, p, o, _ in read_triples(stream.getvalue(), url)]
        items = {item for _, predicate, item in triples if predicate == _HAS_ITEM}
        names = {item: name for item, predicate, name in triples if predicate == DCTERMS + "identifier"}
        if not items or items - names.keys():
            raise RemoteError(f"{url} does not name the track's test cases")
        if unsafe := [names[item] for item in items if not is_plain_name(names[item])]:
            raise RemoteError(f"{url} names a case {quoted(unsafe[0])}, which cannot be a folder's name")
        return sorted({names[item] for item in items})

    def save(self, case: str, role: str, path: Path) -> bool:
        """False if the case has no such file. The file appears only once it is whole."""
        try:
            with replacing(path) as stream:
                if not _copy(self._url(case, "component", role), stream, f"{case}: {role}"):
                    raise FileNotFoundError
        except FileNotFoundError:
            return False
        return True

    def _url(self, *steps: str) -> str:
        path = ("testdata", "persistent", self.track.id, self.track.version, "suite", *steps)
        return self.track.repository.rstrip("/") + "".join(f"/{quote_plus(step)}" for step in path) + "/"


def _copy(url: str, stream: IO[bytes], label: str = "") -> bool:
    """Only a plain "not found" means that there is no such file. A lost exclusion would change the scores."""
    size = 0
    for chunk in _chunks(url, label):
        if not size and _WEB_PAGE.match(chunk):
            raise RemoteError(f"{url} sent a web page, not the track's data")
        if (size := size + len(chunk)) > limits.FILE_BYTES:
            raise RemoteError(f"{url} sent more than the limit of {limits.FILE_BYTES // 2**30} GiB")
        stream.write(chunk)
    return size > 0


def _chunks(url: str, label: str) -> Iterator[bytes]:
    try:
        with urllib.request.build_opener(_SameHostOnly).open(url, timeout=_TIMEOUT) as response:
            total = -(-(response.length or 0) // _CHUNK)
            yield from progress(iter(lambda: response.read(_CHUNK), b""), label, total)
            if response.length:
                raise http.client.IncompleteRead(b"", response.length)
    except urllib.error.HTTPError as error:
        with error:
            moved = error.headers.get("Location")
        if error.code not in _ABSENT:
            where = f"; it has moved to {moved}, which `repository=` can name" if moved else ""
            raise RemoteError(f"{url} answered {error.code}{where}", error.code) from None
    except http.client.IncompleteRead:
        raise RemoteError(f"{url} broke off. The same command goes on from there") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise RemoteError(f"{url} did not answer: {getattr(error, 'reason', error)}") from None
