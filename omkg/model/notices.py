"""Remarks and progress that are not results. The command line sends both to standard error."""

import warnings
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Tracker = Callable[[Iterable[Any], str, int], Iterable[Any]]

tracker: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


class Notice(UserWarning):
    """Something odd in the input that omkg dealt with."""


def notify(message: str) -> None:
    warnings.warn(message, Notice, stacklevel=2)


def progress(items: Iterable[T], label: str, total: int) -> Iterable[T]:
    """The same items, under a progress bar if the caller has set a tracker."""
    track = tracker.get()
    return track(items, label, total) if track else items


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
