"""What every executor offers, and how notices come back from its workers."""

import warnings
from collections.abc import Callable, Generator, Sequence
from typing import Any, Protocol, TypeVar

from omkg.model.notices import Notice, notify

Job = TypeVar("Job")
Result = TypeVar("Result")
# Each result as it comes, with its job's index. Closing it stops the jobs that are under way.
Results = Generator[tuple[int, Result], None, None]


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many pieces of work are sure to be done at once."""

    def map(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> Results[Result]:
        """As fast as possible."""

    def timed(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], parallel: int = 1
    ) -> Results[Result]:
        """No more than `parallel` at a time on any machine."""


def noting(function: Callable[[Any], Result], job: Any) -> tuple[Result, list[str]]:
    """A result with the notices that came up, which would otherwise stay in the worker."""
    with warnings.catch_warnings(record=True, action="always", category=Notice) as caught:
        result = function(job)
    return result, [str(warning.message) for warning in caught or () if warning.category is Notice]


def retold(result: Result, notices: list[str]) -> Result:
    for notice in notices:
        notify(notice)
    return result
