"""The time that is left for one piece of reasoning."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from omkg.model.budget import Budget
from omkg.model.errors import LimitError


class UndecidedError(LimitError):
    """The reasoner gave no answer. The message says why."""


def out_of_time(budget: Budget) -> UndecidedError:
    return UndecidedError(f"the reasoner reached its limit of {budget.seconds:g} s (`reasoner_timeout=`)")


class Clock:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.deadline = time.monotonic() + budget.seconds

    @property
    def late(self) -> bool:
        return time.monotonic() > self.deadline

    def check(self) -> None:
        if self.late:
            raise out_of_time(self.budget)

    @contextmanager
    def paused(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.deadline += time.monotonic() - started
