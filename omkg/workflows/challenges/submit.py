"""Sending a submission to a challenge. The link is a secret, so no message holds it."""

import http.client
import io
import json
import os
import re
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from omkg.formats.folders import opened
from omkg.formats.track.result_files import files_in, names_itself
from omkg.graph.sparql.client import NoRedirects
from omkg.measures.catalogue import lookup
from omkg.model import limits
from omkg.model.challenge import FAILED, QUEUED
from omkg.model.errors import LimitError, OmkgError, RemoteError
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.model.units import Amount, seconds

_PASSING = (None, 502, 503, 504)
_ATTEMPTS = 4


def submit(link: str, *paths: str | Path, timeout: Amount = "1h") -> Table:
    """Send files, a folder or a zip archive to a team's link, wait for the scores, and give their row.

    >>> omkg.submit("libraries-2027", "demo/results")
    Traceback (most recent call last):
    omkg.model.errors.OmkgError: give the link that the organiser sent you, which starts with https:// or http://
    """
    if not re.fullmatch(r"https?://[^\s/@]+/[!-~]*", link := link.strip()):
        raise OmkgError("give the link that the organiser sent you, which starts with https:// or http://")
    until, (media_type, body) = time.monotonic() + seconds(timeout), _form(paths)
    state = _ask(urllib.request.Request(link, body, {"Content-Type": media_type}))
    name, pause = state["sent"], 0.1
    notify(f"{state['challenge']} has your submission {name}; you may send {state['left']} more for now")
    while (own := _own(state, name))["state"] == QUEUED or state["waiting"]:
        if time.monotonic() > until:
            raise LimitError(
                "the submission is kept but not scored yet; the same command asks again, and uses no quota"
            )
        time.sleep(pause := min(5, pause * 1.3))
        state = _ask(urllib.request.Request(link))
    if own["state"] == FAILED:
        raise RemoteError("the submission is kept but could not be scored; the organiser can see why")
    measures = {column: found for column in own["totals"] if (found := lookup(column))}
    return Table.of([{"system": state["team"], **own["totals"]}], measures=measures, keys=("system",))


def _own(state: Any, name: str) -> Any:
    return next(each for each in state["submissions"] if each["id"] == name)


def _form(paths: Sequence[str | Path]) -> tuple[str, bytes]:
    boundary, body = os.urandom(16).hex(), io.BytesIO()
    for name, data in _parts(paths):
        safe = re.sub(r'["\\\r\n]', "_", name)
        heading = f'--{boundary}\r\nContent-Disposition: form-data; name="files"; filename="{safe}"\r\n\r\n'
        body.writelines((heading.encode(errors="replace"), data, b"\r\n"))
        if body.tell() > limits.UPLOAD_BYTES:
            raise LimitError(
                f"a submission may have at most {limits.UPLOAD_BYTES // 2**20} MiB; pack it as a zip archive"
            )
    return f"multipart/form-data; boundary={boundary}", body.getvalue() + f"--{boundary}--\r\n".encode()


def _parts(paths: Sequence[str | Path]) -> Iterator[tuple[str, bytes]]:
    """A file goes with the folders that may name its case. Of a folder, only what may be an alignment is sent."""
    for path in map(Path, paths):
        if not path.is_dir():
            is_named = path.suffix.lower() == ".zip" or names_itself(path.name)
            yield "/".join(path.absolute().parts[1:][-1 if is_named else -3 :]), path.read_bytes()
            continue
        packed = io.BytesIO()
        with (
            opened(path) as folder,
            zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
        ):
            for file in files_in(folder):
                if file.is_alignment or ".sssom.y" in file.path:
                    archive.write(file.document.path, file.path)
        yield f"{folder.name}.zip", packed.getvalue()


def _ask(request: urllib.request.Request) -> Any:
    """Sending again is safe, since the same files count once."""
    request.add_header("Accept", "application/json, text/plain;q=0.5")
    for attempt in range(_ATTEMPTS):
        time.sleep(0.5 * (2**attempt - 1))
        try:
            with urllib.request.build_opener(NoRedirects).open(
                request, timeout=2 * limits.UPLOAD_SECONDS
            ) as reply:
                return _state(reply.read(2**26))
        except urllib.error.HTTPError as error:
            with error:
                is_ours = error.headers.get_content_type() == "text/plain"
                said = error.read(2**16).decode(errors="replace").strip() if is_ours else ""
            failure = RemoteError(said or f"the server answered {error.code}", error.code)
        except (OSError, http.client.HTTPException) as error:
            failure = RemoteError(
                f"the server did not answer: {getattr(error, 'reason', type(error).__name__)}"
            )
        if failure.status not in _PASSING:
            break
    raise failure


def _state(body: bytes) -> Any:
    try:
        state = json.loads(body)
    except ValueError:
        state = None
    if not isinstance(state, dict) or "submissions" not in state:
        raise RemoteError("this is not a team's link to a challenge")
    return state
