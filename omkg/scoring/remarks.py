"""Remarks on many files, summed up so that the table stays in sight."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from omkg.model.notices import notify, plural

_LINES = 5
# What differs between two files that get the same remark.
_PARTICULARS = re.compile(r"\(.*\)|<[^>]*>|'[^']*'|[\d,.]+|s\b")


def notify_briefly(notices: Iterable[str]) -> None:
    """Each notice is a file's name, a colon, and its remarks with semicolons between."""
    distinct = list(dict.fromkeys(notices))
    for line in distinct if len(distinct) <= _LINES else _summary(distinct):
        notify(line)


def _summary(notices: list[str]) -> Iterator[str]:
    """A line for each kind of remark, the commonest first."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for file, _, remarks in (notice.partition(": ") for notice in notices):
        for remark in remarks.split("; "):
            kinds[_PARTICULARS.sub("", remark)].setdefault(file, remark)
    ordered = sorted(kinds.values(), key=len, reverse=True)
    for files in ordered[:_LINES]:
        (file, remark), *others = files.items()
        yield f"{file}: {remark}" + (f" (and likewise {plural(len(others), 'more file')})" if others else "")
    if rest := {file for files in ordered[_LINES:] for file in files}:
        yield f"other remarks on {plural(len(rest), 'file')}; `omkg score` on one file shows all of its own"
