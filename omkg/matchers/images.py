"""Docker images: how a spec names one and its volumes, loading a saved one, and the port that it serves on."""

import json
import os
import re
import subprocess
from dataclasses import dataclass

from omkg.formats.tabular.writing import delimited_lines
from omkg.model.errors import OmkgError
from omkg.model.track import Document

DEFAULT_PORT = 8080
_VOLUME = re.compile(r"(.+):(/[^:]*)(?::(ro|rw))?")
# The ids of the images that this process has loaded, by their file's path, size and time of change.
_loaded: dict[tuple[str, int, int], str] = {}


@dataclass(frozen=True)
class Volume:
    host: str
    container: str
    writable: bool

    @property
    def mount(self) -> str:
        """The value of `--mount`, which Docker reads as a line of CSV."""
        fields = ["type=bind", f"source={self.host}", f"target={self.container}"]
        return "".join(delimited_lines([fields if self.writable else [*fields, "readonly"]], ",")).rstrip(
            "\r\n"
        )


def image_in(spec: str) -> str:
    return _parts(spec)[0]


def volumes_in(spec: str, folder: str) -> list[Volume]:
    """Each `--volume HOST:CONTAINER` after the image, with its relative path counted from the folder."""
    volumes = []
    for text in _parts(spec)[1:]:
        if not (found := _VOLUME.fullmatch(text)):
            raise OmkgError(f"expected --volume PATH:/PATH/IN/CONTAINER, perhaps with :rw, not {text!r}")
        host = os.path.abspath(os.path.join(folder, os.path.expanduser(found[1])))
        if not os.path.exists(host):
            raise OmkgError(f"the volume {found[1]} was not found")
        volumes.append(Volume(host, found[2], found[3] == "rw"))
    return volumes


def _parts(spec: str) -> list[str]:
    return re.split(r"\s+--volume(?:=|\s+|$)", spec)


def docker(*arguments: str) -> str:
    done = subprocess.run(["docker", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OmkgError(f"docker {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout


def loaded(package: Document) -> str:
    """The id of a saved image. Its tag would not do: two versions of a tool are often both `latest`."""
    stat = package.path.stat()
    key = str(package.path), stat.st_size, stat.st_mtime_ns
    if key not in _loaded or not _is_present(_loaded[key]):
        said = docker("load", "--input", str(package.path))
        if not (found := re.search(r"Loaded image(?: ID|\(s\))?: ([^\s,]+)", said)):
            raise OmkgError(f"{package.name} holds no Docker image")
        _loaded[key] = _inspect(found[1], ".Id")
    return _loaded[key]


def port_of(image: str) -> int:
    """Its first exposed port, as in MELT. Among several, 8080 is the likeliest to be the matcher's."""
    exposed = json.loads(_inspect(image, "json .Config") or "{}").get("ExposedPorts") or ()
    ports = [int(found[1]) for name in exposed if (found := re.fullmatch(r"(\d+)(/tcp)?", name))]
    return ports[0] if ports and DEFAULT_PORT not in ports else DEFAULT_PORT


def _inspect(image: str, field: str) -> str:
    return docker("image", "inspect", "--format", f"{{{{{field}}}}}", "--", image).strip()


def _is_present(image: str) -> bool:
    try:
        return bool(_inspect(image, ".Id"))
    except OmkgError:
        return False
