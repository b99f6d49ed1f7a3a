"""The time that is left for one piece of reasoning."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

from omkg.model.budget import Budget
from omkg.model.errors import LimitError
from omkg.model.notices import progress

# A bar needs an end, even where the work has no limit.
_LONGEST_BAR_SECONDS = 86_400


class UndecidedError(LimitError):
    """The reasoner gave no answer. The message says why."""


def out_of_time(budget: Budget) -> UndecidedError:
    return UndecidedError(f"the reasoner reached its limit of {budget.seconds:g} s (`reasoner_timeout=`)")


def _seconds(label: str, total: int) -> Generator[None, None, None]:
    """Each step brings a bar up to the time that has passed."""
    started = time.monotonic()
    for second in progress(range(1, total + 1), label, total):
        while time.monotonic() - started < second:
            yield


class Clock:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.deadline = time.monotonic() + budget.seconds
        self._bar: Iterator[None] = iter(())

    @property
    def late(self) -> bool:
        """Asking also moves the progress bar, if there is one."""
        next(self._bar, None)
        return time.monotonic() > self.deadline

    def check(self) -> None:
        if self.late:
            raise out_of_time(self.budget)

    @contextmanager
    def shown(self, label: str) -> Iterator[None]:
        """Work of unknown length shows how much of its time it has used."""
        with closing(_seconds(label, math.ceil(min(self.budget.seconds, _LONGEST_BAR_SECONDS)))) as self._bar:
            next(self._bar, None)
            yield

    @contextmanager
    def paused(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.deadline += time.monotonic() - started
