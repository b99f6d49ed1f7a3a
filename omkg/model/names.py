"""Names as users give them: one, several with commas between, or each with a value."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from omkg.model.errors import OmkgError, unknown

Names = str | Iterable[str]
_LONGEST = 200
_PACKAGE_ENDINGS = (".tar.gz", ".tgz", ".tar", ".zip", ".jar", "-web-latest")
_PACKAGE = re.compile(
    r"(?P<tool>.+?)(?:[-_]melt)?(?:[-_](?:oaei[-_]?|v)?(?P<version>\d[\d.]*?(?:-snapshot)?))?"
    r"(?:[-_]?seals(?:[-_](?:external|package))?|[-_]web)?(?:[-_]latest)?(?:\.(?:tar\.gz|tgz|tar|zip|jar))?",
    re.IGNORECASE,
)


def names(listed: Names) -> tuple[str, ...]:
    """Each name once, in order. Text is split at its commas."""
    items = [listed] if isinstance(listed, str) else listed
    return tuple(dict.fromkeys(name.strip() for item in items for name in item.split(",") if name.strip()))


def check_name(what: str, name: str) -> None:
    """Refuse a name that is blank, too long or not printable."""
    if not name.strip() or len(name) > _LONGEST or not name.isprintable():
        raise OmkgError(f"a {what}'s name is 1 to {_LONGEST} printable characters, not {name[:_LONGEST]!r}")


def check_choice(what: str, chosen: object, choices: Iterable[str]) -> None:
    """Refuse anything but one of the choices."""
    if chosen not in (known := tuple(choices)):
        raise unknown(what, str(chosen), known)


def assignments(
    texts: Iterable[str], *, default: str | None = None, free_names: bool = False
) -> dict[str, str]:
    """The values of texts such as NAME=VALUE, by name. A bare name has the `default`.

    Of several `=`, the first counts; with `free_names`, which may hold any character, the last.
    """
    found: dict[str, str] = {}
    for text in texts:
        if "=" in text:
            name, value = text.rsplit("=", 1) if free_names else text.split("=", 1)
        elif default is not None:
            name, value = text, default
        else:
            raise OmkgError(f"expected NAME=VALUE, not {text!r}")
        if not name.strip():
            raise OmkgError(f"{text!r} has no name before its =")
        if name.strip() in found:
            raise OmkgError(f"{name.strip()} is given twice")
        found[name.strip()] = value.strip() if free_names else value
    return found


def tool_and_version(name: str) -> tuple[str, str]:
    """From the name of a package for MELT or SEALS. Any other name is a tool's, and states no version."""
    package = _PACKAGE.fullmatch(name) if name.lower().endswith(_PACKAGE_ENDINGS) else None
    return (package["tool"], package["version"] or "") if package else (name, "")


def in_natural_order(texts: Iterable[str]) -> list[str]:
    """So that run2 comes before run10."""
    return sorted(texts, key=lambda text: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), text), text))


def shared_start(lists: Iterable[Sequence[str]]) -> list[str]:
    """The parts with which all of these names start."""
    return [items[0] for items in takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))]
