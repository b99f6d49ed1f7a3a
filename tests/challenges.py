"""Taking part in a challenge over HTTP, as a program does."""

import io
import json
import time
import zipfile

from serving import fetch


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def send(link, files, headers=None):
    """The status, and the team's state or the refusal's text."""
    parts = (
        f'--part\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'.encode()
        + (data if isinstance(data, bytes) else data.encode())
        + b"\r\n"
        for name, data in files.items()
    )
    form = {"Content-Type": "multipart/form-data; boundary=part", **(headers or {})}
    status, _, text = fetch(link, data=b"".join(parts) + b"--part--\r\n", headers=form)
    return status, json.loads(text) if status == 200 else text


def settled(link):
    """The team's state, once nothing of its own waits to be scored."""
    for _ in range(2400):
        if not (state := json.loads(fetch(link)[2]))["waiting"]:
            return state
        time.sleep(0.05)
    raise AssertionError("the queue did not empty")
