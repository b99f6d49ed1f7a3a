"""Where jobs are done: on this machine or on a Dask cluster. Only the caller writes to the store."""

from collections.abc import Iterator
from contextlib import contextmanager

from omkg.execution.jobs import Executor
from omkg.execution.local import LOCAL


@contextmanager
def executor(scheduler: str | None = None) -> Iterator[Executor]:
    if not scheduler:
        yield LOCAL
        return
    from omkg.execution.cluster import connected

    with connected(scheduler) as cluster:
        yield cluster
