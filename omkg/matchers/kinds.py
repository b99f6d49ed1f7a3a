"""The kinds of matcher, and how a spec says which is meant."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from omkg.matchers import command, docker, function, images, seals, web
from omkg.matchers.scratch import Scratch
from omkg.model.errors import OmkgError, unknown
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import Document

IMAGE_FILES = (".tar.gz", ".tgz", ".tar")


@dataclass(frozen=True)
class MatcherKind:
    name: str
    prefixes: tuple[str, ...]
    run: Callable[[Matcher, Scratch], RunOutcome]
    # Raises if this machine plainly cannot start the matcher.
    check: Callable[[Matcher], None] = lambda matcher: None


KINDS = (
    MatcherKind("web", ("http://", "https://"), web.run, web.check),
    MatcherKind("docker", (docker.PREFIX,), docker.run, docker.check),
    MatcherKind("seals", (seals.PREFIX,), seals.run, seals.check),
    MatcherKind("python", (function.PREFIX,), function.run),
    MatcherKind("baseline", (function.BASELINE_PREFIX,), function.run),
    MatcherKind("command", ("",), command.run, command.check),
)


def kind_of(matcher: Matcher) -> MatcherKind:
    return next(kind for kind in KINDS if matcher.spec.startswith(kind.prefixes))


@contextmanager
def about(matcher: Matcher) -> Iterator[None]:
    """Errors within name the matcher."""
    try:
        yield
    except OmkgError as error:
        raise OmkgError(f"matcher {matcher.name}: {error}") from None


def check_reaches_oracle(matcher: Matcher, parallel: int) -> None:
    kind = kind_of(matcher).name
    if kind == "web" and not web.is_local(web.address_of(matcher.spec)):
        raise OmkgError("the oracle is on loopback, so only a web matcher at localhost can ask it")
    if kind == "docker" and parallel > 1:
        raise OmkgError("with an oracle, containers share the machine's ports, so `parallel=` must be 1")


def of_function(name: str, match: Callable[..., Any]) -> Matcher:
    import cloudpickle

    try:
        pickled = cloudpickle.dumps(match)
    except Exception as error:
        raise OmkgError(f"matcher {name}: it cannot be sent to a process of its own ({error})") from None
    module = getattr(match, "__module__", "")
    spec = f"{function.PREFIX}{module}:{getattr(match, '__qualname__', name)}"
    # A function of a module is pickled by name. Its file shows a resumed campaign that it has changed.
    source = getattr(sys.modules.get(module), "__file__", None) if module != "__main__" else None
    files = {module: Document.at(source)} if source and os.path.isfile(source) else {}
    folders = tuple(map(os.path.abspath, sys.path))
    return Matcher(name, spec, files=files, function=pickled, import_path=folders)


def located(matcher: Matcher, folder: Path) -> Matcher:
    """The matcher with its spec checked and in full, and the files that it names found from the folder."""
    if matcher.function:
        return matcher
    matcher = replace(matcher, spec=_in_full(matcher.spec.strip(), folder), folder=os.path.abspath(folder))
    kind, rest = kind_of(matcher).name, matcher.spec.partition(":")[2]
    with about(matcher):
        if kind == "command":
            return replace(
                matcher, files={} if matcher.package else command.named_files(matcher.spec, folder)
            )
        if kind == "python":
            return _with_module(matcher, rest, folder)
        if kind == "baseline" and rest not in function.BASELINES:
            raise unknown("baseline", rest, function.BASELINES)
        if kind == "web":
            web.address_of(matcher.spec)
        if kind == "docker":
            rest = images.image_in(rest)
        if (kind == "seals" or (kind == "docker" and rest.endswith(IMAGE_FILES))) and not matcher.package:
            return replace(matcher, package=_existing(folder, rest))
    return matcher


def with_seals_client(matcher: Matcher, client: str | Path | None) -> Matcher:
    if kind_of(matcher).name != "seals":
        return matcher
    with about(matcher):
        if not (client := client or os.environ.get("OMKG_SEALS_CLIENT")):
            raise OmkgError(
                'a SEALS package needs the SEALS client: give `seals_client="seals-omt-client.jar"`'
            )
        return replace(matcher, files={seals.CLIENT: _existing(Path(), str(client))})


def _in_full(spec: str, folder: Path) -> str:
    """A baseline or a package may be given without its prefix."""
    if spec in function.BASELINES:
        return function.BASELINE_PREFIX + spec
    path = os.path.join(folder, spec)
    if os.path.isfile(os.path.join(path, "descriptor.xml")) or (
        spec.endswith(".zip") and os.path.isfile(path)
    ):
        return seals.PREFIX + spec
    image = os.path.join(folder, images.image_in(spec))
    return docker.PREFIX + spec if image.endswith(IMAGE_FILES) and os.path.isfile(image) else spec


def _with_module(matcher: Matcher, reference: str, folder: Path) -> Matcher:
    if not re.fullmatch(r".+:\w+", reference):
        raise OmkgError("expected python:MODULE:FUNCTION or python:FILE.py:FUNCTION")
    place = reference.rpartition(":")[0]
    if matcher.package:
        return matcher
    if place.endswith(".py"):
        return replace(matcher, files={place: _existing(folder, place)})
    top = place.partition(".")[0]
    found = PathFinder.find_spec(top, [os.path.abspath(folder)])
    if found and found.submodule_search_locations:
        root = Path(os.path.abspath(folder))
        paths = sorted(
            path for path in (root / top).rglob("*") if path.is_file() and "__pycache__" not in path.parts
        )
        return replace(
            matcher, files={f"{function.IN_PACKAGE}{p.relative_to(root)}": Document.at(p) for p in paths}
        )
    return replace(matcher, files={place: Document.at(found.origin)}) if found and found.origin else matcher


def _existing(folder: Path, name: str) -> Document:
    path = os.path.abspath(folder / os.path.expanduser(name))
    if not name or not os.path.exists(path):
        raise OmkgError(f"{name or 'its package'} was not found")
    return Document.at(path)
