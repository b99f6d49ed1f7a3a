"""Numbering repeated runs, and listing the runs that a system left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from omkg.model import limits
from omkg.model.errors import LimitError
from omkg.model.names import in_natural_order
from omkg.model.track import MISSING, Submission, Track


def numbered(
    submissions: Sequence[Submission], earlier: Iterable[tuple[str, str, int]] = ()
) -> list[Submission]:
    """Each system's named repeats count from 1. `earlier` has the system, name and number of those that it had."""
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for system, name, number in sorted(earlier):
        numbers[system][name or str(number)] = number
    named = defaultdict(set)
    for each in submissions:
        named[each.system].add(each.repeat_name)
    for system, names in named.items():
        own = numbers[system]
        for name in in_natural_order(names - {""} - own.keys()):
            own[name] = max(own.values(), default=0) + 1
        if len(own) > limits.RUN_REPEATS:
            raise LimitError(f"{system} has more than the limit of {limits.RUN_REPEATS:,} repeats")
    return [
        replace(each, repeat=numbers[each.system][each.repeat_name]) if each.repeat_name else each
        for each in submissions
    ]


def with_missing(submissions: Sequence[Submission], track: Track) -> list[Submission]:
    """The submissions, and a missing one for each case that a system's repeat left out."""
    present = {each.key for each in submissions}
    repeats = {(each.system, each.repeat): each for each in submissions}
    lacking = (
        replace(like, test=case.name, alignment=None, status=MISSING, recorded={})
        for _, like in sorted(repeats.items())
        for case in track.cases
    )
    return [*submissions, *(each for each in lacking if each.key not in present)]
