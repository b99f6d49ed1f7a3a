"""File names that every host and file system keeps apart, and that Jekyll does not hide."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

from omkg.graph.terms import unslug
from omkg.model.digests import text_digest

INDEX = "index.html"
_LONGEST = 48
# Jekyll leaves out what starts with `_`, `.` or `~`, and Windows drops a final dot.
_PORTABLE = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._+~-]*[A-Za-z0-9_+-])?")
_RESERVED = re.compile(r"index\.html|node_modules|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def portable(name: str) -> str:
    """The name itself, if it can be."""
    is_fit = len(name) <= _LONGEST and _PORTABLE.fullmatch(name) and not _RESERVED.fullmatch(name)
    return name if is_fit else with_digest(name, name)


def with_digest(name: str, identity: str) -> str:
    """The name's first words, and a digest of what tells it from its like."""
    digest = text_digest(identity, 10)
    unaccented = normalize("NFKD", unslug(name)).encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[A-Za-z0-9]+", unaccented))
    return f"{words[: _LONGEST - len(digest) - 1]}-{digest}".lstrip("-")


def folders_of(paths: Iterable[str]) -> dict[str, str]:
    """A folder for each path, and for each above it. Where it can, it has the same name, so that IRIs resolve."""
    steps = {tuple(path.split("/")[:end]) for path in paths for end in range(1, path.count("/") + 2)}
    spellings = Counter((*each[:-1], each[-1].lower()) for each in steps)
    folders = {(): ""} | dict.fromkeys(steps, "")
    for each in sorted(steps):
        above, name = each[:-1], each[-1]
        clashes = name != name.lower() and spellings[*above, name.lower()] > 1
        folders[each] = f"{folders[above]}{with_digest(name, name) if clashes else portable(name)}/"
    return {"/".join(each): folder for each, folder in folders.items()}
